"""Gecko's tree, checked against what its page receives. The page tells that by its title."""

import subprocess
from pathlib import Path

import psutil
import pytest

from tests.accessibility.reading import Reader
from tests.support.firefox import firefox_command
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.errors import UnsupportedError

pytestmark = pytest.mark.heavy

PAGE = Path(__file__).with_name("pages") / "controls.html"


class Page(Reader):
    def receives(self, what):
        return wait_until(
            lambda: f"Controls {what}." in self.window.title, 60, lambda: self.window.title
        )

    def click(self, element):
        self.xdotool("mousemove", element.box.center.x, element.box.center.y, "click", 1)


@pytest.fixture(scope="module", params=[1, 2])
def page(request, native, desktop, tmp_path_factory):
    # At the toolkit's scale of 2 it is zoomed out again, so that the page fits the screen.
    zoom = {"ui.textScaleFactor": 100 if request.param == 1 else 60}
    command = firefox_command(PAGE.as_uri(), tmp_path_factory.mktemp("firefox"), zoom)
    behind = PAGE.with_name("behind.html").as_uri()
    env = desktop.env | {"GDK_SCALE": str(request.param)}
    with spawn_bound([*command, behind], env=env, stderr=subprocess.DEVNULL) as process:
        try:
            page = Page(native, process.pid, "Controls")
            page.xdotool = lambda *words: subprocess.run(
                ["xdotool", *map(str, words)], env=desktop.env, check=True
            )
            page.first = wait_until(
                lambda: (
                    (found := page.elements()) and any(e.name == "Half" for e in found) and found
                ),
                60,
            )
            yield page
        finally:
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
            process.kill()


def test_the_first_tree_has_names_values_and_actions(page):
    found = {e.name: e for e in page.first if e.role != "label"}
    assert {name: (found[name].role, found[name].value) for name in EXPECTED} == EXPECTED
    assert "press" in found["Apply"].actions
    assert {"checked"} <= found["Post"].states and {"disabled"} <= found["Archive"].states


EXPECTED = {
    "Name": ("textbox", "Ada"),
    "Secret": ("password", None),
    "Search terms": ("textbox", ""),
    "Notes": ("textbox", "one\ntwo"),
    "Count": ("spinbutton", "3"),
    "Volume": ("slider", "30"),
    "Due": ("textbox", "03 09 2024"),
    "Country": ("combobox", "Chile"),
    "Story": ("textbox", "Once"),
    "Tile": ("button", None),
}


def test_prose_is_listed_in_reading_order_and_can_be_found_again(page):
    names = page.names()
    assert names[names.index("Read") :][:3] == ["Read", "the terms", "first."]
    label = next(e for e in page.elements() if e.name == "first.")
    link = page.control("the terms").box
    assert 0 <= label.box.x - link.right < link.height and abs(label.box.y - link.y) <= 2
    assert page.access.refresh(page.window, label.handle).box == label.box
    assert page.access.read_text(label.handle) == "first."
    assert page.at(label.box.center).handle == label.handle


def test_no_name_holds_what_is_in_a_field(page):
    path = page.access.path_at(page.window, page.control("Name").box.center)
    names = " ".join([*page.names(include_offscreen=True), *(e.name for e in path)])
    assert not any(content in names for content in ("Ada", "hunter2", "●", "Once"))


def test_a_tab_behind_is_not_scrolled_away(page):
    page.control("Behind")  # Its tab, once the page has loaded.
    names = page.names(include_offscreen=True)
    assert "Far" in names and "Unseen" not in names


@pytest.mark.parametrize(
    ("name", "reached", "received"),
    [
        ("Under", "Over", "over clicked"),
        ("Half", "Half", "half clicked"),
        ("Tile", "Tile", "tile clicked"),
    ],
)
def test_the_hit_test_names_what_a_click_reaches(page, name, reached, received):
    control = page.control(name)
    assert page.at(control.box.center).name == reached
    page.click(control)
    assert page.receives(received)


def test_the_focus_is_in_the_page_or_in_the_address_bar(page):
    def has_focus(name):
        return (focused := page.access.focused(page.window)) and focused.name == name

    page.click(page.control("Notes"))
    assert wait_until(lambda: has_focus("Notes"))
    page.xdotool("key", "ctrl+l")
    assert wait_until(lambda: has_focus("Search or enter address"))
    page.xdotool("key", "Escape")
    page.perform("Name", "focus")
    assert wait_until(lambda: has_focus("Name"))


@pytest.mark.parametrize(
    ("name", "action", "received"),
    [
        ("Under", "press", "under clicked"),
        ("the terms", "press", "terms clicked"),
        ("Gift wrap", "toggle", "gift=true"),
        ("Courier", "select", "courier=true"),
        ("Plum", "select", "fruit=Plum"),
        ("More", "expand", "more=true"),
        ("More", "collapse", "more=false"),
    ],
)
def test_what_is_offered_reaches_the_page(page, name, action, received):
    wait_until(lambda: action in page.control(name).actions)
    page.perform(name, action)
    assert page.receives(received)


def test_a_slider_is_set(page):
    page.access.set_value(page.control("Volume").handle, "70")
    assert page.receives("volume=70")


@pytest.mark.parametrize("name", ["Name", "Story", "Count", "Due", "Month", "Balance"])
def test_a_value_that_would_be_ignored_is_not_offered(page, name):
    control = page.control(name)
    assert not {"set_value", "insert_text"} & set(control.actions)
    for write in (page.access.set_value, page.access.insert_text):
        with pytest.raises(UnsupportedError, match="background"):
            write(control.handle, "5")


def test_a_drop_down_is_chosen_from_only_while_it_is_open(page):
    combo = page.control("Country")
    assert page.at(combo.box.center).handle == combo.handle and "select" not in combo.actions
    with pytest.raises(UnsupportedError, match="background"):
        page.access.perform(
            page.access.find_option(page.window, combo.handle, "Togo").handle, "select"
        )
    page.click(combo)
    option = page.control("Togo")
    assert wait_until(lambda: (reached := page.at(option.box.center)) and reached.name == "Togo")
    page.access.perform(option.handle, "select")
    assert page.receives("country=Togo")
    assert wait_until(lambda: page.control("Country").value == "Togo")


def test_a_panel_of_the_browser_has_a_tree(page):
    page.perform("Firefox")
    try:
        assert wait_until(
            lambda: (e := page.at(page.control("New Window").box.center)) and e.name == "New Window"
        )
    finally:
        page.xdotool("key", "Escape")
        wait_until(lambda: "New Window" not in page.names())


def test_a_tab_is_selected(page):
    page.perform("Behind", "select")
    assert page.control("Unseen").box and "Apply" not in page.names()
    first = next(e for e in page.elements() if e.role == "tab")
    page.access.perform(first.handle, "select")
    assert page.control("Apply").box


@pytest.mark.parametrize("name", ["Inner", "Far", "Read"])
def test_what_is_scrolled_away_is_brought_into_view(page, name):
    def find():
        return next(e for e in page.elements(include_offscreen=True) if e.name == name)

    assert wait_until(lambda: "offscreen" in find().states)
    page.access.perform(find().handle, "scroll_into_view")
    assert wait_until(lambda: (box := find().box) and page.at(box.center).name == name)
