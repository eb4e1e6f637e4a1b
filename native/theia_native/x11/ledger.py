"""Notes on the root window what this connection has changed on the keyboard.

Those changes outlive a killed process, and end with the server. So does the note.
"""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from xcffib import xproto

from theia_native.x11.connection import Connection

_PREFIX = "_THEIA_LOANS_V1_"


@dataclass(frozen=True)
class Loans:
    spare_keys: Sequence[tuple[int, int]] = ()
    """Keysyms and their keycodes, which any client can read from the keymap anyway."""
    down: Sequence[int] = ()
    """Held keycodes. The daemon's record names no character, and a lent key loses its name."""
    unrepeated: Sequence[int] = ()
    """Keycodes whose auto-repeat is switched off."""
    lifted_locks: int = 0


class Ledger:
    """A note's author owns the selection of the same name, which the server frees at its death."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._loans = Loans()
        with connection as x:
            self._atom = x.atom(f"{_PREFIX}{x.xcb.setup.resource_id_base:x}")

    @contextlib.contextmanager
    def taking_over(self) -> Iterator[tuple[list[Loans], list[Loans]]]:
        """Gives the loans of the dead, which the block must end, and those of the living."""
        with self._x as x:
            atoms = x.core.ListProperties(x.root).reply().atoms
            asked = {atom: x.core.GetAtomName(atom) for atom in atoms}
            names = {atom: cookie.reply().name.raw for atom, cookie in asked.items()}
            dead: dict[int, Loans] = {}
            living: dict[int, Loans] = {}
            for atom, name in names.items():
                if name.startswith(_PREFIX.encode()):
                    owner = x.core.GetSelectionOwner(atom).reply().owner
                    (living if owner else dead)[atom] = self._read(name.decode("latin-1"))
            yield list(dead.values()), list(living.values())
            for atom in dead:
                x.core.DeleteProperty(x.root, atom)
            x.core.SetSelectionOwnerChecked(x.root, self._atom, xproto.Time.CurrentTime).check()

    def note(self, **changes: Any) -> None:
        """Call it before taking a loan, and after ending one."""
        with self._x as x:
            earlier, self._loans = self._loans, replace(self._loans, **changes)
            if self._loans != earlier:
                data = json.dumps(asdict(self._loans)).encode()
                x.core.ChangeProperty(
                    xproto.PropMode.Replace, x.root, self._atom, xproto.Atom.STRING, 8, len(data),
                    data,
                )  # fmt: skip
                x.xcb.flush()

    def _read(self, name: str) -> Loans:
        found = self._x.read_property(self._x.root, name)
        with contextlib.suppress(ValueError, TypeError):
            return Loans(**json.loads(found.data if found else b""))
        return Loans()
