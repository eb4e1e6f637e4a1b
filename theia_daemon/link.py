"""The daemon's connection to the desktop: opened late, and again whenever it is lost."""

import contextlib
import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from theia_daemon.logs import fields
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.desktop import Capture, Desktop, Monitor, Window
from theia_native.errors import DesktopError, DesktopUnavailableError
from theia_native.geometry import Point, Rect

_CAPTURE_DEADLINE_S = 10
_FIRST_RETRY_S, _LAST_RETRY_S = 0.25, 2.0
_log = logging.getLogger(__name__)
T = TypeVar("T")


class _Connection:
    """One thread makes every Screen call, since capture handles belong to their thread."""

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self.broken = False
        self._thread = ThreadPoolExecutor(1, "capture")

    def on_capture_thread(self, call: Callable[[], T]) -> T:
        try:
            future = self._thread.submit(call)
        except RuntimeError as error:
            raise DesktopUnavailableError("The desktop was lost.", "Try again.") from error
        try:
            return future.result(_CAPTURE_DEADLINE_S)
        except TimeoutError:
            self.broken = True
            raise DesktopUnavailableError(
                f"The display did not answer within {_CAPTURE_DEADLINE_S} s.",
                "Try again: the daemon reconnects.",
            ) from None

    def close(self) -> None:
        self._thread.shutdown(wait=False)
        # A frozen display would block whoever closes it.
        closing = threading.Thread(target=self.desktop.close, name="disconnect", daemon=True)
        closing.start()
        closing.join(2)


@dataclass(frozen=True)
class View:
    """The desktop as one request sees it, with monitors read for that request."""

    desktop: Desktop
    monitors: tuple[Monitor, ...]
    _connection: _Connection

    @property
    def bounds(self) -> Rect:
        return Rect.around(monitor.bounds for monitor in self.monitors)

    def monitor_at(self, point: Point) -> Monitor | None:
        return next((m for m in self.monitors if m.bounds.contains(point)), None)

    def grab(self, area: Rect) -> Capture:
        return self._connection.on_capture_thread(lambda: self.desktop.screen.grab(area))

    def grab_window(self, window: Window) -> Capture:
        return self._connection.on_capture_thread(lambda: self.desktop.screen.grab_window(window))

    # Where the platform cannot list windows, work goes on as if there were none.
    @property
    def knows_windows(self) -> bool:
        return "windows" not in self.desktop.missing

    @property
    def has_trees(self) -> bool:
        return "accessibility" not in self.desktop.missing

    def stack(self) -> list[Window]:
        return self.desktop.windows.stack() if self.knows_windows else []

    def active_window(self) -> Window | None:
        return self.desktop.windows.active() if self.knows_windows else None

    def window_at(self, point: Point) -> Window | None:
        return self.desktop.windows.at(point) if self.knows_windows else None


class DesktopLink:
    def __init__(self, options: DesktopOptions, on_escape: Callable[[], None]) -> None:
        self.options = options
        self.revive: Callable[[], None] = lambda: None
        """Runs before each attempt to connect: a private desktop restarts itself here."""
        self._on_escape = on_escape
        self._lock = threading.Lock()
        self._connection: _Connection | None = None
        self._closed = threading.Event()

    def stay_connected(self) -> None:
        """Blocks until `close`. The stop key must work, and consent be asked, without a request."""
        pause, reported = 0.0, None
        while not self._closed.wait(pause):
            pause = min(max(2 * pause, _FIRST_RETRY_S), _LAST_RETRY_S)
            try:
                self.view()
            except DesktopError as error:
                if error.message != reported:
                    cause = fields(cause=error.message, remedy=error.remedy)
                    _log.warning("no_desktop", extra=cause)
                reported = error.message
            except Exception:  # noqa: BLE001 - the stop key depends on this thread
                _log.exception("connecting_failed")
            if connection := self._connection:
                connection.desktop.lost.wait()
                pause, reported = _FIRST_RETRY_S, None

    def view(self) -> View:
        """Reconnects if need be, or raises DesktopUnavailableError with the cause."""
        connection = self._connection
        if connection is not None and not connection.broken:
            try:
                return self._view_of(connection)
            except DesktopUnavailableError as error:
                _log.warning("desktop_lost", extra=fields(cause=error.message))
                if connection.broken:
                    raise
        return self._view_of(self._replace(connection))

    def rest(self) -> None:
        if connection := self._connection:
            with contextlib.suppress(DesktopError):
                connection.on_capture_thread(connection.desktop.rest)

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._disconnect()

    def _view_of(self, connection: _Connection) -> View:
        if connection.desktop.lost.is_set():
            raise DesktopUnavailableError("The desktop was lost.", "Try again.")
        monitors = connection.on_capture_thread(connection.desktop.screen.monitors)
        if not monitors:
            raise DesktopUnavailableError("The desktop has no monitor.", "Connect or wake one.")
        return View(connection.desktop, tuple(monitors), connection)

    def _replace(self, failed: _Connection | None) -> _Connection:
        with self._lock:
            if self._closed.is_set():  # Or a private desktop could outlive its daemon's end.
                raise DesktopUnavailableError("The daemon is exiting.", "Start it again.")
            if self._connection is None or self._connection is failed:
                self._disconnect()
                self.revive()
                self._connection = _Connection(self._open())
            return self._connection

    def _open(self) -> Desktop:
        desktop = open_desktop(self.options)
        if "stop_key" not in desktop.missing:
            try:
                desktop.stop_key.watch(self._on_escape)
            except DesktopError:
                desktop.close()
                raise
        _log.info("desktop_connected", extra=fields(platform=desktop.platform))
        return desktop

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            connection.close()
