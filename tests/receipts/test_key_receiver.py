"""Keys reach the control that was judged, or are refused."""

import pytest

from tests.support.answers import problem


def test_each_field_is_judged_by_its_own_name(daemon, run_app):
    app = run_app("three_fields.py", "Checkout")
    for name in ("Account", "Server", "Folder"):
        receipt = daemon.act("type", target=f"{name} field", text="north 12")
        assert (receipt["policy"]["label"], receipt["effect"]) == (name, "confirmed")
        app.said(f"{name} north 12")
    daemon.act("click", target="Server field", verify=False)
    assert daemon.act("type", text="x", verify=False)["policy"]["label"] == "Server"


def test_a_field_that_does_not_take_the_focus_gets_nothing_and_nor_does_another(daemon, run_app):
    app = run_app("disabled_field.py", "Checkout")
    area = app.window["client_bounds"]
    caption = {"x": area["x"] + 30, "y": area["y"] + area["height"] * 3 // 4}
    steps = [{"action": "click", "target": "Coupon field"}, {"action": "type", "text": "half"}]
    for path, body in (
        ("/act", {"action": "type", "target": "Coupon field", "text": "half"}),
        ("/act", {"action": "type", **caption, "text": "half"}),
        ("/batch", {"steps": steps}),
    ):
        problem(daemon.post(path, **body), 409, "focus_lost")
    assert app.lines == []


def test_nor_does_one_that_is_out_of_view(daemon, run_app):
    app = run_app("scrolled_away.py", "Shipment")
    area = app.window["client_bounds"]
    place = {"x": area["x"] + 200, "y": area["y"] + 60}
    problem(daemon.post("/act", action="type", **place, text="Oslo"), 409, "focus_lost")
    assert app.lines == []


def test_without_a_tree_enter_is_judged_by_the_fields_own_form(daemon, run_app):
    app = run_app("tk_forms.py", "Projects")
    daemon.act("type", target="Query field", text="apples\n")
    app.said("Search")
    daemon.act("type", target="Project field", text="apples")
    refusal = daemon.refusal("press", keys="enter")
    assert refusal["receipt"]["policy"]["label"] == "Delete project"
    daemon.act("press", keys="tab")
    assert daemon.refusal("press", keys="space")["code"] == "confirmation_required"
    assert app.lines == ["Search"]


def test_keys_in_an_open_menu_are_judged_by_its_items(daemon, any_mail):
    daemon.act("click", target="Mailbox menu", expect={"text": "Compact"})
    assert daemon.refusal("type", text="d")["code"] == "confirmation_required"
    assert daemon.refusal("type", target="Compact", text="x")["code"] == "covered"
    daemon.act("move", target="Delete mailbox", confirm=True)
    for key in ("enter", "space"):
        assert daemon.refusal("press", keys=key)["code"] == "confirmation_required"
    daemon.act("press", keys=["down", "enter"], interval=0.2)
    any_mail.said("Refresh")
    assert any_mail.lines == ["Refresh"]


@pytest.mark.parametrize("method", ["keys", "paste"])
def test_a_click_that_a_note_took_leads_to_no_text_in_another_field(daemon, run_app, method):
    app = run_app("stuck_note.py", "Stuck note")
    app.said("shown")
    answer = daemon.post("/act", action="type", x=500, y=350, text="2041", method=method)
    assert answer.json()["code"] == "focus_lost"
    assert app.lines == ["shown"]
