"""Monitors and captures."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from tests.support.driving import colour_at, window_titled
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import DesktopError, UnsupportedError
from theia_native.geometry import Rect
from theia_native.x11 import covered

SCREEN = Rect(0, 0, 1920, 1080)


@pytest.fixture
def cover(x11, display, probe):
    """Another window exactly over the probe."""
    bounds = window_titled(x11, probe.title).bounds
    with Probe("gtk", display.env, "cover", position=(bounds.x, bounds.y)) as cover:
        cover.focus("Name")  # Openbox may open a new window below the focused one.
        cover.set_colour("#00ff00")
        yield cover


def test_a_capture_shows_its_area_and_belongs_to_the_caller(x11, gtk):
    canvas = gtk.box("canvas")
    gtk.set_colour("#123456")
    first = x11.screen.grab(canvas)
    gtk.set_colour("#ffffff")
    second = x11.screen.grab(canvas.grow(3))
    assert first.pixels.shape == (canvas.height, canvas.width, 4)
    assert (first.pixels[..., :3] == (0x56, 0x34, 0x12)).all()
    assert colour_at(second, canvas.origin) == "#ffffff"


def test_a_large_capture_is_never_overwritten_while_any_part_of_it_is_held(x11, gtk):
    point = gtk.center("canvas")
    held = []
    for colour in ("#000001", "#000002", "#000003"):
        gtk.set_colour(colour)
        held.append(x11.screen.grab(SCREEN).pixels[point.y, point.x])
        if colour == "#000002":
            x11.rest()
    assert [pixel[0] for pixel in held] == [1, 2, 3]


def test_a_large_capture_uses_the_same_memory_once_the_last_is_dropped(x11):
    def address():
        return x11.screen.grab(SCREEN).pixels.ctypes.data

    x11.rest()
    first = address()
    maps = psutil.Process().memory_maps(grouped=False)
    starts = [int(m.addr.split("-")[0], 16) for m in maps if "theia-capture" in m.path]
    assert first in starts
    assert address() == first


def test_captures_from_many_threads_leak_nothing(x11):
    def grab(_):
        return x11.screen.grab(Rect(0, 0, 640, 480)).pixels.shape

    grab(0)
    descriptors = psutil.Process().num_fds()
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(grab, range(200))) == {(480, 640, 4)}
    assert psutil.Process().num_fds() <= descriptors


def test_an_area_off_the_screen_is_an_error_and_capture_goes_on(x11):
    with pytest.raises(DesktopError):
        x11.screen.grab(Rect(1900, 0, 100, 100))
    assert x11.screen.grab(SCREEN).pixels.shape == (1080, 1920, 4)


def test_a_covered_window_is_captured_with_its_own_content(x11, probe, cover):
    probe.set_colour("#ff0000")
    point = probe.center("canvas")
    capture = x11.screen.grab_window(window_titled(x11, probe.title))
    assert capture.area == probe.box("window")
    assert colour_at(capture, point) == "#ff0000"
    wait_until(lambda: colour_at(x11.screen.grab(SCREEN), point) == "#00ff00")
    uncovered = x11.screen.grab_window(window_titled(x11, "cover"))
    assert colour_at(uncovered, point) == "#00ff00"


def test_a_covered_window_that_cannot_repaint_is_refused(x11, probe, cover, monkeypatch):
    monkeypatch.setattr(covered, "_REPAINT_SECONDS", 0.2)
    window = window_titled(x11, probe.title)
    with probe.frozen(), pytest.raises(UnsupportedError):
        x11.screen.grab_window(window)


# These come last, since Openbox moves windows when the monitors change.
def test_monitors_are_read_afresh_with_the_primary_first(x11, run):
    assert [m.bounds for m in x11.screen.monitors()] == [SCREEN]
    run("xrandr", "--setmonitor", "left", "800/200x600/150+0+100", "screen")
    run("xrandr", "--setmonitor", "*right", "1120/300x1080/290+800+0", "none")
    try:
        assert [(m.name, m.bounds, m.primary) for m in x11.screen.monitors()] == [
            ("right", Rect(800, 0, 1120, 1080), True),
            ("left", Rect(0, 100, 800, 600), False),
        ]
    finally:
        run("xrandr", "--delmonitor", "left")
        run("xrandr", "--delmonitor", "right")


def test_capture_follows_a_change_of_resolution(display, run):
    run("xrandr", "--newmode", "small", 0, 800, 0, 0, 0, 600, 0, 0, 0)
    run("xrandr", "--addmode", "screen", "small")
    run("xrandr", "-s", "800x600")
    with closing(open_desktop(DesktopOptions(display.env))) as x11:
        (small,) = x11.screen.monitors()
        assert x11.screen.grab(small.bounds).pixels.shape == (600, 800, 4)
        run("xrandr", "-s", "1920x1080")
        wait_until(lambda: x11.screen.monitors()[0].bounds == SCREEN)
        assert x11.screen.grab(SCREEN).pixels.shape == (1080, 1920, 4)
