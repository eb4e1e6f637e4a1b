"""A press reaches the control that was judged, or is refused."""

from contextlib import closing

import pytest

from tests.support.answers import at
from tests.support.starving import starved
from tests.support.waiting import wait_until
from theia_native.x11.connection import Connection


def center(daemon, description):
    found = daemon.locate(description)
    assert found["status"] == "found", found
    return found["center"]


def show_tooltip(daemon, button, over):
    """Returns a point of the other button that the tooltip covers."""
    daemon.act("move", x=1900, y=5, verify=False)
    daemon.ok("/wait", screen="still", still_ms=150, timeout_ms=30_000)
    box = daemon.locate(over)["box"]
    daemon.act("move", target=button, duration=0.05, verify=False)
    daemon.ok("/wait", text="Reload the list" if button == "Refresh" else "Show the entry")
    x, y = (box["x1"] + box["x2"]) // 2, box["y2"] - 8
    return {"x": x, "y": y}


def test_a_click_is_judged_and_lands_through_a_tooltip(daemon, run_app, source):
    app = run_app("tooltip.py", "Entries", source=source)
    on_delete = show_tooltip(daemon, "Refresh", over="Delete")
    refusal = daemon.refusal("click", **on_delete)
    assert refusal["receipt"]["policy"]["label"] == "Delete"
    daemon.act("click", **on_delete, confirm=True)
    for place in (None, {"target": "Details button"}):
        point = show_tooltip(daemon, "Preview", over="Details")
        assert daemon.act("click", **place or point)["policy"]["label"] == "Details"
    wait_until(lambda: len(app.lines) == 3)
    assert app.lines == ["Delete", "Details", "Details"]


def test_a_tooltip_that_is_not_marked_as_one_gives_way_too(daemon, run_app):
    app = run_app("tk_forms.py", "Projects")
    on_delete = center(daemon, "Delete project button")
    daemon.act("move", target="Search button", expect={"text": "Looks through"})
    assert daemon.act("type", target="Project field", text="pears")["effect"] == "confirmed"
    daemon.act("move", target="Search button", expect={"text": "Looks through"})
    refusal = daemon.refusal("click", x=on_delete["x"] - 42, y=on_delete["y"])
    assert (refusal["receipt"]["policy"]["label"], app.lines) == ("Delete project", [])


def test_a_button_that_appears_under_the_pointer_is_judged(daemon, run_app):
    app = run_app("tk_forms.py", "Projects")
    area = app.window["client_bounds"]
    point = {"x": area["x"] + area["width"] // 2, "y": area["y"] + area["height"] - 30}
    assert daemon.refusal("click", **point)["receipt"]["policy"]["label"] == "Delete"
    assert app.lines == []


def test_a_completion_list_does_not_swallow_a_click(daemon, any_mail):
    daemon.act("type", target="City field", text="Pa", expect={"text": "Paris"})
    daemon.act("click", target="Preview button")
    any_mail.said("Preview")
    assert [line for line in any_mail.lines if line.startswith("City")][-1] == "City=Pa"


def test_another_programs_menu_gets_nothing_that_was_meant_for_this_one(daemon, app, mail):
    daemon.act("click", target="Mailbox menu", window=mail.id, expect={"text": "Compact"})
    beside = app.center("Name")
    for attempt in (
        {"action": "press", "keys": ["down", "down", "enter"], "window": app.title},
        {"action": "type", "text": "d", "window": app.title},
        {"action": "click", "x": beside.x - 100, "y": beside.y},
    ):
        assert daemon.refusal(**attempt)["code"] == "input_refused", attempt
    daemon.act("press", keys="escape")
    assert mail.lines == []


def test_nor_does_a_menu_outside_the_bounds(daemon, start_daemon, app, mail, tmp_path):
    manifest = tmp_path / "manifest.toml"
    manifest.write_text('applications = ["gtk_probe.py"]\nactions = ["press"]\n')
    bounded = start_daemon(mode="bounded", manifest=manifest)
    daemon.act("click", target="Mailbox menu", window=mail.id, expect={"text": "Compact"})
    assert bounded.refusal("press", keys=["down", "enter"], window=app.title)["status"] == 409
    assert bounded.refusal("press", keys="escape")["code"] == "out_of_bounds"
    assert mail.lines == []


@pytest.mark.parametrize("own", [True, False])
@pytest.mark.parametrize("device", ["pointer", "keyboard"])
def test_a_grab_without_a_menu_refuses_unless_it_is_the_windows_own(
    daemon, desktop, app, device, own
):
    """As a colour picker grabs the root window, and a game or a viewer its own."""
    place = at(app.center("Name"))
    window = daemon.act("click", **place, verify=False)["window"]["id"]
    attempt = (
        {"action": "click", **place} if device == "pointer" else {"action": "press", "keys": "a"}
    )
    with closing(Connection(desktop.env)) as x:
        holder = window if own else x.root
        if device == "pointer":
            wait_until(
                lambda: not x.core.GrabPointer(True, holder, 0, 1, 1, 0, 0, 0).reply().status
            )
        else:
            wait_until(lambda: not x.core.GrabKeyboard(True, holder, 0, 1, 1).reply().status)
        daemon.ok("/wait", screen="still", still_ms=100, timeout_ms=30_000)
        answer = daemon.post("/act", **attempt, dry_run=True).json()
    assert answer.get("code") == (None if own else "input_refused")


def test_a_window_under_its_modal_dialog_takes_no_click(daemon, any_mail):
    preview = center(daemon, "Preview button")
    daemon.act("click", target="Options button", expect={"window": "Options"})
    assert daemon.refusal("click", **preview)["code"] == "covered"


def test_the_menus_that_lead_to_an_item_are_judged_with_it(daemon, any_mail, source):
    def open_(label, showing, action="click"):
        """Returns the point of the new menu's first item."""
        expect = {"text": showing, "timeout_ms": 30_000}
        receipt = daemon.act(action, **center(daemon, label), confirm=True, expect=expect)
        menu = receipt["changes"]["windows_opened"][0]["bounds"]
        return {"x": menu["x"] + menu["width"] // 2, "y": menu["y"] + 12}

    open_("Edit menu", "Sort")
    first = open_("Remove", "All messages", "move")
    assert daemon.refusal("click", **first)["code"] == "confirmation_required"
    daemon.act("move", **first)
    assert daemon.refusal("press", keys="enter")["code"] == "confirmation_required"
    daemon.act("click", **open_("Sort", "By size", "move"))
    first = open_("Delete menu", "Everything")
    assert daemon.refusal("click", **first)["code"] == "confirmation_required"
    if source == "accessibility":
        assert daemon.refusal("click", ref=daemon.ref("Everything"))["status"] == 403
        assert daemon.refusal("menu", path=["Delete", "Everything"])["status"] == 403
    assert any_mail.lines == ["By date"]


def test_a_drop_on_the_trash_needs_a_yes(daemon, any_mail):
    start, archive, trash = (center(daemon, name) for name in ("Letter", "Archive", "Trash"))

    def onto(end):
        return {"x1": start["x"], "y1": start["y"], "x2": end["x"], "y2": end["y"]}

    assert daemon.refusal("drag", **onto(trash))["receipt"]["policy"]["consequence"] == "delete"
    daemon.act("drag", **onto(archive), verify=False)
    daemon.act("click", **trash, verify=False)


@pytest.mark.parametrize("slow", ["source", "sink"])
def test_an_instant_drag_drops_at_its_end_however_late_a_program_is(daemon, run_app, slow):
    apps = {name: run_app("drag_pair.py", name.title(), name) for name in ("sink", "source")}
    with starved(apps[slow].pid):
        for y in (530, 560, 590):
            daemon.act("drag", x1=200, y1=190, x2=1060, y2=y, duration=0, verify=False)
            apps["sink"].said(f"1060 {y}")
