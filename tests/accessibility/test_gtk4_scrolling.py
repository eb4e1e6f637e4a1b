"""GTK 4 has no call that scrolls, so its bars are moved."""

import subprocess

import pytest

from tests.accessibility.conftest import run_app
from theia_native.errors import UnsupportedError

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def app(native, desktop, tmp_path_factory):
    with run_app("scrolled", "gtk4", native, desktop, tmp_path_factory.mktemp("gtk4")) as running:
        yield running


@pytest.mark.parametrize("name", ["Row 30", "Wide 20", "Inner 25", "Row 0"])
def test_a_button_is_brought_to_where_a_click_reaches_it(app, desktop, name):
    button = app.control(name, include_offscreen=True)
    assert button.box is None
    app.access.perform(button.handle, "scroll_into_view")
    point = app.access.refresh(app.window, button.handle).box.center
    click = ["xdotool", "mousemove", str(point.x), str(point.y), "click", "1"]
    subprocess.run(click, env=desktop.env, check=True)
    app.wait_for(name)


def test_an_area_without_bars_is_refused(app):
    button = app.control("Barless 7", include_offscreen=True)
    with pytest.raises(UnsupportedError, match="scrolled into view"):
        app.access.perform(button.handle, "scroll_into_view")
