"""Receipts, waits and safe retries."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import at, picture, problem
from theia_native.geometry import Rect


def test_a_receipt_says_what_changed_but_holds_no_value(daemon, app):
    app.set_text("Email", "earlier-content")
    receipt = daemon.act("type", target="Email field", text="xy", image={"max_side": 800})
    changes = receipt["changes"]
    regions = [Rect.from_edges(*region.values()) for region in changes["regions"]]
    assert any(region.intersect(app.box("Email")) for region in regions)
    assert (changes["changed"], receipt["text_matches"]) == (True, True)
    assert picture(receipt.pop("image")).width == 800
    assert "earlier-content" not in json.dumps(receipt)


def test_a_background_change_is_reported_by_element(daemon, app):
    changes = daemon.act("set_value", ref=daemon.ref("Email"), value="x")["changes"]
    assert [(e["name"], e["fields"]) for e in changes["elements_changed"]] == [("Email", ["value"])]


def test_nothing_changed_is_said_too(daemon, app):
    daemon.act("move", x=1900, y=1000, verify=False)
    daemon.ok("/wait", screen="still", still_ms=600, timeout_ms=30_000)
    changes = daemon.act("move", x=1890, y=1000)["changes"]
    assert (changes["changed"], changes["regions"]) == (False, [])


def test_looking_right_after_acting_sees_the_result(daemon, app):
    receipt = daemon.act(
        "click", target="Open dialog", expect={"target": "No button", "timeout_ms": 30_000}
    )
    assert receipt["waited"]["met"]
    assert [window["kind"] for window in receipt["changes"]["windows_opened"]] == ["dialog"]
    assert receipt["changes"]["focus_changed"]


def test_an_unmet_expectation_is_an_error_that_admits_the_click(daemon, app):
    expect = {"window": "Never opens", "timeout_ms": 100}
    response = daemon.post("/act", action="click", target="Apply", expect=expect, verify=False)
    body = problem(response, 504, "wait_timeout")
    assert (body["outcome"], body["retry_safe"]) == ("delivered", False)
    assert app.clicked() == ["Apply"]


@pytest.mark.parametrize(
    ("condition", "change"),
    [
        (lambda d, a: {"target": "Finish button"}, lambda a: a.relabel("Next", "Finish")),
        (lambda d, a: {"target": "Next button", "gone": True}, lambda a: a.hide("Next")),
        (lambda d, a: {"text": "all DONE"}, lambda a: a.set_text("Notes", "It is all done.")),
        (lambda d, a: {"window": "Question"}, lambda a: a.show_dialog("Well?")),
        (
            lambda d, a: {"ref": d.ref("Next"), "state": "disabled"},
            lambda a: a.set_enabled("Next", False),
        ),
        (
            lambda d, a: {"pixel": {**at(a.center("canvas")), "rgb": [1, 2, 3]}},
            lambda a: a.set_colour("#010203"),
        ),
    ],
    ids=["target", "gone", "text", "window", "state", "pixel"],
)
def test_a_wait_ends_only_when_its_condition_holds(daemon, app, condition, change):
    wanted = condition(daemon, app)
    problem(daemon.post("/wait", **wanted, timeout_ms=0), 504, "wait_timeout")
    change(app)
    assert daemon.ok("/wait", **wanted, timeout_ms=30_000)["met"]


def test_a_wait_leaves_the_keyboard_to_others(daemon, app):
    daemon.ok("/wait", screen="still", timeout_ms=30_000)
    frame_id = daemon.ok("/capture")["frame_id"]
    with ThreadPoolExecutor(2) as background:
        waits = [
            background.submit(daemon.ok, "/wait", timeout_ms=60_000, **condition)
            for condition in ({"text": "knock"}, {"screen": "changed", "frame_id": frame_id})
        ]
        daemon.act("type", text="knock", verify=False)
        assert [wait.result()["met"] for wait in waits] == [True, True]


def test_the_same_key_acts_once_even_when_sent_twice_at_once(daemon, app):
    def send(path, key, **body):
        return daemon.http.post(path, json=body, headers={"Idempotency-Key": key})

    click = {"action": "click", **at(app.center("Apply"))}
    with ThreadPoolExecutor(3) as threads:
        answers = list(threads.map(lambda _: send("/act", "k1", **click), range(3)))
    assert len({answer.text for answer in answers}) == 1
    assert sum("Idempotent-Replayed" in answer.headers for answer in answers) == 2
    for _ in range(2):
        assert send("/batch", "k2", steps=[click], verify=False).is_success
        assert send("/workflow", "k3", stages=[{"steps": [click]}], verify=False).is_success
    problem(send("/act", "k1", action="type", text="x"), 422, "idempotency_key_reused")
    assert app.clicked() == ["Apply"] * 3
