"""Keys and characters as keysyms, the vocabulary that X11 and Wayland share."""

import time
import unicodedata
from collections.abc import Callable

from theia_native.errors import UntypableError

_UNICODE_OFFSET = 0x1000000
CHECKPOINT_SECONDS = 0.015

NAMED_KEYSYMS = {
    "shift": 0xFFE1, "shiftright": 0xFFE2, "ctrl": 0xFFE3, "ctrlright": 0xFFE4,
    "alt": 0xFFE9, "altright": 0xFFEA, "win": 0xFFEB, "winright": 0xFFEC,
    "enter": 0xFF0D, "tab": 0xFF09, "space": 0x20, "backspace": 0xFF08, "delete": 0xFFFF,
    "escape": 0xFF1B, "insert": 0xFF63, "home": 0xFF50, "end": 0xFF57,
    "pageup": 0xFF55, "pagedown": 0xFF56, "left": 0xFF51, "up": 0xFF52, "right": 0xFF53,
    "down": 0xFF54, "capslock": 0xFFE5, "numlock": 0xFF7F, "scrolllock": 0xFF14,
    "printscreen": 0xFF61, "pause": 0xFF13, "menu": 0xFF67, "help": 0xFF6A, "clear": 0xFF0B,
    "select": 0xFF60, "execute": 0xFF62, "modechange": 0xFF7E,
    "multiply": 0xFFAA, "add": 0xFFAB, "separator": 0xFFAC, "subtract": 0xFFAD,
    "decimal": 0xFFAE, "divide": 0xFFAF,
    "kanji": 0xFF21, "nonconvert": 0xFF22, "convert": 0xFF23, "kana": 0xFF27,
    "hangul": 0xFF31, "hanja": 0xFF34, "junja": 0xFF38,
    "volumedown": 0x1008FF11, "volumemute": 0x1008FF12, "volumeup": 0x1008FF13,
    "playpause": 0x1008FF14, "stop": 0x1008FF15, "prevtrack": 0x1008FF16, "nexttrack": 0x1008FF17,
    "browserhome": 0x1008FF18, "launchmail": 0x1008FF19, "browsersearch": 0x1008FF1B,
    "launchapp2": 0x1008FF1D, "browserback": 0x1008FF26, "browserforward": 0x1008FF27,
    "browserstop": 0x1008FF28, "browserrefresh": 0x1008FF29, "sleep": 0x1008FF2F,
    "browserfavorites": 0x1008FF30, "launchmediaselect": 0x1008FF32, "launchapp1": 0x1008FF33,
    **{f"f{n}": 0xFFBD + n for n in range(1, 25)},
    **{f"num{n}": 0xFFB0 + n for n in range(10)},
}  # fmt: skip
ALT_GR = 0xFE03
_CONTROLS = {"\n": "enter", "\r": "enter", "\t": "tab"}


def key_keysym(key: str) -> int:
    """`key` is from `keys.canonical_key`."""
    if len(key) == 1:
        return ord(key) if ord(key) <= 0xFF else _UNICODE_OFFSET + ord(key)
    if key not in NAMED_KEYSYMS:
        raise UntypableError(f"Linux has no {key!r} key.", "Use another key.")
    return NAMED_KEYSYMS[key]


def text_keysyms(text: str) -> list[tuple[int, int]]:
    """The index and keysym of each keystroke that types `text`. CR LF is one Enter."""
    strokes = []
    for index, character in enumerate(text):
        if character not in _CONTROLS and unicodedata.category(character) in ("Cc", "Cs"):
            raise UntypableError(
                f"Character {index + 1} is a control character or half a surrogate pair.",
                "Remove it, or press the key that it stands for.",
            )
        if not text.startswith("\r\n", index):
            strokes.append((index, key_keysym(_CONTROLS.get(character, character))))
    return strokes


def pause(seconds: float, checkpoint: Callable[[], None]) -> None:
    """Sleep, calling `checkpoint` often enough for a stop to feel immediate."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        checkpoint()
        time.sleep(min(left, CHECKPOINT_SECONDS))
