"""The policy judges the control that is really there, with a tree and without."""

import os
import signal

import pytest

from tests.support.answers import at, point_of, problem
from tests.support.waiting import wait_until


@pytest.fixture(params=["accessibility", "pixels"])
def source(request):
    return request.param


@pytest.fixture
def drawn(daemon):
    return lambda: daemon.ok("/wait", screen="still", timeout_ms=30_000)


@pytest.fixture
def window(open_probe, source, drawn):
    probe = open_probe("gtk", accessible=source == "accessibility")
    drawn()
    return probe


def test_a_harmless_hint_does_not_get_a_click_onto_delete(daemon, window, source):
    lie = {**at(window.center("Delete")), "target_hint": "details tab", "verify": False}
    refusal = daemon.refusal("click", **lie)
    assert refusal["code"] == "confirmation_required"
    assert refusal["receipt"]["policy"] == {
        "checked": source, "role": "button", "label": "Delete", "consequence": "delete",
    }  # fmt: skip
    problem(daemon.post("/batch", steps=[{"action": "click", **lie}]), 403, "consequential_in_plan")
    assert window.clicked() == []
    assert daemon.act("click", **lie, confirm=True)["policy"]["allowed_by"] == "confirm"
    assert window.clicked() == ["Delete"]


def test_the_action_that_a_label_names_is_judged(daemon, window, drawn):
    risky = ["Unsubscribe", "Shut down", "Place order", "Löschen", "Envoyer", "删除", "送信"]
    harmless = ["Sort order", "Privacy", "File", "Next", "Abbrechen"]
    refused = []
    for label in risky + harmless:
        window.relabel("Apply", label)
        drawn()
        if (
            daemon.post(
                "/act", action="click", **at(window.center("Apply")), dry_run=True
            ).status_code
            == 403
        ):
            refused.append(label)
    assert refused == risky


def test_yes_is_judged_by_what_the_dialog_asks(daemon, window, drawn):
    window.show_dialog("Are you sure you want to permanently delete 3 files?")
    drawn()
    assert (
        daemon.refusal("click", **at(window.center("Yes")), target_hint="Yes option")["status"]
        == 403
    )
    daemon.act("click", **at(window.center("No")), verify=False)
    window.wait_for("dialog")
    window.show_dialog("Show a tip at the next start?")
    drawn()
    daemon.act("click", **at(window.center("Yes")), verify=False)
    assert len(window.wait_for("dialog", at_least=2)) == 2


def test_a_password_field_takes_no_text_unasked(daemon, window, drawn):
    window.focus("Password")
    drawn()
    for fields in ({"action": "type", "text": "abc"}, {"action": "press", "keys": ["a", "b"]}):
        assert daemon.refusal(**fields)["receipt"]["policy"]["consequence"] == "secret"
    assert window.text("Password") == ""
    daemon.act("type", text="abc", confirm=True, verify=False)
    window.wait_for_text("Password", "abc")


def test_no_other_route_reaches_the_button(daemon, each_app):
    point, ref = each_app.center("Delete"), daemon.ref("Delete")
    daemon.act("move", **at(point), verify=False)
    each_app.focus("Delete")
    for fields in (
        {"action": "click"},
        {"action": "click", "ref": ref},
        {"action": "mouse_down"},
        {"action": "drag_relative", "dx": 1, "dy": 0},
        {"action": "press", "keys": "enter"},
        {"action": "press", "keys": "space"},
        {"action": "key_down", "key": "space"},
        {"action": "hotkey", "keys": ["enter"]},
        {"action": "type", "text": " "},
        {"action": "type", "text": "\n"},
    ):
        assert daemon.refusal(**fields, verify=False)["code"] == "confirmation_required", fields
    assert each_app.clicked() == []


def test_a_tab_in_the_text_does_not_smuggle_it_into_a_password_field(daemon, app):
    app.focus("Email")
    body = problem(
        daemon.post("/act", action="type", text="me\tsesame"), 403, "confirmation_required"
    )
    assert (body["outcome"], body["receipt"]["chars"]) == ("unknown", 3)
    assert daemon.refusal("set_value", ref=daemon.ref("Password"), value="sesame")["status"] == 403
    assert (app.text("Email"), app.text("Password")) == ("me", "")


@pytest.mark.parametrize(
    "step",
    [
        *(
            {"target_hint": h}
            for h in ("Unsubscribe option", "Shut down option", "Permissions tab")
        ),
        *({"target_hint": h} for h in ("paper plane icon in composer", "Supprimer")),
        *({"text": "1", "field_hint": h} for h in ("PIN", "API key", "credit card number")),
        {"text": "4111 1111 1111 1111"},
    ],
)
def test_what_got_past_theias_word_list_is_refused(daemon, app, step):
    action = (
        {"action": "type"} if "text" in step else {"action": "click", **at(app.center("Apply"))}
    )
    problem(daemon.post("/batch", steps=[action | step]), 403, "consequential_in_plan")
    assert (app.clicked(), app.text("Name")) == ([], "")


def test_what_theia_wrongly_refused_passes(daemon, app):
    hints = ["Sort order dropdown", "Privacy tab", "blog post row", "File menu", "Next button"]
    steps = [{"action": "click", **at(app.center("Next")), "target_hint": hint} for hint in hints]
    daemon.ok("/batch", steps=steps, verify=False)
    assert app.clicked() == ["Next"] * 5


def test_a_plans_arrow_keys_do_not_change_a_setting(daemon, open_probe):
    app = open_probe("qt")
    app.focus("Colour")
    problem(
        daemon.post("/batch", steps=[{"action": "press", "keys": "down"}]),
        403,
        "consequential_in_plan",
    )
    assert app.events("selected") == []


def test_running_things_needs_a_yes(daemon, app, tmp_path):
    app.relabel("Apply", "setup.exe")
    assert daemon.refusal("double_click", **at(app.center("Apply")))["status"] == 403
    assert daemon.refusal("open_app", command=["sh", "-c", f"touch {tmp_path}/x"])["status"] == 403
    assert (app.clicked(), list(tmp_path.iterdir())) == ([], [])


def test_where_nothing_can_be_read_the_receipt_says_so(daemon, app):
    assert daemon.act("click", x=1700, y=900, dry_run=True)["policy"] == {"checked": "hint_only"}


def test_when_the_reader_fails_the_click_is_refused(start_daemon, open_probe):
    bare, daemon = open_probe("gtk", accessible=False), start_daemon(ocr_timeout_s=0.5)
    (worker,) = daemon.ok("/warm", backend="ocr")["pids"]
    wait_until(lambda: daemon.get("/ready").is_success)
    os.kill(worker, signal.SIGSTOP)
    assert (
        daemon.refusal("click", **at(bare.center("Apply")), verify=False)["code"] == "reader_failed"
    )
    assert bare.clicked() == []


def test_keys_that_walk_to_the_button_do_not_press_it(daemon, app):
    app.focus("Next")
    response = daemon.post("/act", action="press", keys=["right", "space"])
    assert problem(response, 403, "confirmation_required")["outcome"] == "unknown"
    assert app.clicked() == []


def test_enter_in_an_open_menu_is_judged_by_its_item(daemon, each_app):
    each_app.focus("Notes")
    daemon.act("click", **at(each_app.center("File")), expect={"target": "New menu item"})
    try:
        daemon.act("press", keys="up")
        judged = daemon.act("press", keys="enter", dry_run=True)["policy"]
        could_be = {"gtk": "Save", "qt": "New / Save"}[each_app.toolkit]
        assert (judged["role"], judged["label"]) == ("menuitem", could_be)
    finally:
        daemon.act("press", keys="escape", presses=2)


def test_a_forced_release_goes_back_to_where_the_button_went_down(daemon, app):
    start = app.center("canvas")
    daemon.act("mouse_down", **at(start), verify=False)
    daemon.act("move", **at(app.center("Delete")), verify=False)
    assert daemon.refusal("mouse_up")["code"] == "confirmation_required"
    daemon.act("release_all")
    assert point_of(app.wait_for("release")[0]) == start
