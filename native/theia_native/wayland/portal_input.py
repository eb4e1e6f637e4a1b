"""Input through the RemoteDesktop portal, which silently drops what the layout lacks."""

import contextlib
import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dbus_fast import unpack_variants

from theia_native.desktop import Button, Window
from theia_native.errors import InputRefusedError, UntypableError
from theia_native.geometry import Point
from theia_native.keys import ACTIVATING, MODIFIERS, canonical_key
from theia_native.keystrokes import type_paced
from theia_native.keysyms import key_keysym, text_keysyms
from theia_native.wayland.layout import Layout, Place, read_layout
from theia_native.wayland.portal_bus import PortalError
from theia_native.wayland.portal_screen import PortalScreen
from theia_native.wayland.portal_session import PortalSession
from theia_native.wayland.protocols import BUTTONS, HORIZONTAL, KEY_SECONDS, VERTICAL
from theia_native.wayland.wire import Connection, Proxy

_HAS_KEYBOARD = 2
_ALT_GR_LEVEL = 2  # GNOME reaches no level beyond it.
_STATE_KEYS = MODIFIERS | {"capslock", "numlock"}
_KEYPAD_KEYSYMS = range(0xFF80, 0xFFBE)
_SETTLE_STEPS, _SETTLE_STEP_SECONDS = 8, 0.006
_MAX_SETTLE_SECONDS = 0.3  # A key is down meanwhile, and would begin to repeat at 0.5 s.


class _Key(NamedTuple):
    keysym: int
    changes_modifiers: bool
    """It is one, or the desktop holds Shift or AltGr for it."""


class PortalInput:
    def __init__(self, session: PortalSession, screen: PortalScreen, connection: Connection):
        self._session = session
        self._screen = screen
        self._connection = connection
        self._seat = connection.bind("wl_seat")
        self._keyboard: Proxy | None = None
        self._keymap_text = b""
        self._layout: tuple[bytes, Layout] | None = None
        self._held: dict[str, _Key] = {}
        self._press_under_way = False

    def ensure_ready(self, window: Window | None) -> None:
        self._session.for_control()

    def position(self) -> None:
        return None

    def move(self, point: Point) -> None:
        for node, output in self._screen.shared(self._session.for_control()).items():
            if output.bounds.contains(point):
                x, y = point.x - output.bounds.x, point.y - output.bounds.y
                self._session.notify("PointerMotionAbsolute", "udd", (node, float(x), float(y)))
                return
        raise InputRefusedError("That point is on no shared monitor.", "Share that monitor too.")

    def button(self, button: Button, down: bool, click_count: int = 1) -> None:
        self._session.notify("PointerButton", "iu", (BUTTONS[button], int(down)))

    def scroll(self, up: int, right: int) -> None:
        for axis, notches in ((VERTICAL, -up), (HORIZONTAL, right)):
            if notches:
                self._session.notify("PointerAxisDiscrete", "ui", (axis, notches))

    def check_keys(self, keys: Sequence[str]) -> None:
        self._resolve(keys)

    def key(self, key: str, down: bool) -> None:
        if down and key not in self._held:
            resolved = self._resolve([key])[key]
            self._send(resolved, True)
            self._held[key] = resolved
            if key in ACTIVATING:  # Clients repeat keys by themselves, until the release.
                self.key(key, False)
        elif not down and key in self._held:
            resolved = self._held.pop(key)
            if self._session.granted():  # The end of a session releases its keys.
                self._send(resolved, False)

    def type_text(self, text: str, interval: float, checkpoint: Callable[[int], None]) -> None:
        text_keysyms(text)
        resolved = self._resolve([canonical_key(c) or c for c in set(text)])
        if self._held.keys() & MODIFIERS or (_caps_lock_lit() and text.lower() != text.upper()):
            raise UntypableError(
                "Caps Lock or a held modifier would change the text.", "Release it first."
            )

        def tap(key: str) -> None:
            self._send(resolved[canonical_key(key) or key], True, False)

        type_paced(text, max(interval, KEY_SECONDS), checkpoint, tap)

    def _send(self, key: _Key, *downs: bool) -> None:
        for down in downs:
            if key.changes_modifiers and self._press_under_way:
                self._settle()
            self._session.notify("KeyboardKeysym", "iu", (key.keysym, int(down)))
            self._press_under_way |= down

    def _settle(self) -> None:
        """GNOME passes keys through IBus and back, while a change of modifiers overtakes them.

        Nothing reports a key's arrival. Each round trip lets a busy Shell take its next step.
        """
        deadline = time.monotonic() + _MAX_SETTLE_SECONDS
        for _ in range(_SETTLE_STEPS):
            if time.monotonic() < deadline:
                time.sleep(_SETTLE_STEP_SECONDS)
                self._connection.roundtrip()
        self._press_under_way = False

    def _resolve(self, keys: Sequence[str]) -> dict[str, _Key]:
        """Only a focused window learns which layout is active, so a key must be in them all."""
        self._session.for_control()
        groups = self._read_layout().groups[: self._layouts_in_use()]
        resolved = {}
        for key in keys:
            places = [group.get(key_keysym(key)) for group in groups]
            reachable = {place.keysym if place and _is_reachable(place) else 0 for place in places}
            if len(reachable) != 1 or 0 in reachable:
                raise UntypableError(
                    "The portal can send only what is on every keyboard layout in use,"
                    " and a character or key here is not.",
                    "Make a layout that has it the only input source.",
                )
            shifted = any(place and place.level for place in places)
            resolved[key] = _Key(reachable.pop(), shifted or key in _STATE_KEYS)
        return resolved

    def _read_layout(self) -> Layout:
        if self._keyboard is None:
            self._connection.wait_for(
                lambda: self._seat.last.get("capabilities", [0])[0] & _HAS_KEYBOARD
            )
            self._keyboard = self._seat.create(
                "get_keyboard", "wl_keyboard", listener=self._on_keymap
            )
        self._connection.roundtrip()
        text = self._keymap_text
        if self._layout is None or self._layout[0] != text:
            self._layout = (text, read_layout(text))
        return self._layout[1]

    def _on_keymap(self, _: str, arguments: list[Any]) -> None:
        _, fd, size = arguments
        self._keymap_text = os.pread(fd, size, 0)
        os.close(fd)

    def _layouts_in_use(self) -> int | None:
        """GNOME adds the locale's layout after the person's own. None elsewhere."""
        bus = self._session.bus
        try:
            call = bus.call("Settings.Read", "ss", "org.gnome.desktop.input-sources", "sources")
            return max(1, len(unpack_variants(bus.run(call).body[0])))
        except PortalError:
            return None


def _is_reachable(place: Place) -> bool:
    """The keypad's second level depends on Num Lock."""
    return place.level <= (0 if place.keysym in _KEYPAD_KEYSYMS else _ALT_GR_LEVEL)


def _caps_lock_lit() -> bool:
    """The keyboard's light is the only sign that a client without the focus gets."""
    with contextlib.suppress(OSError):
        lights = Path("/sys/class/leds").glob("*::capslock/brightness")
        return any(int(light.read_bytes()) for light in lights)
    return False
