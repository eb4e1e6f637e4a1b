"""Lends unused keycodes to the keysyms that the layout lacks."""

from collections.abc import Collection

from theia_native.x11.connection import Connection
from theia_native.x11.keymap import Keymap


class SpareKeys:
    """An application looks a key up when it reads it, not when it was sent.

    So the caller must know that it has read a lent key before lending it again or giving it back.
    """

    def __init__(self, connection: Connection) -> None:
        self._x = connection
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
        for keysym in keysyms:
            if keysym in self.lent:
                continue
            if not self._free:
                self._free.append(self.lent.pop(next(s for s in self.lent if s not in keysyms)))
            self.lent[keysym] = self._free.pop()
            self._bind(self.lent[keysym], keysym)

    def give_back(self, except_keycodes: Collection[int] = ()) -> None:
        for keysym, code in list(self.lent.items()):
            if code not in except_keycodes:
                self._bind(code, 0)
                self._free.append(self.lent.pop(keysym))

    def _bind(self, keycode: int, keysym: int) -> None:
        # Both levels are given, or the server would make "É" into "é" and "É".
        with self._x as x:
            x.core.ChangeKeyboardMappingChecked(1, keycode, 2, [keysym, keysym]).check()
