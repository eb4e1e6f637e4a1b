"""What to hand to SendInput for a key, a character or a point. No system calls."""

import struct
from typing import NamedTuple

EXTENDED, KEY_UP, UNICODE = 0x1, 0x2, 0x4

_PLAIN_KEYS = {
    "backspace": 0x08, "tab": 0x09, "clear": 0x0C, "enter": 0x0D, "pause": 0x13, "capslock": 0x14,
    "kana": 0x15, "hangul": 0x15, "junja": 0x17, "final": 0x18, "hanja": 0x19, "kanji": 0x19,
    "escape": 0x1B, "convert": 0x1C, "nonconvert": 0x1D, "accept": 0x1E, "modechange": 0x1F,
    "space": 0x20, "select": 0x29, "execute": 0x2B, "help": 0x2F, "multiply": 0x6A, "add": 0x6B,
    "separator": 0x6C, "subtract": 0x6D, "decimal": 0x6E, "scrolllock": 0x91, "shift": 0xA0,
    "shiftright": 0xA1, "ctrl": 0xA2, "alt": 0xA4,
    **{f"num{n}": 0x60 + n for n in range(10)},
    **{f"f{n}": 0x6F + n for n in range(1, 25)},
}  # fmt: skip

# Without the extended flag the arrows are the keypad's, and Shift+arrow selects nothing.
_EXTENDED_KEYS = {
    "pageup": 0x21, "pagedown": 0x22, "end": 0x23, "home": 0x24, "left": 0x25, "up": 0x26,
    "right": 0x27, "down": 0x28, "printscreen": 0x2C, "insert": 0x2D, "delete": 0x2E, "win": 0x5B,
    "winright": 0x5C, "menu": 0x5D, "sleep": 0x5F, "divide": 0x6F, "numlock": 0x90,
    "ctrlright": 0xA3, "altright": 0xA5, "browserback": 0xA6, "browserforward": 0xA7,
    "browserrefresh": 0xA8, "browserstop": 0xA9, "browsersearch": 0xAA, "browserfavorites": 0xAB,
    "browserhome": 0xAC, "volumemute": 0xAD, "volumedown": 0xAE, "volumeup": 0xAF,
    "nexttrack": 0xB0, "prevtrack": 0xB1, "stop": 0xB2, "playpause": 0xB3, "launchmail": 0xB4,
    "launchmediaselect": 0xB5, "launchapp1": 0xB6, "launchapp2": 0xB7,
}  # fmt: skip

_SHIFT_STATE_BITS = {"shift": 0x1, "ctrl": 0x2, "alt": 0x4}


class Stroke(NamedTuple):
    """One key: a virtual key, or with the UNICODE flag a UTF-16 unit."""

    code: int
    flags: int = 0


NAMED_STROKES = {
    **{name: Stroke(code) for name, code in _PLAIN_KEYS.items()},
    **{name: Stroke(code, EXTENDED) for name, code in _EXTENDED_KEYS.items()},
}


def layout_strokes(character: str, scanned: int) -> list[Stroke] | None:
    """The modifiers, then the key, for VkKeyScanEx's answer; None if the layout lacks it."""
    state = scanned >> 8
    if scanned >= 0 and state <= sum(_SHIFT_STATE_BITS.values()):
        held = [NAMED_STROKES[name] for name, bit in _SHIFT_STATE_BITS.items() if state & bit]
        return [*held, Stroke(scanned & 0xFF)]
    if character.isascii() and character.isalnum():
        # Cyrillic and Greek layouts keep the Latin virtual keys, which shortcuts are bound to.
        held = [NAMED_STROKES["shift"]] if character.isupper() else []
        return [*held, Stroke(ord(character.upper()))]
    return None


def unicode_strokes(character: str) -> list[Stroke]:
    """Two for a surrogate pair. They pass by the layout, Caps Lock and the input method."""
    units = struct.iter_unpack("<H", character.encode("utf-16-le"))
    return [Stroke(unit, UNICODE) for (unit,) in units]


def absolute_coordinate(pixel: int, origin: int, length: int) -> int:
    """On SendInput's scale of 0 to 65535: the pixel's middle, so that rounding cannot move it."""
    return min(max((2 * (pixel - origin) + 1) * 32768 // length, 0), 65535)
