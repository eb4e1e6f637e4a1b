"""What a click at a point would hit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import dist

import cv2
import numpy as np

from theia_grounding.language.labels import SHORTCUT
from theia_grounding.matching.roles import FIELDS_AND_COMBOS, TICKS
from theia_grounding.matching.scene import is_unknown
from theia_grounding.reading.lines import Line
from theia_grounding.reading.page import Page, text_height
from theia_grounding.reading.pixels import background_of, window
from theia_grounding.reading.rectangles import Rectangle
from theia_grounding.reading.shapes import Shapes
from theia_grounding.reading.texts import Mark, is_word_shaped, joined
from theia_grounding.types import Box, Control, Image

_REACH_ACROSS, _REACH_DOWN = 800, 110
_WIDEST_MENU = 50
"""In heights of a line of text."""
_WHITE, _DARK = 254, 110
_TINT = 0.35


def neighbourhood(x: int, y: int, bounds: Box) -> Box | None:
    around = Box(x - _REACH_ACROSS, y - _REACH_DOWN, x + _REACH_ACROSS, y + _REACH_DOWN)
    return around.intersect(bounds) if bounds.contains(x, y) else None


def lines_around(shapes: Shapes, x: int, y: int) -> set[Line]:
    """The few lines that could name what is at the point."""
    unit = round(text_height(shapes))
    rects = [r.box for r in shapes.rectangles if r.box.grow(2).contains(x, y)]
    low = [box for box in rects if box.height <= 6 * unit and box.width < len(shapes.grey[0])]
    area = min(low, key=lambda box: box.area, default=Box(x, y - unit // 2, x + 1, y + unit // 2))
    row = [line for line in shapes.lines if line.box.y1 < area.y2 and line.box.y2 > area.y1]
    row = [line for line in row if line.box.height > 3 and line.box.width > 3]

    def nearest(lines: list[Line], count: int) -> list[Line]:
        return sorted(lines, key=lambda line: max(line.box.x1 - x, x - line.box.x2))[:count]

    on = [line for line in row if line.box.intersect(area)]
    beside = nearest([line for line in row if line.box.x2 <= area.x1], 2 if low else 3)
    beside += [] if low else nearest([line for line in row if line.box.x1 >= area.x2], 2)
    over = Box(area.x1, area.y1 - 3 * unit, area.x1 + 4 * unit, area.y1)
    above = [line for line in shapes.lines if low and line.box.intersect(over)]
    under = Box(x - 3 * unit, y, x + 3 * unit, y + 4 * unit)
    on_words = any(is_word_shaped(line.box) and line.box.grow(2).contains(x, y) for line in on)
    below = [line for line in shapes.lines if not (low or on_words) and line.box.intersect(under)]
    return {*nearest(on, 5), *beside, *above, *nearest(below, 3)}


def control_under(page: Page, controls: Sequence[Control], x: int, y: int) -> Control | None:
    """The control whose area, or whose words, are at the point."""
    pad = round(page.unit * 0.4)
    under = [c for c in controls if c.box.grow(pad if _is_words(c) else 2).contains(x, y)]
    # A slider's box is rough, and must not hide the words of anything else.
    if not (under := [control for control in under if control.role != "slider"]):
        return None
    control = min(under, key=lambda c: (_is_words(c) and not _is_wrapped(c, under), c.box.area))
    if control.role in FIELDS_AND_COMBOS and not control.name:
        # An unlabelled, borderless "field" is as likely a highlighted row: its words name it.
        words = [c for c in controls if _is_words(c) and not _is_aside(c)]
        words = [c for c in words if control.box.contains(*c.box.center)]
        return words[0] if words else control
    if control.role == "text" and _is_aside(control):
        return row_label(page, controls, x, y) or control
    return _with_its_toggle(control, controls)


def words_on(field: Control, page: Page, image: Image) -> Control | None:
    """The words on a "field" that may as well be a button whose label is not centred.

    A real one has a border, is white or else sunk into a dark theme, and its text has no colour.
    """
    rect = next((each for each in page.rectangles if each.box == field.box), None)
    marks = [m for m in (page.contents[rect] if rect else page.marks_in(field.box)) if m.text[1:]]
    if field.role != "textbox" or not marks or field.box.height > 6 * page.unit:
        return None
    words = joined(marks)
    as_words = replace(field, role="text", name=words.text, description=field.name)
    if rect is None:
        return as_words
    is_well = rect.shade >= _WHITE or rect.shade < rect.surround < _DARK
    ink = window(image.pixels, words.box)[..., :3].astype(np.int16)
    # On average, since smoothing gives black letters fringes of opposite colours.
    tint = np.ptp(ink.sum(axis=(0, 1))) / max(np.abs(ink.mean(axis=2) - rect.shade).sum(), 1)
    is_selected = any(_is_selected(mark, rect, page) for mark in marks)
    rim = window(page.grey, Box(rect.box.x1, rect.box.y1 - 3, rect.box.x2, rect.box.y1 + 1))
    is_sunk = rim.mean(axis=1).min() < rect.surround - 30
    is_field = (rect.outlined or is_sunk) and is_well and (tint < _TINT or is_selected)
    return None if is_field else as_words


def _is_selected(mark: Mark, field: Rectangle, page: Page) -> bool:
    return abs(background_of(window(page.grey, mark.box.grow(1))) - field.shade) > 30


def picture_label(page: Page, controls: Sequence[Control], x: int, y: int) -> Control | None:
    """The words under a picture, for a point on or beside it: a toolbar button or a launcher."""
    reach = round(2.5 * page.unit)
    boxes = [mark.box for mark in page.marks if len(mark.text) <= 1]
    boxes += [box for box, _ in page.shapes.toggles]
    pictures = [b for b in boxes if b.height > page.unit and b.grow(reach).contains(x, y)]
    labels = [
        control
        for control in controls
        if _is_words(control) and not _is_aside(control)
        if any(_stands_under(control.box, picture, page.unit) for picture in pictures)
    ]
    # The tallest of those that are nearest is the whole of a wrapped label.
    return min(labels, key=lambda c: (abs(c.box.center[0] - x) // 8, -c.box.height), default=None)


def _stands_under(words: Box, picture: Box, unit: float) -> bool:
    return (
        abs(words.center[0] - picture.center[0]) <= 4 and 0 <= words.y1 - picture.y2 <= 1.6 * unit
    )


def icon_under(controls: Sequence[Control], x: int, y: int) -> Control | None:
    """An icon's button reaches about half the icon's size beyond it."""
    icons = [c for c in controls if c.role == "icon" and not is_unknown(c)]
    near = [c for c in icons if c.box.grow(max(c.box.width, c.box.height) // 2).contains(x, y)]
    return min(near, key=lambda icon: dist(icon.box.center, (x, y)), default=None)


def _is_words(control: Control) -> bool:
    return control.role in {"text", "label", "heading", "menu", "tab"}


def _is_aside(control: Control) -> bool:
    """A menu item's shortcut, or its icon or arrow read as a character."""
    return len(control.name) == 1 or SHORTCUT.fullmatch(control.name) is not None


def _is_wrapped(control: Control, others: Sequence[Control]) -> bool:
    return any(other.box.intersect(control.box) == other.box != control.box for other in others)


def row_label(page: Page, controls: Sequence[Control], x: int, y: int) -> Control | None:
    """The label of the menu or list row whose blank part is at the point."""
    pad = round(page.unit * 0.7)
    row = [c for c in controls if _is_words(c) and c.box.y1 - pad <= y < c.box.y2 + pad]
    row = [c for c in row if not _is_aside(c)]
    before = sorted((c for c in row if c.box.x1 <= x), key=lambda c: x - c.box.x2)
    after = sorted((c for c in row if c.box.x1 > x), key=lambda c: c.box.x1)
    reachable = [c for c in (*before[:1], *after[:1]) if _same_row(page, c.box, x)]
    close = [c for c in reachable if max(c.box.x1 - x, x - c.box.x2) <= 1.2 * page.unit]
    control = min(close, key=lambda c: max(c.box.x1 - x, x - c.box.x2), default=None)
    control = control or next(iter(reachable), None)
    return control and _with_its_toggle(control, controls)


def _with_its_toggle(words: Control, controls: Sequence[Control]) -> Control:
    """A click on a tick box's label ticks it."""
    return next((c for c in controls if c.key == words.parent and c.role in TICKS), words)


def _same_row(page: Page, words: Box, x: int) -> bool:
    """Whether unbroken ground joins the words to x, and is no wider than a menu or a list."""
    y = max(words.y1 - 3, 0)
    ground = cv2.blur(page.grey[y : y + 1], (3, 1))[0].astype(np.int16)
    start = words.center[0]
    over = ground[words.x1 : words.x2]
    noise = min(int(np.ptp(over)), 10)
    edges = np.flatnonzero(np.abs(ground - np.median(over)) > 4 + noise)
    left = int(edges[edges < start].max(initial=0))
    right = int(edges[edges >= start].min(initial=len(ground)))
    near = max(words.x1 - x, x - words.x2) <= 2 * page.unit
    return near or (left <= x <= right and right - left <= _WIDEST_MENU * page.unit)
