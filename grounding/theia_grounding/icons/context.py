"""Decides among named boxes by what lies around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from theia_grounding.icons.vocabulary import UNKNOWN
from theia_grounding.types import Box, Control


@dataclass(frozen=True, slots=True)
class _Meaning:
    """What a picture means with one of `company` in its row, within `reach` icon widths."""

    name: str
    company: frozenset[str]
    reach: float


_NARROWEST_TOOL = 14
_FORMATTING = frozenset({"bold", "italic", "underline", "strikethrough", "font color"})
_MEDIA = frozenset({"play", "pause", "next track", "previous track", "rewind", "fast forward"})
_PLAIN_TOOLS = frozenset({"line", "rectangle", "ellipse", "text"})
_DRAWING = _PLAIN_TOOLS | {"curve", "polyline", "polygon", "pointer", "brush", "eraser", "edit"}
_CLOSE = frozenset({"close"})
_MEANINGS = {
    "minus": [_Meaning("minimize", _CLOSE, 11)],
    "maximize": [_Meaning("maximize", _CLOSE, 6), _Meaning("stop", _MEDIA, 6)],
    "stop": [_Meaning("stop", _MEDIA, 6), _Meaning("maximize", _CLOSE, 6)],
    "restore": [_Meaning("restore", _CLOSE, 6)],
    "copy": [_Meaning("restore", frozenset({"minus"}), 6)],
    "folder": [_Meaning("open", frozenset({"new document", "save"}), 4)],
    "record": [_Meaning("record", _MEDIA | {"stop"}, 9)],
    **{name: [_Meaning(name, _FORMATTING - {name}, 7)] for name in _FORMATTING},
    **{name: [_Meaning(name, _DRAWING - {name}, 7)] for name in _PLAIN_TOOLS},
}
# Alone, a square is more likely a tick box, and a B a column's heading.
_NOTHING_ALONE = (
    _FORMATTING - {"font color"} | _PLAIN_TOOLS | {"maximize", "stop", "restore", "record"}
)


def without_stacks(proposed: Sequence[Box]) -> list[Box]:
    """Two tools of a tight, upright toolbar are proposed as one too, which would hide both."""

    def is_stack(box: Box) -> bool:
        if box.height < 1.8 * box.width or box.width < _NARROWEST_TOOL:
            return False
        parts = (each for each in proposed if each.width >= 0.6 * box.width)
        return any(box.intersect(p) == p and 0.3 <= p.height / box.height <= 0.55 for p in parts)

    return [box for box in proposed if not is_stack(box)]


def outermost(named: Sequence[Control], proposed: Sequence[Box]) -> list[Control]:
    """Drops parts of a larger picture, such as the plus sign on an icon that has no name."""
    edges = np.array([(box.x1, box.y1, box.x2, box.y2) for box in proposed])

    def around(box: Box) -> list[Box]:
        holds = (edges[:, :2] <= (box.x1, box.y1)) & (edges[:, 2:] >= (box.x2, box.y2))
        return [
            outer
            for outer in compress(proposed, (holds[:, 0] & holds[:, 1]).tolist())
            if outer != box
        ]

    holders = {icon.box: around(icon.box) for icon in named}
    whole = {box for box, outer in holders.items() if not any(_is_detail(box, o) for o in outer)}
    return [icon for icon in named if icon.box in whole and whole.isdisjoint(holders[icon.box])]


def in_company(icons: Sequence[Control]) -> list[Control]:
    """Renames the pictures whose meaning depends on their neighbours."""
    return [replace(icon, name=_name_among(icon, icons)) for icon in icons]


def _name_among(icon: Control, others: Sequence[Control]) -> str:
    for meaning in _MEANINGS.get(icon.name, ()):
        company = (other.box for other in others if other.name in meaning.company)
        if any(_share_a_row(icon.box, box, meaning.reach) for box in company):
            return meaning.name
    return UNKNOWN if icon.name in _NOTHING_ALONE else icon.name


def _share_a_row(box: Box, other: Box, reach: float) -> bool:
    small, large = sorted(max(each.width, each.height) for each in (box, other))
    across, down = (abs(a - b) for a, b in zip(box.center, other.center, strict=True))
    # A dash on a round button is taken together with it.
    return large <= 2.6 * small and down <= 0.6 * large and across <= reach * large


def _is_detail(box: Box, outer: Box) -> bool:
    """Not so for an icon beside its drop-down arrow, or in the middle of its button."""
    if box.height >= 0.7 * outer.height:
        return False
    margins = (box.x1 - outer.x1, outer.x2 - box.x2, box.y1 - outer.y1, outer.y2 - box.y2)
    is_centred = abs(margins[0] - margins[1]) <= 2 or abs(margins[2] - margins[3]) <= 1
    return not (min(margins) >= 4 and is_centred)
