"""Hears Escape through XInput 2 raw events, which no grab hides and which swallow nothing."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from xcffib import xinput, xproto

from theia_native.errors import UnsupportedError
from theia_native.keysyms import NAMED_KEYSYMS
from theia_native.x11.events import Events
from theia_native.x11.keymap import XTEST_KEYBOARD

NO_XINPUT = "This X server has no XInput 2 extension, so the keyboard cannot be watched."
# A press of ours that never comes back must not hide one of the person's for long.
_ECHO_SECONDS = 5.0


class X11StopKey:
    def __init__(self, events: Events) -> None:
        self._events = events
        self._x = events.connection
        self._on_escape: Callable[[], None] | None = None
        self._own_presses: deque[float] = deque()
        self._escape_keys: set[int] | None = None
        self._down: set[tuple[int, int]] = set()
        self.available = "XInputExtension" in self._x.extensions

    def watch(self, on_escape: Callable[[], None]) -> None:
        if not self.available:
            raise UnsupportedError(NO_XINPUT, "Use `theia stop`.")
        if self._on_escape is None:
            self._events.on(xinput.RawKeyPressEvent, self._on_press)
            self._events.on(xinput.RawKeyReleaseEvent, self._on_release)
            self._events.on(xproto.MappingNotifyEvent, self._on_new_layout)
        self._on_escape = on_escape
        kinds = xinput.XIEventMask.RawKeyPress | xinput.XIEventMask.RawKeyRelease
        mask = xinput.EventMask.synthetic(xinput.Device.AllMaster, 1, [kinds])
        with self._x as x:
            x.xinput.XIQueryVersion(2, 2).reply()
            x.xinput.XISelectEventsChecked(x.root, 1, [mask]).check()

    def expect_own_escape(self) -> None:
        """All XTest clients share one device, so our own presses can only be counted."""
        if self._on_escape is not None:
            self._own_presses.append(time.monotonic())

    def _on_press(self, event: Any) -> None:
        if event.detail not in self._escapes():
            return
        repeated = (event.sourceid, event.detail) in self._down
        self._down.add((event.sourceid, event.detail))
        own = event.sourceid == XTEST_KEYBOARD and self._take_own_press()
        if self._on_escape is not None and not own and not repeated:
            self._on_escape()

    def _on_release(self, event: Any) -> None:
        self._down.discard((event.sourceid, event.detail))

    def _on_new_layout(self, _: Any) -> None:
        self._escape_keys = None

    def _take_own_press(self) -> bool:
        while self._own_presses:
            if time.monotonic() - self._own_presses.popleft() < _ECHO_SECONDS:
                return True
        return False

    def _escapes(self) -> set[int]:
        """There may be several: many people make Caps Lock a second Escape."""
        if self._escape_keys is None:
            with self._x as x:
                first, last = x.xcb.setup.min_keycode, x.xcb.setup.max_keycode
                layout = x.core.GetKeyboardMapping(first, last - first + 1).reply()
            plain = enumerate(layout.keysyms[:: layout.keysyms_per_keycode], first)
            self._escape_keys = {code for code, sym in plain if sym == NAMED_KEYSYMS["escape"]}
        return self._escape_keys
