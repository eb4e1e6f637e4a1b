"""Monitors and captures."""

import contextlib
import threading
from collections.abc import Mapping
from typing import Any

import mss
import numpy as np
from mss.exception import ScreenShotError

from theia_native.desktop import Capture, Monitor, Window
from theia_native.errors import DesktopError
from theia_native.geometry import Rect
from theia_native.x11 import queries
from theia_native.x11.authority import display_environment
from theia_native.x11.connection import Connection
from theia_native.x11.covered import WindowGrabber
from theia_native.x11.shared_capture import SharedCapture

_MILLIMETRES_PER_INCH = 25.4
_CLOSE_SECONDS = 2
# When the server goes, mss fails an assertion or follows a null pointer (ValueError).
_MSS_ERRORS = (ScreenShotError, AssertionError, ValueError)


class X11Screen:
    def __init__(
        self, connection: Connection, env: Mapping[str, str], window_grabber: WindowGrabber
    ) -> None:
        self._x = connection
        self._env = env
        self._window_grabber = window_grabber
        self._names: dict[int, str] = {}
        self._lock = threading.Lock()  # Guards both ways to capture.
        self._shared = SharedCapture(connection)
        self._grabber: mss.MSS | None = None
        self._layout_queries: list[queries.Query[Any]] = [queries.get_size(connection.root)]
        if "RANDR" in connection.extensions:
            with connection as x:
                opcode = x.core.QueryExtension(len("RANDR"), "RANDR").reply().major_opcode
            self._layout_queries.append(queries.get_monitors(opcode, connection.root))

    def monitors(self) -> list[Monitor]:
        with self._x as x:
            size, *listing = x.ask_all(self._layout_queries)
            whole = Rect(0, 0, *size)
            found = (each for listed in listing for each in listed or ())
            monitors: list[Monitor] = []
            for each in sorted(found, key=lambda monitor: not monitor.primary):
                if bounds := whole.intersect(each.bounds):
                    monitors.append(Monitor(self._name(each), bounds, not monitors, _dpi(each)))
        return monitors or [Monitor("screen", whole, primary=True)]

    def grab(self, area: Rect) -> Capture:
        with self._lock:
            if (pixels := self._shared.grab(area)) is not None:
                return Capture(pixels, area)
            try:
                return self._grab(area)
            except _MSS_ERRORS:
                # Its shared buffer has the size that the screen had when it was opened.
                self._close_grabber()
            try:
                return self._grab(area)
            except _MSS_ERRORS as error:
                self._close_grabber()
                raise DesktopError(
                    f"The screen could not be captured: {error}",
                    "If the resolution has just changed, try again. The colour depth must be 24.",
                    code="capture_failed",
                ) from error

    def grab_window(self, window: Window) -> Capture:
        return self._window_grabber.grab(window)

    def close(self) -> None:
        # A capture that waits on a frozen server keeps the lock, and closes up when it ends.
        if self._lock.acquire(timeout=_CLOSE_SECONDS):
            self._close_grabber()
            with contextlib.suppress(DesktopError):  # Then the server has let go of it already.
                self._shared.release()
            self._lock.release()

    def _grab(self, area: Rect) -> Capture:
        if self._grabber is None:
            with self._x as x:
                x.sync()  # Never capture a new server that has taken this one's place.
            with display_environment(self._env):
                self._grabber = mss.MSS(display=self._x.display)
        shot = self._grabber.grab((area.x, area.y, area.right, area.bottom))
        return Capture(np.frombuffer(shot.raw, np.uint8).reshape(area.height, area.width, 4), area)

    def _close_grabber(self) -> None:
        grabber, self._grabber = self._grabber, None
        if grabber is not None:
            with contextlib.suppress(ScreenShotError):  # Raised after closing a lost connection.
                grabber.close()

    def _name(self, monitor: queries.RandrMonitor) -> str:
        if monitor.name not in self._names:
            name = self._x.core.GetAtomName(monitor.name).reply().name
            self._names[monitor.name] = name.to_string()
        return self._names[monitor.name]


def _dpi(monitor: queries.RandrMonitor) -> int:
    millimetres = monitor.width_mm
    return round(monitor.bounds.width * _MILLIMETRES_PER_INCH / millimetres) if millimetres else 96
