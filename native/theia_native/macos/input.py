"""Pointer and keyboard input as Quartz events."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import Quartz

from theia_native.desktop import Button, Window
from theia_native.errors import InputRefusedError
from theia_native.geometry import Point
from theia_native.keystrokes import HeldKeys, is_shortcut, no_such_key, type_paced
from theia_native.macos import keycodes
from theia_native.macos.permissions import ACCESSIBILITY, Permissions, session_obstacle

Stroke = int | str
"""A key code, or a character that no key of the layout types."""

# The button's number, then its events: up, down, dragged.
_BUTTONS = {
    "left": (
        Quartz.kCGMouseButtonLeft,
        (Quartz.kCGEventLeftMouseUp, Quartz.kCGEventLeftMouseDown),
        Quartz.kCGEventLeftMouseDragged,
    ),
    "right": (
        Quartz.kCGMouseButtonRight,
        (Quartz.kCGEventRightMouseUp, Quartz.kCGEventRightMouseDown),
        Quartz.kCGEventRightMouseDragged,
    ),
    "middle": (
        Quartz.kCGMouseButtonCenter,
        (Quartz.kCGEventOtherMouseUp, Quartz.kCGEventOtherMouseDown),
        Quartz.kCGEventOtherMouseDragged,
    ),
}
_ARRIVAL_S = 0.25
_LINES_PER_NOTCH = 3


class QuartzInput:
    def __init__(self, permissions: Permissions, signature: int) -> None:
        """`signature` goes with each event, so that the stop key can tell ours from a person's."""
        self._permissions, self._signature = permissions, signature
        self._source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStateHIDSystemState)
        # By default each of our events mutes the person's keyboard and mouse for 250 ms.
        Quartz.CGEventSourceSetLocalEventsSuppressionInterval(self._source, 0.0)
        self._held = HeldKeys(self._strokes_for)
        self._codes_down: set[int] = set()
        self._buttons_down: list[Button] = []

    def ensure_ready(self, window: Window | None) -> None:
        if obstacle := session_obstacle():
            raise InputRefusedError(*obstacle)
        self._permissions.require(ACCESSIBILITY, InputRefusedError)

    def position(self) -> Point:
        location = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return Point(round(location.x), round(location.y))

    def move(self, point: Point) -> None:
        # With a button down, applications follow only "dragged" events.
        number, _, dragged = _BUTTONS[self._buttons_down[0] if self._buttons_down else "left"]
        kind = dragged if self._buttons_down else Quartz.kCGEventMouseMoved
        self._post(Quartz.CGEventCreateMouseEvent(self._source, kind, (point.x, point.y), number))
        # Posting returns early, and a click goes wherever the pointer then is.
        deadline = time.monotonic() + _ARRIVAL_S
        while self.position() != point:
            if time.monotonic() > deadline:
                raise InputRefusedError(
                    "The pointer did not arrive where it was sent.",
                    "Leave the mouse alone, and run `theia doctor` to check the permissions.",
                )
            time.sleep(0.001)

    def button(self, button: Button, down: bool, click_count: int = 1) -> None:
        number, kinds, _ = _BUTTONS[button]
        point = self.position()
        event = Quartz.CGEventCreateMouseEvent(
            self._source, kinds[down], (point.x, point.y), number
        )
        # Timing does not make a double click here: only this count does.
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, click_count)
        self._post(event)
        self._buttons_down = [held for held in self._buttons_down if held != button]
        if down:
            self._buttons_down.append(button)

    def scroll(self, up: int, right: int) -> None:
        # The second wheel counts leftwards.
        for notches, (vertical, horizontal) in ((up, (1, 0)), (-right, (0, 1))):
            lines = _LINES_PER_NOTCH if notches > 0 else -_LINES_PER_NOTCH
            for _ in range(abs(notches)):
                event = Quartz.CGEventCreateScrollWheelEvent2(
                    self._source,
                    Quartz.kCGScrollEventUnitLine,
                    2,
                    lines * vertical,
                    lines * horizontal,
                    0,
                )
                self._post(event)

    def check_keys(self, keys: Sequence[str]) -> None:
        for key in keys:
            if isinstance(self._strokes_for(key)[0], str) and is_shortcut(keys):
                raise no_such_key(key)

    def key(self, key: str, down: bool) -> None:
        with self._held.change(key, down) as strokes:
            for stroke in strokes:
                self._post_stroke(stroke, down)

    def type_text(self, text: str, interval: float, checkpoint: Callable[[int], None]) -> None:
        type_paced(text, interval, checkpoint, self._type_key)

    def _type_key(self, key: str) -> None:
        """Without flags, so that a held Command does not turn text into shortcuts."""
        for down in (True, False):
            self._post(self._key_event(keycodes.NAMED_CODES.get(key, key), down), flags=0)

    def _post_stroke(self, stroke: Stroke, down: bool) -> None:
        flags = 0
        if isinstance(stroke, int):
            (self._codes_down.add if down else self._codes_down.discard)(stroke)
            flags = keycodes.key_flags(stroke)
        self._post(self._key_event(stroke, down), flags | keycodes.modifier_flags(self._codes_down))

    def _key_event(self, stroke: Stroke, down: bool) -> Any:
        if isinstance(stroke, int):
            return Quartz.CGEventCreateKeyboardEvent(self._source, stroke, down)
        code = keycodes.NAMED_CODES["space"] if stroke == " " else 0
        event = Quartz.CGEventCreateKeyboardEvent(self._source, code, down)
        Quartz.CGEventKeyboardSetUnicodeString(event, len(stroke.encode("utf-16-le")) // 2, stroke)
        return event

    def _post(self, event: Any, flags: int | None = None) -> None:
        """Flags are always set: inherited ones lag behind the events that we have just posted."""
        held = keycodes.modifier_flags(self._codes_down)
        Quartz.CGEventSetFlags(event, held if flags is None else flags)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGEventSourceUserData, self._signature)
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)

    def _strokes_for(self, key: str) -> list[Stroke]:
        if key in keycodes.NAMED_CODES:
            return [keycodes.NAMED_CODES[key]]
        if len(key) > 1:
            raise no_such_key(key)
        codes = keycodes.character_codes(key, _live_layout(0), _live_layout(keycodes.SHIFT))
        return [*codes] if codes else [key]


def is_down(button: Button) -> bool:
    state = Quartz.kCGEventSourceStateCombinedSessionState
    return bool(Quartz.CGEventSourceButtonState(state, _BUTTONS[button][0]))


def _live_layout(flags: int) -> dict[str, int]:
    """What each key types, read from unposted events: the input source API is main-thread only."""
    source = Quartz.CGEventSourceCreate(Quartz.kCGEventSourceStatePrivate)
    layout: dict[str, int] = {}
    for code in keycodes.CHARACTER_CODES:
        event = Quartz.CGEventCreateKeyboardEvent(source, code, True)
        Quartz.CGEventSetFlags(event, flags)
        length, typed = Quartz.CGEventKeyboardGetUnicodeString(event, 8, None, None)
        if length == 1:
            layout.setdefault(str(typed[:1]), code)
    return layout
