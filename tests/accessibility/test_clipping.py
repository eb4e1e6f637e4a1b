"""What is scrolled out of its list, menu or area has no box, at any toolkit scale."""

import re
import subprocess
from types import SimpleNamespace

import pytest

from tests.accessibility.conftest import run_app
from tests.support.waiting import wait_until


@pytest.fixture(scope="module", params=[1, pytest.param(2, marks=pytest.mark.heavy)])
def clipped(request, toolkit, native, desktop, tmp_path_factory):
    scales = {"GDK_SCALE": str(request.param), "QT_SCALE_FACTOR": str((1 + request.param) / 2)}
    scaled = SimpleNamespace(env=desktop.env | scales)
    with run_app("clipped", toolkit, native, scaled, tmp_path_factory.mktemp("clipped")) as app:
        app.xdotool = lambda *words: subprocess.run(
            ["xdotool", *map(str, words)], env=desktop.env, check=True
        )
        yield app


def drawn(app, kind):
    """From top to bottom."""
    found = [e for e in app.elements() if re.fullmatch(rf"{kind} \d+", e.name) and e.box]
    return sorted(found, key=lambda element: element.box.y)


def click(app, element):
    app.xdotool("mousemove", element.box.center.x, element.box.center.y, "click", 1)


def open_popup(app, name, kind):
    click(app, app.control(name))
    wait_until(lambda: app.native.windows.stack()[0].kind == "popup" and drawn(app, kind))
    return app.native.windows.stack()[0]


def test_a_half_hidden_button_has_the_part_that_shows(clipped):
    whole, half = drawn(clipped, "Button")
    assert half.box.height < whole.box.height / 2
    click(clipped, half)
    clipped.wait_for("Button 1")


@pytest.mark.parametrize(("name", "kind"), [("Size", "Option"), ("Long", "Item")])
def test_a_long_pop_up_lists_only_what_it_shows(clipped, name, kind):
    popup = open_popup(clipped, name, kind)
    items = drawn(clipped, kind)
    assert all(item.box.intersect(popup.client) == item.box for item in items)
    assert clipped.at(items[-1].box.center).name == items[-1].name
    # GTK takes a click that follows the opening one at once for the end of a drag.
    clipped.xdotool("sleep", 0.6)
    click(clipped, items[-1])
    clipped.wait_for(items[-1].name)


def test_no_row_lies_under_the_header(clipped):
    first = clipped.control("Row 0")
    clipped.xdotool("mousemove", first.box.center.x, first.box.center.y, "click", "--repeat", 3, 5)
    wait_until(
        lambda: drawn(clipped, "Row")[0].name != "Row 0", message=lambda: drawn(clipped, "Row")
    )
    assert drawn(clipped, "Row")[0].box.y >= clipped.control("Title").box.bottom
    if clipped.toolkit == "gtk":  # Qt lists no scroll bar for a table.
        clipped.access.perform(first.handle, "scroll_into_view")
        assert clipped.control("Row 0").box.y >= clipped.control("Title").box.bottom
