"""Names fields and tick boxes after the words beside them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import dist

import numpy as np

from theia_grounding.language.labels import key_of
from theia_grounding.matching.captions import caption_of, ends_in_colon, in_row, mirrored_caption
from theia_grounding.matching.roles import CAPTIONS, TICKS
from theia_grounding.reading.caption_ranking import captions_of
from theia_grounding.reading.page import Page
from theia_grounding.reading.widgets import Widget
from theia_grounding.types import Box, Control

SURE, _POSSIBLE = 0.7, 0.35
"""Words that are only possibly a caption only describe their field, and rival it."""
_KINDS = {"password": "textbox", "button": "colour"}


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
        return [c for c in near if not c.box.is_on(box)]


def with_captions(
    controls: list[Control], widgets: Mapping[Control, Widget], page: Page
) -> list[Control]:
    """Captions become labels. A widget that is a field only if it has one is dropped without."""
    rows = _Rows(controls, round(4 * page.unit))
    fields = {c: w for c, w in widgets.items() if w.role not in ("window", "tab", "button")}
    fields |= {c: w for c, w in widgets.items() if w.needs_caption}
    changed = {c.key: c for c in _named_fields(fields, controls, rows, page)}
    for control in controls:
        if control.role in TICKS:
            changed |= {c.key: c for c in _named_tick(control, rows.around(control), page)}
        elif control.role == "button" and control.name:
            # A file input or a chooser also goes by the caption before it.
            caption = caption_of(control, rows.around(control))
            if caption and in_row(caption.box, control.box) and ends_in_colon(caption):
                changed[control.key] = replace(control, description=caption.name)
    unnamed = {c.key for c, widget in fields.items() if widget.needs_caption} - changed.keys()
    return [changed.get(c.key, c) for c in controls if c.key not in unnamed]


def _named_fields(
    fields: Mapping[Control, Widget], controls: Sequence[Control], rows: _Rows, page: Page
) -> Iterator[Control]:
    """And their captions. Of several that share one, the nearest has it as its name."""
    ranked = captions_of({c.box: _KINDS.get(c.role, c.role) for c in fields}, page)
    words = {control.box: control for control in controls if control.role in CAPTIONS}
    captioned = []
    for field in (control for control, widget in fields.items() if not widget.label):
        mark, chance = ranked.get(field.box, (None, 0))
        if mirrored := mirrored_caption(field, rows.level_with(field)):
            captioned.append((field, mirrored, 1.0))
        elif mark and mark.box in words and chance >= _POSSIBLE:
            captioned.append((field, words[mark.box], chance))
    taken = set()
    for field, caption, chance in sorted(captioned, key=lambda each: _distance(*each[:2])):
        name = caption.name.rstrip(":：* ").lstrip(": ")
        widget = fields[field]
        # The words over a selected row are another row.
        may_be_row = widget.texts and not widget.evident and not in_row(caption.box, field.box)
        is_sure = chance >= SURE and (ends_in_colon(caption) or not may_be_row)
        is_sure = is_sure and not _labels_a_tick(caption, rows.around(caption))
        if widget.needs_caption and not is_sure:
            continue
        if not is_sure or caption in taken:
            yield replace(field, description=name)
            continue
        taken.add(caption)
        yield replace(field, name=name, description=field.name, confidence=caption.confidence)
        yield replace(caption, role="label", parent=field.key)


def _distance(field: Control, caption: Control) -> float:
    return dist((field.box.x1, field.box.y1), (caption.box.x1, caption.box.y1))


def _named_tick(tick: Control, near: Sequence[Control], page: Page) -> Iterator[Control]:
    caption = _label_of(tick, near)
    tick = replace(tick, description=_words_before(tick, caption, near))
    if caption is None:
        yield tick
        return
    yield replace(tick, name=_continued(caption, page), confidence=caption.confidence)
    yield replace(caption, parent=tick.key)


def _label_of(tick: Control, near: Sequence[Control]) -> Control | None:
    caption = caption_of(tick, near)
    if caption is None:
        return None
    if len(key_of(caption.name)) < 1 + (caption.name.isascii() and not ends_in_colon(caption)):
        return None
    if tick.role != "switch":
        return caption
    # A settings row has its name over a line that explains it.
    stack = (c for c in near if abs(c.box.x1 - caption.box.x1) <= 4 and c.box.y2 > tick.box.y1)
    return min((c for c in stack if c.role == "text"), key=lambda c: c.box.y1, default=caption)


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


def _continued(caption: Control, page: Page) -> str:
    """A tick box's label, with the line that it wraps onto."""
    box = caption.box
    if box.width > 16 * box.height:
        under = Box(box.x1, box.y2, box.x1 + 4, box.y2 + round(1.1 * box.height))
        for mark in page.marks_in(under):
            if mark.text[:1].islower():
                return f"{caption.name} {mark.text}"
    return caption.name
