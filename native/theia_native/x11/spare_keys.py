"""Lends unused keycodes to the keysyms that the layout lacks."""

import io
import struct
from collections.abc import Collection, Iterable, Mapping

from xcffib import xkb

from theia_native.x11.connection import Connection
from theia_native.x11.keymap import XTEST_KEYBOARD, Keymap
from theia_native.x11.ledger import Ledger

_CORE_KEYBOARD = 3
_SET_MAP_OPCODE = 9
_MAP_REPLY = struct.Struct("=10xBB28x")  # Lowest and highest keycode.
_SET_MAP = struct.Struct("=4xHH2xBB2xBBH18x")  # Device, part, keycodes, range, number of keysyms.
_KEY = struct.Struct("=4xBBH")  # Groups, levels, number of keysyms. Type 0 has one level.


class SpareKeys:
    """An application looks a key up when it reads it, not when it was sent.

    So the caller must know that it has read a lent key before lending it again or giving it back.
    """

    def __init__(self, connection: Connection, ledger: Ledger) -> None:
        self._x = connection
        self._ledger = ledger
        self.lent: dict[int, int] = {}
        """Keysym to keycode."""
        self._free: list[int] = []

    @property
    def capacity(self) -> int:
        return len(self.lent) + len(self._free)

    def refresh(self, keymap: Keymap) -> None:
        """A change of layout ends every loan."""
        self.lent = {sym: code for sym, code in self.lent.items() if keymap.plain.get(code) == sym}
        self._free = [code for code, sym in keymap.plain.items() if not sym]

    def fit(self, keysyms: Collection[int]) -> bool:
        """Whether they can all be lent a key without ending a loan."""
        return sum(sym not in self.lent for sym in keysyms) <= len(self._free)

    def lend(self, keysyms: Collection[int]) -> None:
        """Ends other loans if it must. There may be no more `keysyms` than `capacity`."""
        earlier = tuple(self.lent.items())
        fresh = [keysym for keysym in keysyms if keysym not in self.lent]
        for keysym in fresh:
            if not self._free:
                self._free.append(self.lent.pop(next(s for s in self.lent if s not in keysyms)))
            self.lent[keysym] = self._free.pop()
        self._ledger.note(spare_keys=(*earlier, *self.lent.items()))
        self._bind({self.lent[keysym]: keysym for keysym in fresh})

    def give_back(self, except_keycodes: Collection[int] = ()) -> None:
        ended = [sym for sym, code in self.lent.items() if code not in except_keycodes]
        keycodes = [self.lent.pop(keysym) for keysym in ended]
        self._free += keycodes
        self._bind(dict.fromkeys(keycodes, 0))
        self._ledger.note(spare_keys=tuple(self.lent.items()))

    def reclaim(self, loans: Iterable[tuple[int, int]], keymap: Keymap) -> None:
        """Ends a dead process's loans, except of keys that have found another use since."""
        self._bind({code: 0 for sym, code in loans if keymap.plain.get(code) in (sym, 0)})

    def _bind(self, keysyms: Mapping[int, int]) -> None:
        """One request for all keys, since every client reloads the whole keymap after each.

        The person's own keyboards are left alone. Applications read the core keyboard, which
        copies the keymap of whichever keyboard was used last.
        """
        if keysyms:
            with self._x as x:
                for device in (XTEST_KEYBOARD, _CORE_KEYBOARD):
                    _set_keysyms(x, device, keysyms)


def _set_keysyms(x: Connection, device: int, keysyms: Mapping[int, int]) -> None:
    """XkbSetMap takes a range of keys, so those in between are written back as they are."""
    first, count = min(keysyms), max(keysyms) - min(keysyms) + 1
    part = xkb.MapPart.KeySyms
    current = x.raw_reply(x.xkb.GetMap(device, 0, part, 0, 0, first, count, *[0] * 11)).buf[:]
    lowest, highest = _MAP_REPLY.unpack_from(current)
    offset, keys = _MAP_REPLY.size, list[bytes]()
    for keycode in range(first, first + count):
        end = offset + _KEY.size + 4 * _KEY.unpack_from(current, offset)[-1]
        keys.append(_one_level_key(keysyms[keycode]) if keycode in keysyms else current[offset:end])
        offset = end
    if b"".join(keys) == current[_MAP_REPLY.size : offset]:
        return  # The server has passed the change on to this device, and told every client.
    total = sum(_KEY.unpack_from(key)[-1] for key in keys)
    header = _SET_MAP.pack(device, part, lowest, highest, first, count, total)
    request = io.BytesIO(header + b"".join(keys))
    x.xkb.send_request(_SET_MAP_OPCODE, request, is_checked=True).check()


def _one_level_key(keysym: int) -> bytes:
    return _KEY.pack(1, 1, 1) + struct.pack("=I", keysym) if keysym else _KEY.pack(0, 0, 0)
