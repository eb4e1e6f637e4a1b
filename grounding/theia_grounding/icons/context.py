"""Decides among named boxes by what lies around them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from theia_grounding.types import Box, Control


@dataclass(frozen=True, slots=True)
class _Meaning:
    """What a picture means with one of `company` in its row, within `reach` icon widths."""

    name: str
    company: frozenset[str]
    reach: float


_FORMATTING = frozenset({"bold", "italic", "underline", "strikethrough", "font color"})
_MEDIA = frozenset({"play", "pause", "next track", "previous track", "rewind", "fast forward"})
_CLOSE = frozenset({"close"})
_MEANINGS = {
    "minus": [_Meaning("minimize", _CLOSE, 11)],
    "maximize": [_Meaning("maximize", _CLOSE, 6), _Meaning("stop", _MEDIA, 6)],
    "stop": [_Meaning("stop", _MEDIA, 6), _Meaning("maximize", _CLOSE, 6)],
    "restore": [_Meaning("restore", _CLOSE, 6)],
    "copy": [_Meaning("restore", frozenset({"minus"}), 6)],
    "folder": [_Meaning("open", frozenset({"new document", "save"}), 4)],
    **{name: [_Meaning(name, _FORMATTING - {name}, 7)] for name in _FORMATTING},
}
# Alone, a square is more likely a tick box, and a B a column's heading.
_NOTHING_ALONE = _FORMATTING - {"font color"} | {"maximize", "stop", "restore"}


def outermost(named: Sequence[Control], proposed: Sequence[Box]) -> list[Control]:
    """Drops parts of a larger picture, such as the plus sign on an icon that has no name."""
    whole = [icon for icon in named if not any(_is_detail(icon.box, box) for box in proposed)]
    return [icon for icon in whole if not any(_is_inside(icon.box, other.box) for other in whole)]


def in_company(icons: Sequence[Control]) -> list[Control]:
    """Renames or drops the pictures whose meaning depends on their neighbours."""
    names = ((icon, _name_among(icon, icons)) for icon in icons)
    return [replace(icon, name=name) for icon, name in names if name]


def _name_among(icon: Control, others: Iterable[Control]) -> str | None:
    row = [other for other in others if _are_level(icon.box, other.box)]
    for meaning in _MEANINGS.get(icon.name, ()):
        near = (other for other in row if _widths_apart(icon.box, other.box) <= meaning.reach)
        if any(other.name in meaning.company for other in near):
            return meaning.name
    return None if icon.name in _NOTHING_ALONE else icon.name


def _side(box: Box) -> int:
    return max(box.width, box.height)


def _are_level(box: Box, other: Box) -> bool:
    small, large = sorted((_side(box), _side(other)))
    return large <= 2 * small and abs(box.center[1] - other.center[1]) <= 0.6 * large


def _widths_apart(box: Box, other: Box) -> float:
    return abs(box.center[0] - other.center[0]) / max(_side(box), _side(other))


def _is_inside(box: Box, outer: Box) -> bool:
    return box != outer and box.intersect(outer) == box


def _is_detail(box: Box, outer: Box) -> bool:
    """Not so for an icon beside its drop-down arrow, or in the middle of its button."""
    if box.height >= 0.7 * outer.height or not _is_inside(box, outer):
        return False
    margins = (box.x1 - outer.x1, outer.x2 - box.x2, box.y1 - outer.y1, outer.y2 - box.y2)
    on_button = min(margins) >= 4 and abs(margins[0] - margins[1]) <= 2
    return not on_button
