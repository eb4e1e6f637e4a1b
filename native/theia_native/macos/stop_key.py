"""Watches for Escape with a listen-only event tap."""

import os
import threading
from collections.abc import Callable
from typing import Any

import CoreFoundation
import Quartz

from theia_native.errors import UnsupportedError
from theia_native.escape_relay import EscapeRelay
from theia_native.macos.keycodes import NAMED_CODES
from theia_native.macos.permissions import INPUT_MONITORING, Permissions

_TAP_DISABLED = (Quartz.kCGEventTapDisabledByTimeout, Quartz.kCGEventTapDisabledByUserInput)


class EventTap:
    def __init__(self, permissions: Permissions, signature: int | None) -> None:
        """Ignores events with that signature; with None, all that this process posts."""
        self._permissions, self._signature = permissions, signature
        self._relay = EscapeRelay()
        self._tap: Any = None

    def watch(self, on_escape: Callable[[], None]) -> None:
        if self._tap is None:
            self._tap = Quartz.CGEventTapCreate(
                Quartz.kCGSessionEventTap,
                Quartz.kCGHeadInsertEventTap,
                Quartz.kCGEventTapOptionListenOnly,
                1 << Quartz.kCGEventKeyDown,
                self._on_event,
                None,
            )
            if self._tap is None:
                raise UnsupportedError(*self._permissions.explain(INPUT_MONITORING))
            source = CoreFoundation.CFMachPortCreateRunLoopSource(None, self._tap, 0)
            threading.Thread(target=_serve, args=(source,), name="stop-key", daemon=True).start()
        self._relay.listen(on_escape)

    def close(self) -> None:
        tap, self._tap = self._tap, None
        if tap is not None:
            CoreFoundation.CFMachPortInvalidate(tap)  # Its run loop ends with its only source.
        self._relay.close()

    def _on_event(self, _proxy: Any, kind: int, event: Any, _context: None) -> Any:
        if kind in _TAP_DISABLED:
            if self._tap is not None:
                Quartz.CGEventTapEnable(self._tap, True)
        elif self._is_anothers_escape(event):
            self._relay.report()
        return event

    def _is_anothers_escape(self, event: Any) -> bool:
        def field(name: int) -> int:
            return int(Quartz.CGEventGetIntegerValueField(event, name))

        if field(Quartz.kCGKeyboardEventKeycode) != NAMED_CODES["escape"]:
            return False
        if field(Quartz.kCGKeyboardEventAutorepeat):
            return False
        if self._signature is None:
            return field(Quartz.kCGEventSourceUnixProcessID) != os.getpid()
        return field(Quartz.kCGEventSourceUserData) != self._signature


def _serve(source: Any) -> None:
    loop = CoreFoundation.CFRunLoopGetCurrent()
    CoreFoundation.CFRunLoopAddSource(loop, source, CoreFoundation.kCFRunLoopDefaultMode)
    CoreFoundation.CFRunLoopRun()
