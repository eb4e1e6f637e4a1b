"""A handle names an object and its process, since a restarted bus hands out the same names.

LibreOffice makes a new, short-lived object each time it is asked for a cell, so a sheet's cell
goes by its table and its address.
"""

import re
from typing import NamedTuple

from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, Application, as_ref
from theia_native.atspi.nodes import Node
from theia_native.atspi.wire import Ref
from theia_native.errors import StaleElementError

_ADDRESS = re.compile(r"([A-Z]{1,3})([1-9][0-9]{0,7})")
_HANDLE = re.compile(
    rf"([0-9]{{1,10}}) (:[0-9.]+) ([\w.:-]+) ((?:/\w+)+)(?: ({_ADDRESS.pattern}))?", re.ASCII
)


class Handle(NamedTuple):
    pid: int
    application: str
    ref: Ref
    cell: tuple[int, int] | None

    def belongs_to(self, app: Application) -> bool:
        return (self.pid, self.application) == (app.pid, app.root.owner)

    def resolve(self, client: AppClient) -> Ref:
        if self.cell is None:
            return self.ref
        if ref := as_ref(client.get(self.ref, methods.CELL_AT.given(*self.cell))):
            return ref
        raise gone()


def handle_for(app: Application, node: Node) -> str:
    prefix = f"{app.pid} {app.root.owner} {node.ref.owner}"
    if node.parent and node.parent.is_sheet and _ADDRESS.fullmatch(node.name):
        return f"{prefix} {node.parent.ref.path} {node.name}"
    return f"{prefix} {node.ref.path}"


def parse_handle(handle: str) -> Handle:
    match = _HANDLE.fullmatch(handle)
    if match is None:
        raise gone()
    pid, application, owner, path, address, letters, row = match.groups()
    cell = (int(row) - 1, _column_index(letters)) if address else None
    return Handle(int(pid), application, Ref(owner, path), cell)


def _column_index(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**power for power, c in enumerate(letters[::-1])) - 1


def gone() -> StaleElementError:
    return StaleElementError("The element no longer exists.", "Take a new snapshot.")
