"""Waits for the window manager, which passes on no click while it works through its queue."""

import time
from collections.abc import Callable

from xcffib import xproto

from theia_native.keysyms import pause
from theia_native.x11.connection import Connection
from theia_native.x11.windows import X11Windows

_QUESTION, _ANSWER = "_NET_REQUEST_FRAME_EXTENTS", "_NET_FRAME_EXTENTS"
_PATIENCE_SECONDS = 2.0
_POLL_SECONDS = 0.0005


class ManagerQueue:
    """A window manager takes no pings, but answers in order what frame a window would get."""

    def __init__(self, connection: Connection, windows: X11Windows) -> None:
        self._x = connection
        self._windows = windows
        with connection as x:
            self._window = x.xcb.generate_id()  # It is never shown.
            kind = xproto.WindowClass.InputOutput
            x.core.CreateWindowChecked(
                0, self._window, x.root, 0, 0, 1, 1, 0, kind, 0, 0, []
            ).check()

    def await_empty(self, checkpoint: Callable[[], None] = lambda: None) -> None:
        with self._x as x:
            understands = x.atom(_QUESTION) in x.read_numbers(x.root, "_NET_SUPPORTED")
            if not understands or self._windows.manager_name() is None:
                return
            x.core.DeleteProperty(self._window, x.atom(_ANSWER))
            x.send_message(x.root, self._window, _QUESTION)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._has_answered() and time.monotonic() < deadline:
            pause(_POLL_SECONDS, checkpoint)

    def _has_answered(self) -> bool:
        with self._x as x:
            return bool(x.read_numbers(self._window, _ANSWER))
