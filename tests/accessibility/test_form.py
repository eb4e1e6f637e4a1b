"""Reading and operating an ordinary form, in GTK 3 and in Qt."""

from dataclasses import replace

import pytest

from tests.accessibility.reading import Reader
from tests.support.driving import click, press
from tests.support.probe import BUTTONS, Probe
from tests.support.waiting import wait_until
from theia_native.atspi import methods
from theia_native.atspi.application import Application
from theia_native.elements import TreeQuery
from theia_native.errors import ElementNotFoundError, StaleElementError, UnsupportedError

ROLES = {
    **dict.fromkeys(BUTTONS, "button"),
    "Name": "textbox",
    "Email": "textbox",
    "Password": "password",
    "Notes": "textbox",
    "Subscribe": "checkbox",
    "Colour": "combobox",
}
TEXT = "Grüße €<>|@ 日本語 😀"


def assert_boxes_are_true(form, probe):
    for name, role in ROLES.items():
        element = form.control(name)
        assert element.role == role
        assert probe.box(name).grow(4).intersect(element.box) == element.box, name
        assert form.access.path_at(form.window, probe.center(name))[0].handle == element.handle


def test_every_control_has_its_role_and_box_and_is_found_by_a_point(form, probe):
    assert_boxes_are_true(form, probe)


def test_boxes_are_in_desktop_pixels_when_the_toolkit_is_scaled(toolkit, native, desktop):
    env = {**desktop.env, "GDK_SCALE": "2", "QT_SCALE_FACTOR": "2"}
    with Probe(toolkit, env, title="Scaled", position=(20, 20)) as scaled:
        form = Reader(native, scaled.pid, "Scaled")
        click(native, form.control("Next").box.center)
        scaled.wait_for("clicked", widget="Next")
        assert form.at(form.control("Apply").box.center).name == "Apply"


def test_a_tree_is_in_document_order_with_parents_first(form):
    root, *rest = form.elements()
    depths = {root.handle: 0}
    for element in rest:
        assert element.depth == depths[element.parent] + 1
        depths[element.handle] = element.depth
    assert (root.role, root.parent, len(depths)) == ("window", None, len(rest) + 1)


def test_a_cut_tree_says_so(form):
    assert form.tree().truncated is None
    assert form.tree(max_depth=0).truncated == "max_depth"
    few = form.tree(max_elements=3)
    assert (len(few.elements), few.truncated) == (3, "max_elements")
    assert form.names(root=form.control("Apply").handle) == ["Apply"]


def test_values_states_and_actions(form, probe):
    probe.set_text("Name", TEXT)
    probe.set_text("Notes", "x" * 500)
    probe.set_enabled("Next", False)
    assert form.control("Name").value == TEXT
    assert form.control("Colour").value == "Red"
    notes = form.control("Notes")
    assert (notes.value, form.access.read_text(notes.handle)) == ("x" * 200, "x" * 500)
    assert {"multiline", "editable"} <= notes.states
    assert "press" in form.control("Apply").actions
    assert ("disabled" in form.control("Next").states, form.control("Next").actions) == (True, ())


def test_a_password_is_never_asked_for(form, probe, monkeypatch):
    probe.set_text("Password", "hunter2")
    probe.focus("Password")
    asked, read = [], Application.read
    monkeypatch.setattr(
        Application, "read", lambda app, calls, end: asked.extend(calls) or read(app, calls, end)
    )
    field = form.control("Password")
    assert field.value is form.access.refresh(form.window, field.handle).value is None
    assert wait_until(lambda: form.access.focused(form.window)).role == "password"
    with pytest.raises(UnsupportedError, match="password"):
        form.access.read_text(field.handle)
    of_field = [method for ref, method in asked if field.handle.endswith(ref.path)]
    assert of_field
    assert not [m for m in of_field if methods.TEXT in (m.interface, *m.args)]


def test_a_point_is_read_afresh_every_time(form, probe):
    point = probe.center("Apply")
    assert form.access.path_at(form.window, point)[0].name == "Apply"
    probe.relabel("Apply", "Erase")
    path = form.access.path_at(form.window, point)
    assert (path[0].name, path[-1].role) == ("Erase", "window")
    probe.hide("Apply")
    assert form.access.path_at(form.window, point)[0].role != "button"
    assert "Erase" not in form.names()


def test_the_focus_is_followed(form, probe):
    for name in ("Name", "Email", "Notes", "Apply", "Name"):
        probe.focus(name)
        assert wait_until(lambda: form.access.focused(form.window)).name == name


def test_background_actions_leave_the_pointer_alone(form, probe, native):
    before = native.input.position()
    form.perform("Apply")
    probe.wait_for("clicked", widget="Apply")
    form.perform("Subscribe", "toggle")
    probe.wait_for("toggled", value=True)
    assert "checked" in form.control("Subscribe").states
    assert native.input.position() == before


@pytest.mark.parametrize("name", ["Name", "Notes"])
def test_text_arrives_exactly(form, probe, name):
    handle = form.control(name).handle
    form.access.set_value(handle, "old")
    form.access.set_value(handle, "")
    form.access.insert_text(handle, TEXT)
    form.access.insert_text(handle, " é")
    assert probe.text(name) == TEXT + " é"


def test_what_would_do_nothing_is_refused(form, probe):
    next_button, delete = form.control("Next").handle, form.control("Delete").handle
    probe.set_enabled("Next", False)
    probe.hide("Delete")
    for attempt, cause in [
        (lambda: form.access.perform(next_button, "press"), "disabled"),
        (lambda: form.access.perform(delete, "press"), "hidden"),
        (lambda: form.perform("Name"), "pressed"),
        (lambda: form.perform("Apply", "toggle"), "toggled"),
        (lambda: form.perform("Apply", "expand"), "expanded"),
        (lambda: form.access.set_value(form.control("Apply").handle, "x"), "text"),
        (lambda: form.access.set_value(form.control("Name").handle, "a\0b"), "NUL"),
    ]:
        with pytest.raises(UnsupportedError, match=cause):
            attempt()
    assert probe.clicked() == []


def test_an_option_is_chosen_or_honestly_refused(form, probe, toolkit):
    combo = form.control("Colour")
    with pytest.raises(ElementNotFoundError):
        form.access.find_option(form.window, combo.handle, "Mauve")
    option = form.access.find_option(form.window, combo.handle, "blue")
    if toolkit == "qt":
        with pytest.raises(UnsupportedError):
            form.access.perform(option.handle, "select")
        assert form.control("Colour").value == "Red"
    else:
        form.access.perform(option.handle, "select")
        probe.wait_for("selected", value="Blue")


def test_a_menu_item_is_pressed_while_its_menu_is_closed(form, probe):
    with pytest.raises(ElementNotFoundError) as missing:
        form.access.find_menu_item(form.window, ["File", "Print"])
    assert "Save" in missing.value.remedy
    item = form.access.find_menu_item(form.window, ["edit", "Preferences..."])
    assert (item.name, item.box) == ("Preferences", None)
    form.access.perform(item.handle, "press")
    probe.wait_for("menu", widget="Preferences")


@pytest.mark.parametrize(("opener", "entry"), [("File", "Save"), ("Colour", "Green")])
def test_an_open_pop_up_is_listed_and_found_by_a_point(form, probe, native, opener, entry):
    probe.focus("Name")
    click(native, probe.center(opener))
    try:
        wait_until(lambda: getattr(form.at(form.control(entry).box.center), "name", 0) == entry)
        assert native.windows.at(form.control(entry).box.center).kind == "popup"
        assert form.names().count(entry) == 1
    finally:
        press(native, "escape")
    wait_until(lambda: entry not in form.names())


def test_a_dialog_has_a_tree_of_its_own(form, probe, native):
    probe.show_dialog("Keep it?")
    dialog = Reader(native, probe.pid, "Question")
    assert {"Keep it?", "Yes", "No"} <= set(dialog.names())
    assert "Apply" not in dialog.names()
    assert "Yes" not in form.names()


def test_a_window_without_a_process_id_is_matched_by_title_and_bounds(form):
    anonymous = replace(form.window, pid=None)
    tree = wait_until(lambda: form.access.tree(anonymous, TreeQuery()))
    assert tree.elements[0].handle == form.elements()[0].handle
    assert form.access.tree(replace(anonymous, title="Another"), TreeQuery()) is None
    assert form.access.tree(replace(anonymous, pid=1), TreeQuery()) is None


@pytest.mark.parametrize("handle", ["", "1 :1.1 :1.1 /nothing", "x y z w", "1 :1.1 :1.1 //"])
def test_a_made_up_handle_is_stale(form, handle):
    with pytest.raises(StaleElementError):
        form.access.perform(handle, "press")
    with pytest.raises(StaleElementError):
        form.access.refresh(form.window, handle)
