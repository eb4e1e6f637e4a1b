"""A snapshot as a caller sees it: filtered, compared, searched, or as text."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from theia_daemon.finding.snapshots import Snapshot
from theia_daemon.models.base import Edges
from theia_daemon.models.snapshots import ElementInfo, SearchRequest
from theia_native import roles
from theia_native.elements import Element

Change = Literal["appeared", "changed", "gone"]
_ADDRESS = re.compile(r"[A-Z]{1,3}[1-9][0-9]*")
_SIGNS = {None: "", "appeared": "+ ", "changed": "~ ", "gone": "- "}


@dataclass(frozen=True)
class Difference:
    change: Change
    element: Element
    fields: tuple[str, ...] = ()


def compare(
    before: Sequence[Element], after: Sequence[Element], fields: Sequence[str]
) -> list[Difference]:
    earlier = {element.handle: element for element in before}
    differences = []
    for element in after:
        old = earlier.pop(element.handle, None)
        if old is None:
            differences.append(Difference("appeared", element))
        elif changed := tuple(f for f in fields if getattr(old, f) != getattr(element, f)):
            differences.append(Difference("changed", element, changed))
    return differences + [Difference("gone", element) for element in earlier.values()]


def list_elements(
    snapshot: Snapshot, interactive_only: bool, since: Snapshot | None = None
) -> list[ElementInfo]:
    """A gone element keeps the ref that it had."""
    entries: Iterable[tuple[Snapshot, Element, Change | None]]
    if since is None:
        entries = ((snapshot, element, None) for element in snapshot.tree.elements)
    else:
        fields = ("role", "name", "value", "states", "box")
        entries = (
            (since if d.change == "gone" else snapshot, d.element, d.change)
            for d in compare(since.tree.elements, snapshot.tree.elements, fields)
        )
    return [
        _describe(owner, element, change)
        for owner, element, change in entries
        if not interactive_only or _is_interactive(owner, element)
        if change == "changed" or not _is_idle_cell(element)
    ]


def search(snapshot: Snapshot, request: SearchRequest) -> list[ElementInfo]:
    return [
        _describe(snapshot, element)
        for element in snapshot.tree.elements
        if (request.role is None or request.role.casefold() == element.role)
        and (request.name or "").casefold() in element.name.casefold()
        and (request.value or "").casefold() in (element.value or "").casefold()
    ]


def as_text(elements: Sequence[ElementInfo], truncated_by: str | None) -> str:
    """One line an element. Screen text is quoted, so that it cannot forge a line."""
    depths = sorted({element.depth for element in elements})
    lines = [
        " " * depths.index(element.depth) + _line(element)
        for element in elements
        if element.name or element.value or element.role not in ("group", "other", "separator")
    ]
    return "\n".join([*lines, f"(truncated: {truncated_by})"] if truncated_by else lines)


def _line(element: ElementInfo) -> str:
    parts = [f"{_SIGNS[element.change]}[{element.ref}] {element.role}"]
    if element.name:
        parts.append(_quoted(element.name))
    if element.value and element.value != element.name:
        parts.append(f"= {_quoted(element.value)}")
    if states := [state for state in element.states if state != "editable"]:
        parts.append(f"({', '.join(states)})")
    return " ".join(parts)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.replace("\n", "").isprintable())


def _is_idle_cell(element: Element) -> bool:
    """A spreadsheet's empty cells would be nine lines in ten. A search still finds them."""
    is_empty = element.role == "cell" and element.value == "" and _ADDRESS.fullmatch(element.name)
    return bool(is_empty) and not element.states & {"selected", "focused"}


def _is_interactive(snapshot: Snapshot, element: Element) -> bool:
    # From pixels alone, bare text may be a menu item, a tab or a link.
    return snapshot.source == "pixels" or element.role in roles.INTERACTIVE


def _describe(snapshot: Snapshot, element: Element, change: Change | None = None) -> ElementInfo:
    return ElementInfo(
        ref=snapshot.refs[element.handle],
        role=element.role,
        name=element.name,
        value=element.value or "",
        box=Edges.of(element.box) if element.box else None,
        description=element.description or None,
        states=sorted(element.states),
        actions=list(element.actions),
        parent=snapshot.refs.get(element.parent or ""),
        depth=element.depth,
        change=change,
    )
