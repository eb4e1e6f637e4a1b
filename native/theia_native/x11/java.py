"""Java's AWT keeps only 16 bits of a keysym's character, so U+1F600 would arrive as U+F600."""

import struct

from theia_native.keysyms import key_keysym
from theia_native.x11 import queries
from theia_native.x11.connection import Connection

_WIDE = range(key_keysym("\U00010000"), key_keysym("\U0010ffff") + 1)
_FOCUS_PROXY = "Focus-Proxy-Window\0FocusProxy"


def would_be_cut(connection: Connection, keysyms: set[int]) -> set[int]:
    """Those that the focused application would get wrong. AWT focuses a child of its own class."""
    if wide := {keysym for keysym in keysyms if keysym in _WIDE}:
        with connection as x:
            found = x.read_property(x.ask(queries.FOCUS), "WM_CLASS")
        if found and found.text == _FOCUS_PROXY:
            return wide
    return set()


def halves(keysym: int) -> tuple[int, ...]:
    """A keysym for each of its UTF-16 surrogates, which is how Java holds the character."""
    character = chr(keysym - _WIDE.start + 0x10000)
    return tuple(key_keysym(chr(n)) for n in struct.unpack("<2H", character.encode("utf-16-le")))
