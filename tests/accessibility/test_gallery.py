"""Scrolling areas, long tables, tabs, modal dialogs and twin windows, in GTK 3 and in Qt."""

import pytest

from tests.accessibility.reading import Reader
from tests.support.driving import press
from tests.support.waiting import wait_until
from theia_native import roles
from theia_native.elements import TreeQuery
from theia_native.errors import StaleElementError, UnsupportedError

gtk_only = pytest.mark.parametrize("toolkit", ["gtk"], indirect=True)


def test_a_point_and_a_refresh_agree_with_the_tree(gallery):
    window = gallery.window
    for element in gallery.elements():
        if element.role in roles.INTERACTIVE:
            found = gallery.access.path_at(window, element.box.center)[0]
            again = gallery.access.refresh(window, element.handle)
            assert (found.handle, found.name) == (element.handle, element.name)
            assert (again.name, again.box, again.value) == (found.name, element.box, element.value)


def test_fields_are_named_by_neighbour_placeholder_or_tooltip(gallery):
    fields = [element.name for element in gallery.elements() if element.role == "textbox"]
    assert fields == ["City", "Search", "Serial"]


def test_a_read_only_field_is_refused(gallery):
    field = gallery.control("Serial")
    assert "readonly" in field.states
    with pytest.raises(UnsupportedError, match="read-only"):
        gallery.access.set_value(field.handle, "changed")
    assert gallery.access.read_text(field.handle) == "fixed"


def test_a_slider_takes_only_a_number_in_its_range(gallery):
    handle = gallery.control("Volume").handle
    for value in ("11", "nan", "loud"):
        with pytest.raises(UnsupportedError, match="0 to 10"):
            gallery.access.set_value(handle, value)
    gallery.access.set_value(handle, "7")
    gallery.wait_for("volume 7")
    assert gallery.control("Volume").value == "7"


def test_only_the_current_tab_s_page_is_listed(gallery):
    assert "On Second" not in gallery.names()
    gallery.perform("Second", "select")
    gallery.perform("On Second")
    gallery.wait_for("clicked On Second")
    assert "On First" not in gallery.names()


def test_a_scrolled_out_control_is_left_out_until_it_is_scrolled_into_view(gallery):
    assert "Item 25" not in gallery.names()
    far = gallery.control("Item 25", include_offscreen=True)
    assert (far.box, "offscreen" in far.states) == (None, True)
    gallery.access.perform(far.handle, "scroll_into_view")
    point = gallery.control("Item 25").box.center
    assert gallery.access.path_at(gallery.window, point)[0].name == "Item 25"
    assert "Item 0" not in gallery.names()


def test_a_long_table_gives_its_headers_and_the_cells_in_view(gallery):
    tree = gallery.tree()
    names = {element.name for element in tree.elements}
    assert tree.truncated == "large_container"
    assert {"Title", "Remark", "Row 0", "Note 0", "Row 2", "Note 2"} <= names
    assert "Row 20" not in names


def test_selecting_a_row_replaces_the_selection(gallery):
    assert "press" not in gallery.control("Row 1").actions
    for row in (1, 2):
        gallery.perform(f"Row {row}", "select")
        gallery.wait_for(f"rows {row}")


def test_a_press_returns_while_its_modal_dialog_runs(gallery, native):
    if gallery.toolkit == "gtk":
        gallery.perform("Ask")
    else:
        item = gallery.access.find_menu_item(gallery.window, ["Tools", "Ask"])
        gallery.access.perform(item.handle, "press")
    dialog = Reader(native, gallery.pid, "Ask")
    assert "Really?" in dialog.names()
    dialog.perform("OK")
    gallery.wait_for("answered")


def test_a_removed_control_is_stale(gallery):
    handle = gallery.control("Remove me").handle
    gallery.access.perform(handle, "press")
    wait_until(lambda: "Remove me" not in gallery.names())
    with pytest.raises(StaleElementError):
        gallery.access.refresh(gallery.window, handle)
    with pytest.raises(StaleElementError):
        gallery.access.perform(handle, "press")


@gtk_only
def test_a_page_shows_although_its_tab_does_not(gallery):
    assert "On a page without a tab" in gallery.names()


@gtk_only
def test_an_expander_opens_and_closes(gallery):
    assert "collapsed" in gallery.control("More").states
    gallery.perform("More", "expand")
    gallery.control("Inside")
    gallery.perform("More", "collapse")
    wait_until(lambda: "Inside" not in gallery.names())


@gtk_only
def test_a_popover_hides_what_is_under_it(gallery, native):
    def found():
        return gallery.access.path_at(gallery.window, gallery.control("Over the rest").box.center)

    gallery.perform("Popover")
    wait_until(lambda: found()[0].name == "Over the rest")
    press(native, "escape")


def test_windows_with_one_title_are_told_apart_even_when_they_coincide(gallery, native):
    def names(window):
        tree = gallery.access.tree(native.windows.get(window.id), TreeQuery(timeout=60))
        return [element.name for element in tree.elements] if tree else []

    first = gallery.window
    gallery.perform("Twin")
    twin = wait_until(
        lambda: next(
            (w for w in native.windows.stack() if w.title == "Gallery" and w.id != first.id), None
        )
    )
    wait_until(lambda: "In the twin" in names(twin) and "Twin" in names(first))
    native.windows.set_bounds(twin, first.bounds)
    wait_until(lambda: native.windows.get(twin.id).bounds == first.bounds)
    for active in (first, twin):
        native.windows.focus(active)
        wait_until(lambda: "In the twin" in names(twin) and "Twin" in names(first))
