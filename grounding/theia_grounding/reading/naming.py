"""Names fields and tick boxes after the words beside them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from theia_grounding.language.labels import key_of
from theia_grounding.matching.captions import caption_of, ends_in_colon, in_row, mirrored_caption
from theia_grounding.matching.roles import FIELDS_AND_COMBOS, TICKS
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import background_of, median, window
from theia_grounding.reading.widgets import Widget
from theia_grounding.types import Box, Control

_LONGEST_FIELD = 20
"""In its own heights. A longer blank strip is more likely part of a bar or a table."""


class _Rows:
    """Finds the controls that are level with another or just above it."""

    def __init__(self, controls: Sequence[Control], reach: int) -> None:
        self._controls, self._reach = controls, reach
        self._edges = np.array([(c.box.x1, c.box.y1, c.box.y2) for c in controls]).reshape(-1, 3).T

    def level_with(self, control: Control) -> list[Control]:
        box, (_, y1, y2) = control.box, self._edges
        return [self._controls[i] for i in np.flatnonzero((y2 > box.y1) & (y1 < box.y2)).tolist()]

    def around(self, control: Control) -> list[Control]:
        """Without those that it lies on, or that lie on it."""
        box, (x1, y1, y2) = control.box, self._edges
        level = (y2 > box.y1 - self._reach) & (y1 < box.y2) & (x1 < box.x2 + self._reach)
        near = (self._controls[index] for index in np.flatnonzero(level).tolist())
        x, y = box.center
        return [c for c in near if not c.box.contains(x, y) and not box.contains(*c.box.center)]


def with_captions(
    controls: list[Control], widgets: dict[Control, Widget], page: Page
) -> list[Control]:
    """Captions become labels. A widget that is a field only if it has one is dropped without."""
    changed: dict[str, Control | None] = {}
    rows = _Rows(controls, round(4 * page.unit))
    for control in controls:
        widget = widgets.get(control)
        if widget and widget.role == "button" and widget.texts:
            # A file input or a chooser also goes by the caption before it.
            caption = _caption(control, rows.around(control), page)
            if caption and in_row(caption.box, control.box) and ends_in_colon(caption):
                changed[control.key] = replace(control, description=caption.name)
        takes_caption = control.role in FIELDS_AND_COMBOS | TICKS or (
            widget and widget.needs_caption
        )
        if not takes_caption or (widget and widget.label):
            continue
        if caption := mirrored_caption(control, rows.level_with(control)):
            changed[control.key] = _captioned(control, caption)
            changed[caption.key] = replace(caption, role="label", parent=control.key)
            continue
        near = rows.around(control)
        if control.role == "slider":  # Its number may stand between it and its caption.
            near = [c for c in near if not c.name or any(map(str.isalpha, c.name))]
        caption = _caption(control, near, page) or _caption_in_row(control, near, page)
        if widget is None and (before := _words_before(control, caption, near)):
            control = replace(control, description=before)
            changed[control.key] = control
        if caption is None:
            if widget and widget.needs_caption:
                changed[control.key] = None
        elif widget is None:
            name = _continued(caption, page)
            changed[control.key] = replace(control, name=name, confidence=caption.confidence)
            changed[caption.key] = replace(caption, parent=control.key)
        else:
            changed[control.key] = _captioned(control, caption)
            sure = _is_surely_caption(caption, control, widget, near, page)
            if sure:
                changed[caption.key] = replace(caption, role="label", parent=control.key)
            elif widget.texts or control.box.width <= _LONGEST_FIELD * control.box.height:
                changed[control.key] = replace(control, description=caption.name)
            else:
                changed[control.key] = control
    kept = (changed.get(control.key, control) for control in controls)
    return [control for control in kept if control]


def _words_before(tick: Control, own: Control | None, near: Sequence[Control]) -> str:
    """A form may name a tick box on its left, whatever it says on its right."""
    caption = caption_of(replace(tick, role="textbox"), near)
    if caption is None or not in_row(caption.box, tick.box):
        return ""
    if not ends_in_colon(caption) and _labels_a_tick(caption, near):
        return ""
    gap = (tick.box.x1 - caption.box.x2) / tick.box.height
    # In a row of choices, the words just before one are the label of the last.
    in_series = gap <= 2 and own is not None and not own.name[0].islower()
    return caption.name if gap <= 10 and (ends_in_colon(caption) or not in_series) else ""


def _labels_a_tick(words: Control, near: Sequence[Control]) -> bool:
    ticks = (c for c in near if c.role in TICKS and c.box.x2 <= words.box.x1)
    return any(caption_of(tick, [words]) for tick in ticks)


def _captioned(field: Control, caption: Control) -> Control:
    name = caption.name.rstrip(":：* ").lstrip(": ")
    return replace(field, name=name, description=field.name, confidence=caption.confidence)


def _caption(control: Control, near: Sequence[Control], page: Page) -> Control | None:
    box = control.box
    caption = caption_of(control, near)
    if caption is None:
        return None
    if len(key_of(caption.name)) < 1 + (caption.name.isascii() and not ends_in_colon(caption)):
        return None
    is_aside = in_row(caption.box, box) and any(map(page.is_faint, page.marks_in(caption.box)))
    if control.role == "switch" or (control.role not in TICKS and is_aside):
        # A settings row has its name over a line that explains it.
        stack = (c for c in near if abs(c.box.x1 - caption.box.x1) <= 4 and c.box.y2 > box.y1)
        caption = min(
            (c for c in stack if c.role == "text"), key=lambda c: c.box.y1, default=caption
        )
    if control.role in TICKS | {"slider"}:
        return caption
    if not ends_in_colon(caption) and _follows_picture(caption.box, page):
        return None  # A button of a toolbar.
    leads_on = ends_in_colon(caption) or in_row(caption.box, box)
    if not leads_on and (_labels_a_tick(caption, near) or _is_in_row_over(caption.box, box, page)):
        return None
    fits = ends_in_colon(caption) or caption.box.height <= max(0.8 * box.height, 1.3 * page.unit)
    return caption if fits and _on_one_ground(caption.box, box, page) else None


def _is_in_row_over(words: Box, field: Box, page: Page) -> bool:
    """In a list of framed rows, each has its own words."""
    row = page.holder_of(words)
    sides = row and (row.box.x1 - field.x1, row.box.x2 - field.x2, row.box.y2 - field.y1)
    return bool(sides and max(map(abs, sides)) <= 3)


def _caption_in_row(control: Control, near: Sequence[Control], page: Page) -> Control | None:
    """Words above that turned out to be no caption may have hidden the ones beside."""
    level = [other for other in near if in_row(other.box, control.box)]
    return _caption(control, level, page) if len(level) < len(near) else None


def _on_one_ground(caption: Box, field: Box, page: Page) -> bool:
    """Whether nothing, not even a change of shade, lies between a field and the words."""
    ground = background_of(window(page.grey, caption.grow(3)))
    beside = caption.x2 <= field.x1
    x, y = (field.x1 - 5, field.center[1]) if beside else (caption.x2 + 4, field.y1 - 5)
    spot = window(page.grey, Box(x - 1, y - 1, x + 1, y + 2))
    if field.x1 - caption.x2 > 12 and spot.size and abs(ground - median(spot)) > 7:
        return False
    if not beside and spot.size and abs(ground - median(spot)) > 14:
        return False
    between = window(page.grey, Box(caption.x2 + 8, caption.y1, field.x1 - 8, caption.y2))
    return not between.size or int(between.max()) - int(between.min()) < 30


def _is_surely_caption(
    caption: Control, field: Control, widget: Widget, controls: Sequence[Control], page: Page
) -> bool:
    """The last link of a navigation bar may well stand beside a search box."""
    if _labels_a_tick(caption, controls):
        return False
    if ends_in_colon(caption):
        return True
    if not in_row(caption.box, field.box):
        return widget.evident or (widget.needs_caption and not widget.texts)
    reach = Box(
        caption.box.x1 - 3 * caption.box.height, caption.box.y1, caption.box.x1, caption.box.y2
    )
    before = (c.box for c in controls if c.role == "text" and c.box.intersect(reach))
    in_bar = any(_on_one_ground(box, caption.box.grow(2), page) for box in before)
    far = field.box.x1 - caption.box.x2 > 6 * field.box.height
    return not in_bar and not (field.name and far)


def _follows_picture(words: Box, page: Page) -> bool:
    before = Box(words.x1 - round(2 * page.unit), words.y1, words.x1 - 1, words.y2)
    ground = page.holder_of(words)
    return any(
        len(mark.text) <= 1 and min(mark.box.width, mark.box.height) >= 0.85 * page.unit
        for mark in page.marks_in(before)
        if page.holder_of(mark.box) is ground
    )


def _continued(caption: Control, page: Page) -> str:
    """A tick box's label, with the line that it wraps onto."""
    box = caption.box
    if box.width > 16 * box.height:
        under = Box(box.x1, box.y2, box.x1 + 4, box.y2 + round(1.1 * box.height))
        for mark in page.marks_in(under):
            if mark.text[:1].islower():
                return f"{caption.name} {mark.text}"
    return caption.name
