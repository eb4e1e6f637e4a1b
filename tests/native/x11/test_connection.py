"""Opening the desktop, losing it and opening it again."""

import threading
from contextlib import closing

import psutil
import pytest

from tests.support.driving import click, type_text, window_titled
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import DesktopUnavailableError
from theia_native.geometry import Point, Rect

AREA = Rect(0, 0, 10, 10)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"DISPLAY": ""}, "DISPLAY"),
        ({"DISPLAY": "nonsense"}, "nonsense"),
        ({"XAUTHORITY": "/nonexistent"}, "refused"),
    ],
)
def test_an_unusable_display_is_named(display, change, cause):
    with pytest.raises(DesktopUnavailableError, match=cause):
        open_desktop(DesktopOptions({**display.env, **change}))


def test_closing_leaves_no_descriptor_or_thread(display):
    def use():
        with closing(open_desktop(DesktopOptions(display.env))) as x11:
            x11.screen.grab(AREA)
            x11.stop_key.watch(lambda: None)
        x11.close()
        with pytest.raises(DesktopUnavailableError):
            x11.screen.grab(AREA)
        return psutil.Process().num_fds(), threading.active_count()

    descriptors, threads = use()
    later_descriptors, later_threads = [use() for _ in range(5)][-1]
    assert later_descriptors <= descriptors
    assert later_threads <= threads


def test_every_part_reports_a_lost_server_and_a_new_desktop_works(display):
    with closing(open_desktop(DesktopOptions(display.env))) as old:
        old.screen.grab(AREA)
        display.restart()
        for call in (
            lambda: old.screen.grab(AREA),
            lambda: old.input.move(Point(1, 1)),
            lambda: type_text(old, "a"),
            lambda: old.stop_key.watch(print),
            old.screen.monitors,
            old.windows.stack,
            old.clipboard.read,
        ):
            with pytest.raises(DesktopUnavailableError):
                call()
    with closing(open_desktop(DesktopOptions(display.env))) as new:
        assert new.screen.grab(AREA).pixels.any()


def test_windows_work_without_a_window_manager(display):
    with (
        closing(open_desktop(DesktopOptions(display.env))) as x11,
        Probe("gtk", display.env) as probe,
    ):
        (manager,) = (
            child
            for child in psutil.Process().children()
            if child.name() == "openbox" and child.environ()["DISPLAY"] == display.env["DISPLAY"]
        )
        manager.terminate()
        wait_until(lambda: x11.checks()[0].status == "skip")
        x11.windows.focus(window_titled(x11, probe.title))
        assert x11.windows.active().pid == probe.pid
        click(x11, probe.center("Name"))
        type_text(x11, "né")
        probe.wait_for_text("Name", "né")
        assert x11.windows.at(probe.center("Name")).pid == probe.pid
