"""The pyautogui back end, against a real window."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.driving import click, press, type_text
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import UntypableError
from theia_native.geometry import Point


@pytest.fixture
def fallback(display):
    with closing(open_desktop(DesktopOptions(display.env, "pyautogui"))) as opened:
        yield opened


def test_it_clicks_types_and_scrolls_even_from_a_corner(fallback, gtk):
    fallback.input.move(Point(0, 0))
    click(fallback, gtk.center("Name"))
    type_text(fallback, "gone")
    press(fallback, "ctrl", "a")
    type_text(fallback, "Ada, 36!\tb")
    gtk.wait_for_text("Name", "Ada, 36!")
    gtk.wait_for_text("Email", "b")
    fallback.input.move(gtk.center("canvas"))
    fallback.input.scroll(-1, 1)
    assert [(e["up"], e["right"]) for e in gtk.wait_for("scroll", 2)] == [(-1, 0), (0, 1)]
    assert fallback.input.position() == gtk.center("canvas")


@pytest.mark.parametrize(
    ("layout", "text"), [("us", "a<"), ("us", "aé"), ("de", "a@"), ("de", "az")]
)
def test_it_refuses_what_it_would_mistype(fallback, gtk, run, layout, text):
    run("setxkbmap", layout)
    try:
        with pytest.raises(UntypableError):
            type_text(fallback, text)
    finally:
        run("setxkbmap", "us")
    gtk.sync()
    assert gtk.events("key_press") == []


def test_it_opens_without_tkinter(display):
    program = (
        "import sys; sys.modules['tkinter'] = None\n"
        "from theia_native.connect import DesktopOptions, open_desktop\n"
        "print(open_desktop(DesktopOptions(input_backend='pyautogui')).input.position())"
    )
    assert b"Point(" in subprocess.check_output([sys.executable, "-c", program], env=display.env)
