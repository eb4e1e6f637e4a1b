"""Finds the words beside or above a field that name it."""

from __future__ import annotations

from collections.abc import Sequence

from theia_grounding.matching.roles import CAPTIONS, FIELDS_AND_COMBOS, TICKS
from theia_grounding.types import Box, Control
from theia_native.direction import is_mirrored

_WIDEST_GAP = 14
"""In heights of the field: labels are often set flush left in a wide column."""


def in_row(a: Box, b: Box) -> bool:
    return min(a.y2, b.y2) - max(a.y1, b.y1) >= 0.5 * min(a.height, b.height)


def in_column(a: Box, b: Box) -> bool:
    return min(a.x2, b.x2) > max(a.x1, b.x1)


def ends_in_colon(control: Control) -> bool:
    return control.name.rstrip(" *").endswith((":", "："))


def caption_of(field: Control, others: Sequence[Control]) -> Control | None:
    """`others` are the controls around it; one that stands in between hides what is beyond."""
    box = field.box
    if field.role in TICKS:
        right = [c for c in others if c.box.x1 >= box.x2 - 1 and in_row(c.box, box)]
        nearest = min(right, key=lambda c: c.box.x1, default=None)
        if nearest and nearest.role in CAPTIONS and nearest.box.x1 - box.x2 <= 1.6 * box.height:
            return nearest
        left = _left_of(box, others, 3 * _WIDEST_GAP)
        return left if left and (field.role == "switch" or ends_in_colon(left)) else None
    # A tall text area has its label at the top, or else halfway down.
    top = Box(box.x1, box.y1, box.x2, min(box.y2, box.y1 + 64))
    left, above = _left_of(top, others) or _left_of(box, others), _above(box, others)
    if left and above:
        close = box.x1 - left.box.x2 < 2 * left.box.height
        return left if ends_in_colon(left) or (close and not ends_in_colon(above)) else above
    return left or above or _loosely_above(field, others)


def mirrored_caption(field: Control, others: Sequence[Control]) -> Control | None:
    """The words right of a field, in a row that reads from right to left."""
    box = field.box
    fields = [c for c in others if c.role in FIELDS_AND_COMBOS and in_row(c.box, box)]
    words = [c for c in others if c.role in CAPTIONS and in_row(c.box, box)]
    words = [c for c in words if not any(f.box.contains(*c.box.center) for f in fields)]
    row = sorted((*fields, *words), key=lambda control: control.box.x1)
    if field not in fields or not is_mirrored([None if c in fields else c.name for c in row]):
        return None
    after = next(iter(row[row.index(field) + 1 :]), None)
    is_near = after in words and after and after.box.x1 - box.x2 <= _WIDEST_GAP * box.height
    return after if is_near else None


def leads_to(caption: Control, field: Box) -> bool:
    """Whether a field is close after or under the words, however they are aligned."""
    words, size = caption.box, caption.box.height
    if in_row(words, field):
        return 0 <= field.x1 - words.x2 <= 4 * size
    # The buttons of a number field are not part of its box. Its unit is no caption for the next.
    over = words.x1 < field.x2 + 2 * min(field.height, 3 * size) and words.x2 > field.x1
    return over and 0 <= field.y1 - words.y2 <= 2.2 * size and not caption.name.islower()


def _left_of(box: Box, others: Sequence[Control], reach: int = _WIDEST_GAP) -> Control | None:
    row = [c for c in others if c.box.x2 <= box.x1 + 2 and in_row(c.box, box)]
    nearest = max(row, key=lambda c: c.box.x2, default=None)
    if nearest is None or nearest.role not in CAPTIONS:
        return None
    return nearest if box.x1 - nearest.box.x2 <= reach * min(box.height, 64) else None


def _above(box: Box, others: Sequence[Control]) -> Control | None:
    start = Box(box.x1, box.y1, box.x1 + min(box.width, 48), box.y2)
    column = [c for c in others if c.box.y2 <= box.y1 + 8 and in_column(c.box, start)]
    nearest = max(column, key=lambda c: c.box.y2, default=None)
    if nearest is None or nearest.role not in CAPTIONS:
        return None
    size = nearest.box.height
    aligned = abs(nearest.box.x1 - box.x1) <= 1.6 * size
    return nearest if aligned and box.y1 - nearest.box.y2 <= 1.5 * size + 2 else None


def _loosely_above(field: Control, others: Sequence[Control]) -> Control | None:
    """Such words may be a title or a flat button, unless they have a colon or it holds a number."""
    box = field.box
    column = [c for c in others if c.box.y2 <= box.y1 + 8 and in_column(c.box, box)]
    nearest = max(column, key=lambda c: c.box.y2, default=None)
    if nearest is None or nearest.role not in CAPTIONS or not leads_to(nearest, box):
        return None
    # A drop-down's arrow and a number's buttons may be off its box.
    is_centred = abs(nearest.box.center[0] - box.center[0]) <= 2 * min(box.height, 40)
    is_flush = abs(nearest.box.x1 - box.x1) <= 1.6 * nearest.box.height
    is_caption = ends_in_colon(nearest) or field.value.isdigit() or field.role == "slider"
    return nearest if is_caption and (is_centred or is_flush) else None


def is_content(control: Control, controls: Sequence[Control]) -> bool:
    """Whether it is a field, or the words that one holds."""
    fields = (c for c in controls if c.role in FIELDS_AND_COMBOS and c.value)
    return any(field.box.contains(*control.box.center) for field in fields)
