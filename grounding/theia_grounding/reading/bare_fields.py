"""Fields that are not drawn as a clear rectangle."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from theia_grounding.language.labels import is_address
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import background_of, edges_of, overlaps, window
from theia_grounding.reading.texts import Mark
from theia_grounding.reading.widgets import Widget, WidgetRole
from theia_grounding.types import Box

_UNDERLINE_CONTRAST = 40
_FAINTEST_SHADE = 6


def find_bare_fields(page: Page, known: Sequence[Widget]) -> list[Widget]:
    widgets = list(known)
    for finder in (_notched, _underlined, _after_colons, _bare_addresses):
        widgets += list(finder(page, widgets))
    return widgets[len(known) :]


def _notched(page: Page, widgets: Sequence[Widget]) -> Iterator[Widget]:
    """Outlined fields whose label interrupts the top of the outline."""
    unit, rules = round(page.unit), page.shapes.rules
    for top in (rule for rule in rules if 6 * unit < rule.width < 80 * unit):
        notch = Box(top.x1 - unit, top.y1 - unit // 2, top.x1 + 2, top.y2 + unit // 2)
        for label in (mark for mark in page.marks_in(notch) if len(mark.text) > 1):
            for bottom in rules:
                box = Box(bottom.x1, top.y2, bottom.x2, bottom.y1)
                matches = abs(bottom.x2 - top.x2) <= 4 and -4 <= label.box.x1 - box.x1 <= 3 * unit
                if matches and 2 * unit <= box.height <= 5.5 * unit:
                    inside = page.marks_in(replace(box, y1=label.box.y2))
                    if any(
                        box.contains(*widget.box.center) and widget.box.width < 0.9 * box.width
                        for widget in widgets
                    ):
                        break  # A group with its title in its border.
                    role: WidgetRole = "password" if any(m.masked for m in inside) else "textbox"
                    yield Widget(role, box, tuple(m for m in inside if m.text)[:1], label=label)
                    break


def _after_colons(page: Page, widgets: Sequence[Widget]) -> Iterator[Widget]:
    """A label with a colon promises a field, so a change of shade or one side will do."""
    for caption in page.texts:
        if not caption.text.endswith((":", "：")):
            continue
        if box := _patch_after(caption, page) or _side_after(caption, page):
            reach = Box(caption.box.x2, caption.box.y1, box.x2, caption.box.y2)
            if not any(widget.box.intersect(reach) for widget in widgets):
                yield Widget("textbox", box, tuple(m for m in page.marks_in(box) if m.text)[:1])


def _patch_after(caption: Mark, page: Page) -> Box | None:
    box, unit = caption.box, round(page.unit)
    area = Box(box.x2 + 3, box.y1 - 2 * unit, box.x2 + 60 * unit, box.y2 + 2 * unit)
    area = area.intersect(page.bounds) or box
    patch = window(page.grey, area).copy()
    y = max(box.y1 - area.y1, 0)
    differs = np.abs(
        patch[y, : 14 * unit] - np.int16(background_of(window(page.grey, box.grow(2))))
    )
    steady = np.flatnonzero(np.convolve(differs >= _FAINTEST_SHADE, np.ones(5, int), "valid") == 5)
    if not steady.size:
        return None
    seed = (int(steady[0]) + 3, y)
    x, top, width, height = cv2.floodFill(patch, None, seed, 0, 3, 3)[3]
    if 1.3 * unit <= height <= 3.5 * unit and width >= 2 * unit:
        return Box(x, top, x + width, top + height).shift(area.x1, area.y1)
    return None


def _side_after(caption: Mark, page: Page) -> Box | None:
    """The words after a caption, if an upright edge of a field's height comes before them."""
    box, unit = caption.box, round(page.unit)
    after = page.marks_in(Box(box.x2 + 1, box.y1, box.x2 + 20 * unit, box.y2))
    value = min((m.box for m in after if m.text), key=lambda each: each.x1, default=None)
    area = value and Box(box.x2 + 1, box.y1 - 2 * unit, value.x1 - 1, box.y2 + 2 * unit)
    if not value or not area or area.width < 2 or area.intersect(page.bounds) != area:
        return None
    steps = np.abs(np.diff(window(page.grey, area).astype(np.int16))) >= _FAINTEST_SHADE
    middle = area.height // 2
    for x in np.flatnonzero(steps[2 * unit : -2 * unit].all(axis=0))[::-1].tolist():
        up, down = int(steps[middle::-1, x].argmin()), int(steps[middle:, x].argmin())
        if up and down and up + down >= 1.4 * unit:
            y = area.y1 + middle
            return Box(area.x1 + x + 1, y - up, value.x2 + unit, y + down)
    return None


def _underlined(page: Page, widgets: Sequence[Widget]) -> Iterator[Widget]:
    """Fields drawn as a single line under their text."""
    unit = page.unit
    near_faces = edges_of([widget.box.grow(4) for widget in widgets])
    for rule in page.shapes.rules:
        if not 7 * unit <= rule.width < 0.95 * page.bounds.width:
            continue
        box = Box(rule.x1, max(rule.y1 - round(2.3 * unit), 0), rule.x2, rule.y1)
        if overlaps(near_faces, rule).any() or not _is_lone_rule(rule, page):
            continue
        marks = [mark for mark in page.marks_in(box) if mark.box.width > 2]
        texts = tuple(mark for mark in marks if len(mark.text) > 1)
        if any(mark.masked for mark in marks):
            yield Widget("password", box, ())
        elif not texts:
            yield Widget("textbox", box, (), evident=False, needs_caption=True)
        elif len(texts) == 1 and texts[0].box.x1 - box.x1 < 3 * unit:
            fills_line = texts[0].box.width >= 0.85 * box.width  # Underlined words.
            prompt = page.is_faint(texts[0])
            if not fills_line:
                yield Widget("textbox", box, texts, evident=False, needs_caption=not prompt)


def _bare_addresses(page: Page, widgets: Sequence[Widget]) -> Iterator[Widget]:
    """A browser's address bar may be too faint to see, but not the address in it."""
    for mark in page.marks_in(Box(0, 0, page.bounds.x2, round(8 * page.unit))):
        covered = any(widget.box.contains(*mark.box.center) for widget in widgets)
        if not covered and is_address(mark.text) and "/" in mark.text:
            yield Widget("textbox", mark.box.grow(mark.box.height // 3), (mark,))


def _is_lone_rule(rule: Box, page: Page) -> bool:
    """A firm line with nothing rising from its ends. Separators are fainter."""
    across = window(page.grey, Box(rule.center[0], rule.y1 - 3, rule.center[0] + 3, rule.y2 + 3))
    if abs(int(across[0, 0]) - int(across[-1, 0])) > 24:
        return False
    if np.abs(across.astype(int) - across[-1, 0]).max() < _UNDERLINE_CONTRAST:
        return False
    ends = (
        window(page.grey, Box(x1, y, x2, y + 1))
        for x1, x2 in ((rule.x1 - 6, rule.x1 + 2), (rule.x2 - 3, rule.x2 + 6))
        for y in (rule.y1 - 4, rule.y2 + 4)
    )
    return sum(bool(end.size and np.ptp(end) > 24) for end in ends) <= 1
