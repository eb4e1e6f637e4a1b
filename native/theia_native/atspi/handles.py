"""A handle names an object and its process, since a restarted bus hands out the same names.

LibreOffice makes a new, short-lived object each time it is asked for a cell, so a sheet's cell
goes by its table and its address. Words in Firefox go by their paragraph and their place in it,
and words that were searched for by their offsets.
"""

import re
from typing import NamedTuple

from theia_native.atspi import methods, runs
from theia_native.atspi.application import AppClient, Application, as_ref
from theia_native.atspi.nodes import Node
from theia_native.atspi.prose import read_prose
from theia_native.atspi.space import Space
from theia_native.atspi.vocabulary import Is
from theia_native.atspi.walk import read_chain
from theia_native.atspi.wire import Ref
from theia_native.errors import StaleElementError

_ADDRESS = re.compile(r"([A-Z]{1,3})([1-9][0-9]{0,7})")
_HANDLE = re.compile(
    rf"([0-9]{{1,10}}) (:[0-9.]+) ([\w.:-]+) ((?:/\w+)+)(?: ({_ADDRESS.pattern}))?"
    r"(?: #([0-9]{1,9}))?(?: @([0-9]{1,9})-([0-9]{1,9}))?",
    re.ASCII,
)


class Handle(NamedTuple):
    pid: int
    application: str
    ref: Ref
    cell: tuple[int, int] | None
    gap: int | None
    span: tuple[int, int] | None

    def belongs_to(self, app: Application) -> bool:
        return (self.pid, self.application) == (app.pid, app.root.owner)

    def read(self, client: AppClient, top: Node | None = None) -> Node:
        """The node as it is now, under its ancestors up to `top` or else its window."""
        node = read_chain(client, self._resolve(client), top.space if top else Space(), top)
        if node.states & Is.DEFUNCT:
            raise gone()
        if self.span:
            return runs.as_label(client, node, *self.span)
        if self.gap is None:
            return node
        for label in read_prose(client, [node]).get(node, ()):
            if label.run and label.run.gap == self.gap:
                return label
        raise gone()

    def _resolve(self, client: AppClient) -> Ref:
        if self.cell is None:
            return self.ref
        if ref := as_ref(client.get(self.ref, methods.CELL_AT.given(*self.cell))):
            return ref
        raise gone()


def handle_for(app: Application, node: Node) -> str:
    prefix = f"{app.pid} {app.root.owner} {node.ref.owner}"
    if node.parent and node.parent.is_sheet and _ADDRESS.fullmatch(node.name):
        return f"{prefix} {node.parent.ref.path} {node.name}"
    if node.run and node.run.gap == runs.CHOSEN:
        return f"{prefix} {node.ref.path} @{node.run.start}-{node.run.end}"
    return f"{prefix} {node.ref.path}" + (f" #{node.run.gap}" if node.run else "")


def parse_handle(handle: str) -> Handle:
    match = _HANDLE.fullmatch(handle)
    if match is None:
        raise gone()
    pid, application, owner, path, address, letters, row, gap, start, end = match.groups()
    cell = (int(row) - 1, _column_index(letters)) if address else None
    span = (int(start), int(end)) if end else None
    return Handle(int(pid), application, Ref(owner, path), cell, int(gap) if gap else None, span)


def _column_index(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**power for power, c in enumerate(letters[::-1])) - 1


def gone() -> StaleElementError:
    return StaleElementError("The element no longer exists.", "Take a new snapshot.")
