"""Reads an XKB keymap with libxkbcommon, which every Wayland desktop has."""

import ctypes
import functools
from ctypes import POINTER, c_char_p, c_int, c_uint32, c_void_p
from dataclasses import dataclass

from theia_native.errors import DesktopUnavailableError
from theia_native.keysyms import key_keysym

_TEXT_FORMAT = 1
_KEYCODES = range(9, 256)
_FUNCTION_KEYSYMS = range(0xFD00, 0x10000)
_FUNCTIONS = {
    "xkb_context_new": (c_void_p, [c_int]),
    "xkb_context_unref": (None, [c_void_p]),
    "xkb_keymap_new_from_string": (c_void_p, [c_void_p, c_char_p, c_int, c_int]),
    "xkb_keymap_unref": (None, [c_void_p]),
    "xkb_keymap_num_layouts": (c_uint32, [c_void_p]),
    "xkb_keymap_num_levels_for_key": (c_uint32, [c_void_p, c_uint32, c_uint32]),
    "xkb_keymap_key_get_name": (c_char_p, [c_void_p, c_uint32]),
    "xkb_keymap_key_get_syms_by_level": (
        c_int,
        [c_void_p, c_uint32, c_uint32, c_uint32, POINTER(POINTER(c_uint32))],
    ),
    "xkb_keysym_to_utf32": (c_uint32, [c_uint32]),
}


@dataclass(frozen=True)
class Place:
    keycode: int
    level: int
    keysym: int
    """As the keymap spells it: "ж" has an old keysym beside its Unicode one."""


@dataclass(frozen=True)
class Layout:
    groups: list[dict[int, Place]]
    """In each group, the first place of each `keysyms.key_keysym`."""
    unused: dict[int, str]
    """The names of the keycodes that have no symbol."""


def read_layout(text: bytes) -> Layout:
    xkb = _library()
    context = xkb.xkb_context_new(0)
    keymap = context and xkb.xkb_keymap_new_from_string(context, text, _TEXT_FORMAT, 0)
    try:
        if not keymap:
            raise DesktopUnavailableError("The keymap cannot be read.", "Install xkb-data.")
        groups = [_read_group(keymap, n) for n in range(xkb.xkb_keymap_num_layouts(keymap))]
        empty = (c for c in _KEYCODES if not xkb.xkb_keymap_num_levels_for_key(keymap, c, 0))
        names = {code: xkb.xkb_keymap_key_get_name(keymap, code) for code in empty}
        return Layout(groups, {code: name.decode() for code, name in names.items() if name})
    finally:
        xkb.xkb_keymap_unref(keymap)
        xkb.xkb_context_unref(context)


def _read_group(keymap: int, group: int) -> dict[int, Place]:
    xkb = _library()
    places: dict[int, Place] = {}
    found = POINTER(c_uint32)()
    for keycode in _KEYCODES:
        for level in range(xkb.xkb_keymap_num_levels_for_key(keymap, keycode, group)):
            if xkb.xkb_keymap_key_get_syms_by_level(keymap, keycode, group, level, found) == 1:
                keysym = found[0]
                character = 0 if keysym in _FUNCTION_KEYSYMS else xkb.xkb_keysym_to_utf32(keysym)
                name = key_keysym(chr(character)) if character else keysym
                places.setdefault(name, Place(keycode, level, keysym))
    return places


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libxkbcommon.so.0")
    except OSError as error:
        raise DesktopUnavailableError(
            "libxkbcommon is not installed.", "On Debian or Ubuntu: apt-get install libxkbcommon0"
        ) from error
    for name, (result, arguments) in _FUNCTIONS.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
