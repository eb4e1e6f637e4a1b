"""The one thread that listens to the X server. It sleeps until an event comes."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Mapping
from typing import Any

import xcffib
from xcffib import xproto

from theia_native.errors import DesktopError
from theia_native.keysyms import CHECKPOINT_SECONDS
from theia_native.x11.connection import Connection, reply


class Events:
    """Has its own connection, so that replies on the main one never pass through its thread."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.connection = Connection(env)
        self.ended = threading.Event()
        self._handlers: dict[type, tuple[Callable[[Any], None], ...]] = {}
        self._thread = threading.Thread(target=self._listen, name="x11-events", daemon=True)
        self._thread.start()

    def on(self, kind: type, handler: Callable[[Any], None]) -> None:
        self._handlers[kind] = (*self._handlers.get(kind, ()), handler)

    def close(self) -> None:
        self.connection.interrupt()
        if threading.current_thread() is not self._thread:
            self._thread.join()
        self.connection.close()

    def _listen(self) -> None:
        while True:
            try:
                event = self.connection.xcb.wait_for_event()
            except xcffib.Error:
                continue  # An answer went to a window that has gone.
            except xcffib.XcffibException:
                self.ended.set()
                return
            for handler in self._handlers.get(type(event), ()):
                with contextlib.suppress(DesktopError):
                    handler(event)


class Pinger:
    """_NET_WM_PING. An application answers in order, so it has read all that came before."""

    def __init__(self, connection: Connection, events: Events) -> None:
        self._x = connection
        self._serials = itertools.count(1)
        self._waiting: dict[tuple[int, ...], threading.Event] = {}
        events.on(xproto.ClientMessageEvent, self._on_message)
        with events.connection as x:
            # GTK addresses its answer to the first of these, and Qt to the second.
            mask = [xproto.EventMask.SubstructureNotify | xproto.EventMask.StructureNotify]
            x.core.ChangeWindowAttributesChecked(x.root, xproto.CW.EventMask, mask).check()

    def ping(
        self, window: int, timeout: float, checkpoint: Callable[[], None] = lambda: None
    ) -> bool | None:
        """Whether it answered in time; None if it takes no pings or has gone."""
        with self._x as x:
            if x.atom("_NET_WM_PING") not in x.read_numbers(window, "WM_PROTOCOLS"):
                return None
            message = (x.atom("_NET_WM_PING"), next(self._serials), window)
        answered = self._waiting[message] = threading.Event()
        deadline = time.monotonic() + timeout
        try:
            with self._x as x:
                x.send_message(window, window, "WM_PROTOCOLS", *message)
            while not answered.wait(CHECKPOINT_SECONDS):
                checkpoint()
                with self._x as x:
                    if reply(x.core.GetGeometry(window)) is None:
                        return None
                if time.monotonic() > deadline:
                    return False
            return True
        finally:
            del self._waiting[message]

    def _on_message(self, event: Any) -> None:
        if answered := self._waiting.get(tuple(event.data.data32[:3])):
            answered.set()
