"""What a release stored opens whole. Each folder in homes/ was written by the commit it names."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.clients.hermes.conftest import Host
from tests.native.wayland.test_remembered_consent import rig  # noqa: F401
from tests.support.answers import at
from tests.support.clients import run_cli
from tests.support.probe import Probe
from theia_daemon.home import Home
from theia_daemon.settings import load_settings

HOMES = sorted(Path(__file__).with_name("homes").iterdir())


@pytest.fixture(params=HOMES, ids=lambda folder: folder.name)
def stored(request):
    """Expected values are read here, since the daemon may rewrite its copy."""
    return request.param


@pytest.fixture
def home(stored, tmp_path, monkeypatch):
    monkeypatch.setenv("THEIA_HOME", str(tmp_path))
    return shutil.copytree(stored, tmp_path, dirs_exist_ok=True)


@pytest.fixture
def opened(start_daemon, home):
    return start_daemon(home=home)


@pytest.fixture
def resumed(opened):
    printed("resume")
    return opened


@pytest.fixture
def form(desktop):
    with Probe("gtk", desktop.env, title="Contact") as probe:
        yield probe


def printed(*args):
    result = run_cli(*args, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def cut_to(stored, given):
    """Without what a later release has added."""
    if isinstance(stored, dict) and isinstance(given, dict):
        return {key: cut_to(stored[key], given[key]) for key in stored if key in given}
    return given


def test_each_token_keeps_its_value_and_its_rights(stored, opened):
    tokens = json.loads((stored / "tokens.json").read_bytes())
    paths = ("/metrics", "/history", "/clipboard", "/approvals")
    rights = {
        "metrics": [200, 403, 403, 403],
        "read": [200, 200, 403, 403],
        "full": [200, 200, 200, 403],
        "person": [200, 200, 403, 200],
    }
    for name, statuses in rights.items():
        assert printed("token", name)["token"] == tokens[name]
        with opened.client(tokens[name]) as client:
            assert [client.get(path).status_code for path in paths] == statuses, name
    assert (opened.home / "metrics.token").read_text() == tokens["metrics"]


def test_each_history_entry_keeps_all_its_fields(stored, home, start_daemon):
    files = (stored / "history.1.jsonl", stored / "history.jsonl")
    entries = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    from_disk = printed("history", "-n", 1000)
    served = start_daemon(home=home).get("/history", limit=1000).json()["entries"]
    for given in (from_disk, served):
        assert [cut_to(*pair) for pair in zip(entries, given, strict=True)] == entries


def test_input_stays_stopped_until_the_person_resumes(opened, form):
    assert opened.refusal("click", target="Apply button")["code"] == "stopped"
    printed("resume")
    opened.act("click", target="Apply button")
    assert form.clicked() == ["Apply"]


def test_each_setting_keeps_its_value(stored, home, opened):
    written = tomllib.loads((stored / "config.toml").read_text(encoding="utf-8"))
    del written["version"]
    settings = load_settings(Home(home), {})
    loaded = settings.model_dump(mode="json")
    loaded["openai_api_key"] = settings.openai_api_key.get_secret_value()
    assert cut_to(written, loaded) == written | {"manifest": str(home / written["manifest"])}
    status = printed("status")
    assert (status["mode"], status["require_approval"]) == ("bounded", True)


def test_the_manifest_allows_what_it_names_and_no_more(resumed, form, desktop):
    assert resumed.refusal("scroll", clicks=1)["code"] == "out_of_bounds"
    assert resumed.refusal("open_app", command=["true"])["code"] == "out_of_bounds"
    with Probe("qt", desktop.env, title="Other"):
        command = ["mousepad", "--disable-server"]
        receipt = resumed.act("open_app", command=command, wait_for_window=True, timeout_ms=60_000)
        titles = {window["title"] for window in printed("windows")}
        resumed.act("close_window", window=receipt["window"]["id"])
    assert titles == {form.title, receipt["window"]["title"]}


def test_the_persons_own_words_are_judged(start_daemon, home, form):
    daemon = start_daemon(home=home, require_approval=False)
    printed("resume")

    def consequence(label):
        form.relabel("Apply", label)
        receipt = daemon.act("click", **at(form.center("Apply")), confirm=True, dry_run=True)
        return receipt["policy"].get("consequence")

    assert consequence("Map verwijderen") == consequence("Prullenbak") == "delete"
    assert consequence("Nu kopen") == consequence("Mijn boeking plaatsen") == "pay"
    assert consequence("Alle filters wissen") is None
    for fields in (
        {"action": "click", "target": "Nu kopen"},
        {"action": "type", "text": "x", "field_hint": "Wachtwoord"},
    ):
        assert daemon.refusal(**fields)["code"] == "confirmation_required"


def test_the_plans_run(resumed, form):
    for name in ("batch.json", "workflow.yaml", "steps.yaml", "action.json"):
        printed("run", resumed.home / "plans" / name)
    assert [form.text(name) for name in ("Name", "Email", "Notes")] == ["Grüße 日本語", "007", "no"]
    assert form.clicked() == ["Apply", "Next", "Apply"]


def test_the_baseline_compares_clean(opened):
    folder = opened.home / "bench"
    report = printed("bench", folder, "--baseline", folder / "baseline.json")
    assert (report["drift"], report["total"]["right"]) == ([], 4)


def test_hermes_knows_its_capture_by_the_notes(opened, monkeypatch):
    """Its frame went with the daemon that took it. Without the notes it is any other picture."""
    monkeypatch.setenv("HERMES_HOME", str(opened.home / "hermes"))
    [capture] = opened.home.glob("hermes/cache/theia/*.png")
    search = {"targets": [{"id": "it", "description": "Next button"}], "image_path": str(capture)}
    assert Host().call("locate_batch", **search)["code"] == "stale_frame"
    capture.with_suffix(".meta.json").unlink()
    assert Host().call("locate_batch", **search)["status"] == "found"


def test_the_portal_is_offered_the_stored_consent(stored, home, rig):  # noqa: F811
    portal, connect = rig
    connect()
    consent = json.loads((stored / "portal-consent.json").read_bytes())
    assert [token for _, token in portal.selections] == [consent["restore_token"]]
