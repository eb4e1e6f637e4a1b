"""Captures, and the clicks that need them, on servers with other pixel formats."""

from contextlib import closing

import pytest

from tests.support.driving import colour_at, window_titled
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import DesktopError
from theia_native.geometry import Rect
from theia_native.virtual import VirtualDesktop

SCREEN = Rect(0, 0, 1281, 1024)  # At 16 bits, rows of an odd width are padded.
COLOUR = "#ff8200"  # 16 bits hold it exactly.
XVFB = "Xvfb -screen 0 1281x1024x"
VNC = "Xtigervnc -geometry 1281x1024 -rfbport -1 -rfbunixpath {runtime}/vnc"


class Server(VirtualDesktop):
    def __init__(self, command):
        super().__init__()
        self._command = command

    def _x_server(self):
        return self._command.format(runtime=self._runtime).split()


@pytest.mark.parametrize(
    "command",
    [
        f"{XVFB}16",
        pytest.param(f"{XVFB}24 -extension MIT-SHM", marks=pytest.mark.heavy),
        pytest.param(f"{XVFB}30", marks=pytest.mark.heavy),
        pytest.param(f"{VNC} -depth 24", marks=pytest.mark.heavy),
        pytest.param(f"{VNC} -depth 24 -pixelformat bgr888", marks=pytest.mark.heavy),
        pytest.param(f"{VNC} -depth 16", marks=pytest.mark.heavy),
    ],
)
def test_captures_and_clicks_work(command, start_daemon):
    with (
        Server(command) as server,
        closing(open_desktop(DesktopOptions(server.env))) as x11,
        Probe("gtk", server.env, accessible=False) as probe,
    ):
        probe.set_colour(COLOUR)
        point, window = probe.center("canvas"), window_titled(x11, probe.title)
        areas = [SCREEN, SCREEN, probe.box("canvas"), Rect(point.x, point.y, 1, 3)]
        captures = [*map(x11.screen.grab, areas), x11.screen.grab_window(window)]
        assert [colour_at(capture, point) for capture in captures] == [COLOUR] * 5
        assert all(capture.pixels.flags.c_contiguous for capture in captures)

        start_daemon(server.env, model_engine="none").act("click", target="Apply button")
        assert probe.clicked() == ["Apply"]

        with Probe("gtk", server.env, "cover") as cover:
            cover.focus("Name")
            wait_until(lambda: colour_at(x11.screen.grab(SCREEN), point) != COLOUR)
            assert colour_at(x11.screen.grab_window(window), point) == COLOUR


def test_a_screen_with_a_palette_is_refused_with_the_cause():
    with (
        Server(f"{XVFB}8") as server,
        closing(open_desktop(DesktopOptions(server.env))) as x11,
        pytest.raises(DesktopError, match="palette"),
    ):
        x11.screen.grab(SCREEN)
