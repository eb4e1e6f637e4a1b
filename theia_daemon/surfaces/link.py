"""The daemon's connection to the desktop: opened late, and again whenever it is lost."""

import contextlib
import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from subprocess import Popen
from typing import TypeVar

from theia_daemon.logs import fields
from theia_daemon.surfaces.surface import Surface
from theia_native.children import find_program, launch
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.desktop import Capture, Desktop, Monitor, Window
from theia_native.errors import DesktopError, DesktopUnavailableError
from theia_native.geometry import Rect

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


class DesktopSurface(Surface):
    def __init__(
        self, connection: _Connection, monitors: Sequence[Monitor], env: Mapping[str, str]
    ) -> None:
        desktop = self.desktop = connection.desktop
        super().__init__(
            desktop.platform,
            tuple(monitors),
            desktop.missing,
            desktop.input,
            desktop.windows,
            desktop.accessibility,
            desktop.clipboard,
        )
        self._connection = connection
        self._env = env

    def grab(self, area: Rect) -> Capture:
        return self._connection.on_capture_thread(lambda: self.desktop.screen.grab(area))

    def grab_window(self, window: Window) -> Capture:
        return self._connection.on_capture_thread(lambda: self.desktop.screen.grab_window(window))

    def find_program(self, name: str) -> str:
        return find_program(name, self._env)

    def launch(self, command: Sequence[str]) -> Popen[bytes]:
        return launch(command, self._env)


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
                self.surface()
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

    def surface(self) -> DesktopSurface:
        """Reconnects if need be, or raises DesktopUnavailableError with the cause."""
        connection = self._connection
        if connection is not None and not connection.broken:
            try:
                return self._surface_of(connection)
            except DesktopUnavailableError as error:
                _log.warning("desktop_lost", extra=fields(cause=error.message))
                if connection.broken:
                    raise
        return self._surface_of(self._replace(connection))

    def rest(self) -> None:
        if connection := self._connection:
            with contextlib.suppress(DesktopError):
                connection.on_capture_thread(connection.desktop.rest)

    def close(self) -> None:
        self._closed.set()
        with self._lock:
            self._disconnect()

    def _surface_of(self, connection: _Connection) -> DesktopSurface:
        if connection.desktop.lost.is_set():
            raise DesktopUnavailableError("The desktop was lost.", "Try again.")
        monitors = connection.on_capture_thread(connection.desktop.screen.monitors)
        if not monitors:
            raise DesktopUnavailableError("The desktop has no monitor.", "Connect or wake one.")
        return DesktopSurface(connection, monitors, self.options.env)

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
