"""Tells what a rectangle is from what it holds: a button, a field, a title bar or none of them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from theia_grounding.language.labels import SHORTCUT, is_address
from theia_grounding.matching.captions import in_row
from theia_grounding.reading.page import Page
from theia_grounding.reading.rectangles import Rectangle
from theia_grounding.reading.texts import Mark
from theia_grounding.reading.toggles import is_down_arrow
from theia_grounding.types import Box

WidgetRole = Literal["button", "textbox", "password", "combobox", "window"]

_TWO_CHARACTERS = re.compile(r"\d\d|-\d|[A-Z][A-Za-z]")
HIGHLIGHT = 48
_ROW_PITCH = 1.95
_WORD_SPACE = 0.6


@dataclass(frozen=True, slots=True)
class Widget:
    role: WidgetRole
    box: Box
    texts: tuple[Mark, ...]
    evident: bool = True
    """False for a field that could as well be a selected row or a rule under some words."""
    needs_caption: bool = False
    label: Mark | None = None
    """A label set into its border."""


def find_widgets(page: Page) -> list[Widget]:
    grid = _grid_cells(page.rectangles, page.unit) | _column_headers(page)
    return [widget for rect in page.rectangles if (widget := _widget_of(rect, page, rect in grid))]


def _grid_cells(rects: Sequence[Rectangle], unit: float) -> set[Rectangle]:
    """Rectangles that share their top or bottom with another as wide, as cells and list rows do.

    Fields that are stacked with no space between them have two borders there.
    """

    def seam(box: Box, y: int) -> tuple[int, int, int]:
        return box.x1 // 3, box.x2 // 3, y

    low = [rect for rect in rects if rect.box.height < 130]
    tops = Counter(seam(rect.box, rect.box.y1) for rect in low)
    bottoms = Counter(seam(rect.box, rect.box.y2) for rect in low)
    return {
        rect
        for rect in low
        if any(
            tops[seam(rect.box, rect.box.y2 + gap)] or bottoms[seam(rect.box, rect.box.y1 - gap)]
            for gap in range(2 if rect.outlined and 2.5 * unit < rect.box.height else 3)
        )
    }


def _column_headers(page: Page) -> set[Rectangle]:
    """Three or more rectangles with words that touch side by side, as fields never do."""
    rows: defaultdict[tuple[int, int], list[Rectangle]] = defaultdict(list)
    texts = {rect: "".join(m.text for m in marks) for rect, marks in page.contents.items()}
    for rect in page.rectangles:
        if texts.get(rect):
            rows[rect.box.y1, rect.box.y2].append(rect)
    headers: set[Rectangle] = set()
    for row in rows.values():
        row.sort(key=lambda rect: rect.box.x1)
        for trio in zip(row, row[1:], row[2:], strict=False):
            touch = all(0 <= right.box.x1 - left.box.x2 <= 2 for left, right in pairwise(trio))
            if touch and sum(texts[rect][1:2].isalpha() for rect in trio) >= 2:
                headers.update(trio)
    return headers


def _widget_of(rect: Rectangle, page: Page, in_grid: bool) -> Widget | None:
    box, unit = rect.box, page.unit
    marks = [mark for mark in page.contents.get(rect, ()) if _is_content(mark, box)]
    if in_grid and not marks:
        return None
    texts = tuple(mark for mark in marks if mark.text and _is_wordlike(mark, marks))
    size = max([unit, *(mark.box.height for mark in texts)])
    if box.height > 4.8 * size:
        return _text_area(rect, marks, page)
    if box.height < 1.15 * unit or box.width < 0.8 * box.height:
        return None
    if _is_title_bar(box, texts, page):
        return Widget("window", box, texts)
    has_arrow = bool(marks) and _ends_in_arrow(box, marks[-1], page)
    if texts and not has_arrow and _is_centred(box, texts, marks) and _is_one_label(texts):
        is_list = _are_rows(texts, unit) or (in_grid and box.height < 2 * unit)
        return None if is_list else Widget("button", box, texts)
    if in_grid or (box.width < 1.3 * box.height and not (texts and texts[0].text.isdigit())):
        return None
    return _field(rect, texts, marks, has_arrow, page)


def _is_content(mark: Mark, outer: Box) -> bool:
    """Not a caret, and not what is left of a corner."""
    box = mark.box
    from_side = min(box.x1 - outer.x1, outer.x2 - box.x2)
    from_top = min(box.y1 - outer.y1, outer.y2 - box.y2)
    in_corner = (from_side <= 1 or max(from_side, from_top) <= 3) and not mark.text
    return box.width > 2 and max(box.width, box.height) > 4 and not in_corner


def _is_wordlike(mark: Mark, marks: Sequence[Mark]) -> bool:
    """A single character beside words is an icon or an arrow."""
    alone = len(marks) == 1 and mark.confidence > 0.9
    return len(mark.text) > 1 or alone or mark.text.isdigit()


def _is_centred(box: Box, texts: Sequence[Mark], marks: Sequence[Mark]) -> bool:
    for group in (texts, marks):
        left = min(mark.box.x1 for mark in group) - box.x1
        right = box.x2 - max(mark.box.x2 for mark in group)
        spread = sum(mark.box.width for mark in group) + 1.2 * box.height
        filled_up = box.width > 9 * box.height and left < box.height
        if abs(left - right) <= max(8, 0.3 * min(left, right)) and not filled_up:
            return box.width - left - right <= spread
    return False


def _is_one_label(texts: Sequence[Mark]) -> bool:
    """In large type, its words may have been found one by one."""
    first = texts[0].box
    row = sorted((mark.box for mark in texts if in_row(first, mark.box)), key=lambda box: box.x1)
    are_words = all(len(mark.text) > 1 for mark in texts)  # Not an icon, read as a sign.
    space = _WORD_SPACE * max(box.height for box in row)
    gaps = (after.x1 - word.x2 for word, after in pairwise(row))
    return len(texts) <= 3 and all(are_words and gap <= space for gap in gaps)


def _are_rows(texts: Sequence[Mark], unit: float) -> bool:
    """The items of a short menu lie further apart than the lines of a wrapped label."""
    tops = sorted(mark.box.y1 for mark in texts)
    height = max(unit, min(mark.box.height for mark in texts))
    return any(below - above > _ROW_PITCH * height for above, below in pairwise(tops))


def _is_title_bar(box: Box, texts: Sequence[Mark], page: Page) -> bool:
    """A long strip with its text in the middle and small buttons at its right end."""
    words = [mark for mark in texts if len(mark.text) > 2]
    if not words or len(words) > 2 or box.width < 7 * box.height:
        return False
    middle = (words[0].box.x1 + words[-1].box.x2) / 2
    if (
        abs(middle - box.center[0]) > 1.6 * box.height
        or words[0].box.x1 - box.x1 < box.height * 1.5
    ):
        return False
    before = Box(words[0].box.x1 - round(1.2 * page.unit), box.y1, words[0].box.x1 - 1, box.y2)
    outside = Box(box.x1 - 2 * box.height, box.y1, box.x1, box.y2)
    if any(m.box.width > page.unit for m in page.marks_in(before)):
        return False  # A button with an icon, in the middle of a toolbar.
    if any(mark.text.endswith(":") for mark in page.marks_in(outside)):
        return False  # A wide button in a form.
    end = Box(box.x2 - 2 * box.height, box.y1, box.x2 + 1, box.y2)
    if any(_TWO_CHARACTERS.search(mark.text) for mark in page.marks_in(end)):
        return False  # A font's size, a number field or an OK button at the end of a row.
    marks = (mark.box for mark in page.marks_in(end) if _is_content(mark, box))
    small = [*marks, *(b for b, _ in page.shapes.toggles)]
    small += [rect.box for rect in page.rectangles if rect.box.width < box.height * 1.5]
    return any(end.contains(*each.center) and each not in (w.box for w in words) for each in small)


def _ends_in_arrow(box: Box, last: Mark, page: Page) -> bool:
    piece = last.pieces[-1] if last.pieces else last.box
    if len(last.pieces) == 1 and len(last.text) > 1:
        return False
    apart = all(piece.x1 - other.x2 >= 4 for other in last.pieces[:-1])
    return apart and box.x2 - piece.x2 <= box.height and is_down_arrow(page.grey, piece)


def _field(
    rect: Rectangle, texts: tuple[Mark, ...], marks: Sequence[Mark], has_arrow: bool, page: Page
) -> Widget | None:
    box = rect.box
    if any(is_address(word) for mark in texts[:2] for word in mark.text.split()[:3]):
        return Widget("textbox", box, texts, evident=box.width < page.bounds.width - 4)
    may_be_masked = not texts and box.width > 2 * box.height
    if may_be_masked and (any(mark.masked for mark in marks) or _has_large_bullets(rect, page)):
        return Widget("password", box, ())
    if any(_is_caption_within(mark, box, page) for mark in texts):
        return None  # A group of one row.
    spans_image = box.width >= page.bounds.width - 4
    prompt = bool(texts) and page.is_faint(texts[0])
    # In a dark theme, a focus ring makes the surround as much brighter as it is around a selection.
    is_dark_field = prompt and rect.shade < HIGHLIGHT
    highlighted = not (rect.outlined or is_dark_field) and rect.surround - rect.shade > HIGHLIGHT
    crowded = sum(not page.is_faint(mark) for mark in texts) > 2 or len(marks) - len(texts) > 6
    if spans_image or highlighted or crowded or any(SHORTCUT.fullmatch(m.text) for m in texts[1:]):
        return None
    if texts and texts[0].box.x1 - box.x1 > 2.5 * box.height and box.width > 5 * box.height:
        flush_right = rect.outlined and box.x2 - texts[0].box.x2 < 1.5 * box.height
        return Widget("textbox", box, texts, needs_caption=True) if flush_right else None
    if not texts and box.width < 2.5 * box.height and marks:
        return None  # An icon button.
    if not texts and not rect.outlined and box.height < 1.5 * page.unit:
        return None
    evident = rect.outlined or has_arrow or prompt or not marks
    if has_arrow or _has_arrow_beside(box, page):
        return Widget("combobox", box, texts, evident)
    return Widget(
        "textbox",
        box,
        texts,
        evident,
        needs_caption=not texts and (box.width < 3.5 * box.height or not (rect.outlined or marks)),
    )


def _is_caption_within(words: Mark, box: Box, page: Page) -> bool:
    after = Box(words.box.x2, box.y1, box.x2, box.y2)
    inner = (rect.box for rect in page.rectangles if rect.box.width > 2 * rect.box.height)
    return words.text.endswith(":") and any(after.intersect(each) == each for each in inner)


def _has_large_bullets(field: Rectangle, page: Page) -> bool:
    """Bullets can be so large that each is a rectangle of its own."""
    x, y = field.box.x1 + field.box.height // 2, field.box.center[1]
    step = max(field.box.height // 4, 1)
    spots = (Box(x + n * step, y, x + n * step + 1, y + 1) for n in range(7))
    held = {
        rect for spot in spots if field.box.contains(spot.x2, y) and (rect := page.holder_of(spot))
    }
    dots = [
        r for r in held if abs(r.box.width - r.box.height) <= 1 and abs(r.shade - field.shade) > 100
    ]
    return len(dots) >= 3


def _has_arrow_beside(box: Box, page: Page) -> bool:
    beside = Box(box.x2, box.y1, box.x2 + box.height, box.y2)
    marks = [mark for mark in page.marks_in(beside) if _is_content(mark, box)]
    return len(marks) == 1 and is_down_arrow(page.grey, marks[0].box)


def _text_area(rect: Rectangle, marks: Sequence[Mark], page: Page) -> Widget | None:
    box = rect.box
    texts = tuple(mark for mark in marks if len(mark.text) > 1)
    set_off = rect.outlined or abs(rect.shade - rect.surround) >= 8
    if not set_off or box.width < 8 * page.unit or len(marks) > len(texts) + 2:
        return None
    if any(mark.box.x1 - box.x1 > 1.5 * page.unit for mark in texts):
        return None
    if any(
        other is not rect and box.contains(*other.box.center) and other.box.area < box.area
        for other in page.rectangles
    ):
        return None
    prompt = len(texts) == 1 and page.is_faint(texts[0])
    return Widget("textbox", box, texts, evident=len(texts) <= 1, needs_caption=not prompt)
