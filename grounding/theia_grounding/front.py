"""What is in front wins: an open menu over its window, and a page over its browser."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from theia_grounding.language.labels import key_of
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.matching.roles import fit
from theia_grounding.types import Box, Control, Hit

Search = Callable[[str, Box], Hit | None]
"""Answers a description from within an area alone."""

_NEAR_ENOUGH = 0.88
"""The least that a role must fit. A link or a menu item will do for a button."""


def preferring(area: Box, description: str, hit: Hit, search: Search) -> Hit | None:
    """The answer within the area, if something there bears the very name that was asked for."""
    if hit.control and area.contains(*hit.control.box.center):
        return hit if _bears_name(hit.control, description) else None
    inner = search(description, area)
    if inner is None or inner.status not in ("found", "ambiguous"):
        return None
    meant = (inner.control,) if inner.control else inner.candidates
    if not all(_bears_name(control, description) for control in meant):
        return None
    return replace(inner, tried=tuple(dict.fromkeys(hit.tried + inner.tried)))


def within(area: Box, controls: Sequence[Control]) -> list[Control]:
    return [control for control in controls if area.intersect(control.box) == control.box]


def shifted(hit: Hit, area: Box) -> Hit:
    """From the pixels of a part of the image to those of the whole."""

    def shift(control: Control) -> Control:
        return replace(control, box=control.box.shift(area.x1, area.y1))

    control = hit.control and shift(hit.control)
    return replace(hit, control=control, candidates=tuple(map(shift, hit.candidates)))


def _bears_name(control: Control, description: str) -> bool:
    usable = replace(control, enabled=True)
    return any(
        key_of(query.label) == key_of(control.name) and fit(query.kind, usable) >= _NEAR_ENOUGH
        for query in understand(description)
        if _is_unplaced(query) and control.role != "icon"
    )


def _is_unplaced(query: Query) -> bool:
    """A description that says where, or reads a label into a command, is taken at its word."""
    says_where = query.ordinal or query.place or query.relations
    return bool(query.label) and not says_where and query.certainty >= 0.9
