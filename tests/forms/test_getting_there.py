"""A target is scrolled to, waited for and told from its twins, and never guessed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.forms.forms import APPS, open_form
from tests.forms.test_whole_form import STEPS
from tests.jobs.app import App
from tests.receipts.conftest import run_app  # noqa: F401
from tests.support.chromium import chromium_command


@pytest.fixture
def ledger(run_app):  # noqa: F811
    return run_app(APPS / "ledger.py", "Ledger")


def test_within_tells_twins_apart_and_never_falls_back_on_another(daemon, ledger):
    assert daemon.refusal("click", target="Edit button")["code"] == "ambiguous"
    for backend in ("auto", "ocr"):
        daemon.act("click", target="Edit button", within="the row with Turing", backend=backend)
    for target, within in (("Begin button", "Ada Lovelace's row"), ("Edit", "Grace Hopper row")):
        assert daemon.refusal("click", target=target, within=within)["code"] == "target_not_found"
    assert daemon.refusal("click", target="Open button")["code"] == "ambiguous"
    daemon.act("click", target="Open button", within="Templates")
    assert (
        daemon.refusal("click", target="Rename", within="Templates")["code"] == "target_not_found"
    )
    daemon.act("click", target="Open button", within="Drafts section")
    daemon.ok("/wait", target="Rename button", within="Drafts")
    assert ledger.lines == ["Edit Alan Turing"] * 2 + ["Open template", "Open draft"]


def test_what_is_scrolled_away_is_judged_and_a_dry_run_leaves_it_there(daemon, ledger):
    rehearsal = daemon.act("click", target="Delete account", dry_run=True, confirm=True)
    assert rehearsal["policy"]["consequence"] == "delete"
    assert daemon.locate("Begin button")["status"] == "found"
    assert daemon.refusal("expand", target="Delete everything")["code"] == "confirmation_required"
    daemon.act("click", target="Delete account", confirm=True, agreed=rehearsal["question"])
    assert ledger.lines == ["Delete account"]


def test_a_dry_run_takes_any_action_that_is_scrolled_away(daemon, tmp_path):
    with open_form(daemon, tmp_path, "gtk3") as form:
        form.window.find("textbox", "Name")
        for action, fields, _ in STEPS:
            assert daemon.act(action, **fields, dry_run=True)["outcome"] == "dry_run"
        assert daemon.locate("Name field")["status"] == "found"


def test_what_scrolling_cannot_show_is_not_found(daemon, ledger):
    for target in ("Archive button", "Fold-out button"):
        assert daemon.refusal("click", target=target)["code"] == "target_not_found"
    assert daemon.locate("Begin button")["status"] == "found"
    assert ledger.lines == []


def test_a_wait_for_a_target_leaves_the_turn_to_others(daemon, ledger):
    assert daemon.refusal("click", target="Continue", timeout_ms=150)["code"] == "target_not_found"
    waiting = {"target": "Continue button", "window": ledger.id, "timeout_ms": 60_000}
    with ThreadPoolExecutor() as threads:
        late = threads.submit(daemon.in_session("patient").act, "click", **waiting)
        # Only this click brings it about.
        daemon.act("click", target="Begin button", window=ledger.id, verify=False)
        assert late.result()["outcome"] == "delivered"
    ledger.said("Continue")
    assert ledger.lines == ["Begin", "Continue"]


def test_a_batch_fills_what_is_out_of_view(daemon, tmp_path):
    steps = [
        {"action": "set_value", "target_id": "name", "value": ""},
        {"action": "set_value", "target": "City field", "within": "Billing", "value": "Rome"},
        {"action": "toggle", "target": "Remember me", "checked": False},
        {"action": "toggle", "target": "Remember me", "checked": False},
        {"action": "expand", "target": "More options"},
        {"action": "set_value", "target": "Coupon field", "value": "X1"},
        {"action": "collapse", "target": "More options"},
    ]
    with open_form(daemon, tmp_path, "gtk3") as form:
        form.window.find("textbox", "Name")
        result = daemon.ok("/batch", targets=[{"id": "name", "description": "Name"}], steps=steps)
        form.comes_to_hold(name="", billing="Rome", remember=False, coupon="X1", more=False)
    receipts = [step["receipt"] for step in result["steps"]]
    assert {receipt["effect"] for receipt in receipts} == {"confirmed"}
    assert [(r["state"], r.get("via")) for r in receipts[2:4]] == [
        ("unchecked", "accessibility"),
        ("unchecked", None),
    ]


@pytest.mark.parametrize(
    "fields", [{"within": "Drafts"}, {"timeout_ms": 5}, {"target": "Edit", "timeout_ms": 120_001}]
)
def test_within_and_timeout_need_a_target_and_have_limits(daemon, fields):
    assert daemon.post("/act", action="click", **fields).json()["code"] == "invalid_request"


@pytest.mark.heavy
def test_a_page_is_reached_where_it_is_partly_covered_or_read_only(daemon, tmp_path):
    page = (APPS / "overlaps.html").as_uri()
    with App(daemon, tmp_path, *chromium_command(page)) as browser:
        browser.window("Overlaps").find("button", "Behind")
        daemon.act("click", target="Behind button", timeout_ms=10_000, expect={"window": "behind"})
        daemon.act("click", target="Day field", expect={"window": "day"})
        assert daemon.refusal("set_value", target="Day field", value="x")["code"] == "unsupported"
        assert daemon.refusal("click", target='"handbook" link')["code"] == "target_not_found"
