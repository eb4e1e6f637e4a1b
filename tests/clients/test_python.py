import asyncio
import io
import json
import pickle
import subprocess
import sys
from dataclasses import asdict

import pytest
from PIL import Image

import theia_client as errors
from tests.support.clients import losing_answers, never_answering
from theia_client import AsyncTheia, Theia
from theia_client.consent import act_as_agreed, question_about


@pytest.fixture
def client(live):
    with Theia() as theia:
        yield theia


def test_a_first_script_clicks(form):
    receipt = Theia().click("Apply button")
    assert receipt["outcome"] == "delivered"
    assert form.clicked() == ["Apply"]


def test_the_async_client_does_the_same(form):
    async def script():
        async with AsyncTheia(name="script") as theia:
            await theia.type("Grüße", target="Name field")
            with pytest.raises(errors.NotFoundError):
                await theia.click("Launch rocket button")
            return await theia.history(2)

    typed, refused = asyncio.run(script())
    form.wait_for_text("Name", "Grüße")
    assert (typed["caller"], refused["code"]) == ("full:script", "target_not_found")


def test_looking(client, form):
    frame = client.capture(window="Contact")
    picture = client.frame_image(frame["frame_id"])
    assert Image.open(io.BytesIO(picture)).size == (frame["width"], frame["height"])
    assert Image.open(io.BytesIO(client.screenshot(region=[0, 0, 30, 20]))).size == (30, 20)
    in_file = client.locate("Apply button", frame_id=client.upload(picture)["frame_id"])
    origin, box = frame["screen_origin"], form.box("Apply")
    assert box.x <= origin["x"] + in_file["center"]["x"] < box.right
    assert client.locate("Launch rocket button")["status"] == "not_found"
    assert client.observe({"a": "Apply button"})["grounding"]["status"] == "found"
    assert "Apply" in [text["text"] for text in client.ocr()["texts"]]
    assert "Contact" in [window["title"] for window in client.windows()]
    assert client.monitors()["monitors"][0]["primary"]
    assert client.wait("Next button")["met"]
    form.set_colour("#ff0000")
    client.wait(pixel={**asdict(form.center("canvas")), "rgb": [255, 0, 0]})
    assert client.pixel(**asdict(form.center("canvas"))) == [255, 0, 0]


def test_refs(client, form):
    snapshot = client.snapshot("Contact")["snapshot_id"]
    [notes] = [e for e in client.search(snapshot, name="Notes") if e["role"] != "label"]
    client.set_value(notes["ref"], "one\ntwo")
    assert client.element_text(notes["ref"]) == "one\ntwo"
    client.toggle(client.search(snapshot, role="checkbox")[0]["ref"])
    client.select(client.search(snapshot, role="combobox")[0]["ref"], "Blue")
    client.menu("Edit", "Undo")
    form.wait_for("toggled", value=True)
    form.wait_for("selected", value="Blue")
    form.wait_for("menu")


def test_keys_plans_and_kept_targets(client, form):
    steps = [{"action": "click", "target_id": "name"}, {"action": "type", "text": "old"}]
    assert client.batch(steps, {"name": "Name field"})["executed_steps"] == 2
    client.press("ctrl+a")
    client.workflow([{"steps": [{"action": "type", "text": "new!"}]}])
    client.press(["End", "Backspace"])
    form.wait_for_text("Name", "new")
    client.remember("a form", {"next": "Next button"})
    assert client.reuse("a form")["reused"]
    client.forget("a form")
    with pytest.raises(errors.NotFoundError):
        client.reuse("a form")


def test_a_refusal_carries_the_daemons_code_and_remedy(client, form):
    with pytest.raises(errors.ConfirmationRequiredError) as refusal:
        client.click("Delete button")
    error = pickle.loads(pickle.dumps(refusal.value))
    assert (error.code, error.status, error.outcome) == ("confirmation_required", 403, "refused")
    assert "confirm" in error.remedy and error.remedy in str(error)
    assert form.clicked() == []
    with pytest.raises(errors.InvalidRequestError, match="buton"):
        client.click("Apply button", buton="left")
    with pytest.raises(errors.WaitTimeoutError):
        client.wait(window="No such window", timeout_ms=0)


def test_a_yes_covers_only_what_was_shown(client, form):
    action = {"action": "click", **asdict(form.center("Delete"))}
    question = question_about(client, action)
    assert "'Delete'" in question.text and "'Contact'" in question.text
    form.relabel("Delete", "Pay now")
    with pytest.raises(errors.ConflictError):
        act_as_agreed(client, action, question)
    assert form.clicked() == []


def test_a_session_of_its_own_ends_with_the_client(client, form, monkeypatch):
    async def script():
        async with AsyncTheia(session=True) as theia:
            await theia.act("key_down", key="ctrl", verify=False)

    with Theia(name="my script", session=True) as own:
        own.act("key_down", key="shift", verify=False)
        assert client.status()["held_by"] == own.session
    form.wait_for("key_release")
    asyncio.run(script())
    form.wait_for("key_release", at_least=2)
    monkeypatch.setenv("THEIA_SESSION", "lasting")
    with Theia() as named:
        frame_id = named.capture()["frame_id"]
    assert Theia(session="lasting").frame_image(frame_id)
    client.close_session("lasting")
    assert {own.session, "lasting"}.isdisjoint(session["name"] for session in client.sessions())
    with pytest.raises(errors.InvalidRequestError, match="X-Theia-Session"):
        Theia(session="Zoë's\n").capture()


def test_a_lost_answer_is_unknown_and_its_key_fetches_it(client, live, form):
    with losing_answers(live) as url, pytest.raises(errors.OutcomeUnknownError) as lost:
        Theia(url, live.token).click("Apply button")
    assert (lost.value.outcome, lost.value.retry_safe) == ("unknown", False)
    receipt = client.click("Apply button", idempotency_key=lost.value.idempotency_key)
    assert receipt["outcome"] == "delivered"
    assert form.clicked() == ["Apply"]


def test_a_timeout_is_unknown_only_for_an_action():
    with never_answering() as url, Theia(url, "token", timeout=0.05) as theia:
        with pytest.raises(errors.OutcomeUnknownError):
            theia.press("enter")
        with pytest.raises(errors.UnavailableError):
            theia.snapshot()


@pytest.mark.parametrize("announcement", [None, b"", b'{"url": "http://127.0', b"[]"])
def test_without_a_daemon_it_names_the_command(tmp_path, announcement):
    if announcement is not None:
        (tmp_path / "daemon.json").write_bytes(announcement)
    with pytest.raises(errors.NotRunningError, match="theia serve"):
        Theia(home=tmp_path).status()


def test_a_dead_daemons_token_is_not_sent_to_its_port(live, tmp_path):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    announcement = {"url": live.url, "token": live.token, "pid": ended.pid}
    (tmp_path / "daemon.json").write_text(json.dumps(announcement))
    with pytest.raises(errors.NotRunningError):
        Theia(home=tmp_path).status()


def test_variables_name_a_forwarded_daemon_and_no_proxy_is_used(daemon, monkeypatch):
    monkeypatch.setenv("THEIA_URL", f"{daemon.url}/")
    monkeypatch.setenv("THEIA_TOKEN", daemon.token_named("read"))
    with never_answering() as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, proxy)
        monkeypatch.setenv("no_proxy", "")
        assert Theia().status()["pid"] == daemon.pid
    with pytest.raises(errors.NotPermittedError):
        Theia().press("tab")


def test_the_local_token_goes_to_no_other_url(live):
    with never_answering() as url, pytest.raises(errors.NotPermittedError, match="THEIA_TOKEN"):
        Theia(url).status()
