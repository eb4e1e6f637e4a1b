"""Turns the marks and rectangles of a page into controls with roles and names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theia_grounding.language.glossary import translations
from theia_grounding.language.labels import key_of, words_of
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.roles import FIELDS_AND_COMBOS, TICKS
from theia_grounding.reading.naming import with_captions
from theia_grounding.reading.page import Page
from theia_grounding.reading.tabs import tabs_in
from theia_grounding.reading.texts import Mark, joined
from theia_grounding.reading.widgets import Widget, find_widgets
from theia_grounding.roles import Spot
from theia_grounding.types import Box, Control
from theia_native.roles import Role, Roles

_SHAPE_CONFIDENCE = _SURE_STATE = 0.95
_NO_TOGGLES: Roles = frozenset({"button", "combobox", "tab", "window"})
_SENTENCE_END = re.compile(r"[^\s.][.。]$")
_MENUS = ("file", "edit", "view", "help", "tools", "window", "options")
_HEADING, _LARGEST_TICK_BOX = 1.65, 1.9
"""In heights of a line of text."""


def find_controls(page: Page, spots: Sequence[Spot]) -> list[Control]:
    widgets = find_widgets(page, spots)
    tabs = tabs_in(page, widgets)
    widgets = [
        replace(w, role="tab") if w.role == "button" and w.texts and w.texts[0] in tabs else w
        for w in widgets
        if w.role != "window" or not any(mark in tabs for mark in w.texts)
    ]
    taken = {mark for w in widgets if w.role in ("button", "tab", "window") for mark in w.texts}
    taken |= {widget.label for widget in widgets if widget.label}
    # A field's content stays text as well, in case the "field" is a row, a tab or a cell.
    prompts = {mark for w in widgets for mark in w.texts if _is_prompt(mark, w, page)}
    free = [mark for mark in page.texts if mark not in taken]
    known: dict[Mark, Role] = dict.fromkeys(tabs, "tab")
    known |= dict.fromkeys(_menu_bars(free), "menu")
    known |= dict.fromkeys(prompts, "label")
    texts = [_text_control(known.get(mark) or _text_role(mark, page), mark) for mark in free]
    by_control = {_with_states(_widget_control(widget, page), page): widget for widget in widgets}
    toggles = [
        _with_states(_control(role, box), page)
        for box, role in page.shapes.toggles
        if role == "switch" or box.height <= _LARGEST_TICK_BOX * page.unit
        if not any(w.box.contains(*box.center) for w in widgets if w.role in _NO_TOGGLES)
    ]
    controls = with_captions([*by_control, *toggles, *texts], by_control, page)
    return controls + [_text_control("text", mark) for mark in _wrapped(free, page)]


def _with_states(control: Control, page: Page) -> Control:
    if (guessed := page.shapes.guesses.get(control.box)) is None:
        return control
    is_clear = control.role in TICKS and max(guessed.checked, 1 - guessed.checked) >= _SURE_STATE
    checked = guessed.checked > 0.5 if is_clear else None
    return replace(control, checked=checked, enabled=guessed.disabled < _SURE_STATE)


def _is_prompt(mark: Mark, widget: Widget, page: Page) -> bool:
    box = widget.box
    is_field = widget.evident and box.width > 3 * box.height and len(widget.texts) <= 2
    return is_field and page.is_faint(mark)


def _control(
    role: Role, box: Box, name: str = "", confidence: float = _SHAPE_CONFIDENCE
) -> Control:
    key = f"{role}@{box.x1},{box.y1},{box.x2}"
    return Control(role, name, box, confidence=confidence, key=key, source="ocr")


def _text_control(role: Role, mark: Mark) -> Control:
    return _control(role, mark.box, mark.text, mark.confidence)


def _widget_control(widget: Widget, page: Page) -> Control:
    control = _control(widget.role, widget.box)
    if widget.label:
        value = " ".join(mark.text for mark in widget.texts)
        return replace(control, name=widget.label.text.strip("-—_* "), value=value)
    if not widget.texts:
        return control
    # A lone character at the far end of a field is its icon.
    first = widget.texts[0]
    ordered = tuple(
        m for m in widget.texts if len(m.text) > 1 or m.box.x1 < first.box.x2 + 4 * page.unit
    )
    if not all(in_row(ordered[0].box, mark.box) for mark in ordered):
        ordered = tuple(sorted(ordered, key=lambda mark: mark.box.y1))
        if widget.role == "textbox" and _has_caption_inside(ordered, widget, page):
            rest = sorted(ordered[1:], key=lambda mark: mark.box.x1)
            return replace(control, name=ordered[0].text, value=joined(rest).text)
    shown = joined(ordered)
    control = replace(control, confidence=shown.confidence)
    if widget.role in FIELDS_AND_COMBOS and shown.text == "Q":
        return control  # So a magnifying glass is read.
    if widget.role not in FIELDS_AND_COMBOS or page.is_faint(shown):
        # Pale words in a drop-down list may be its prompt, or its greyed-out option.
        return replace(control, name=shown.text, value=shown.text * (widget.role == "combobox"))
    return replace(control, value=shown.text)


def _has_caption_inside(texts: Sequence[Mark], widget: Widget, page: Page) -> bool:
    """Pale words over one line of content, as GNOME and Material Design draw a field."""
    caption, first, last = texts[0], texts[1].box, texts[-1].box
    is_low = widget.box.height < 6 * page.unit
    return is_low and page.is_faint(caption) and in_row(first, last) and caption.box.y2 <= first.y1


def _text_role(mark: Mark, page: Page) -> Role:
    is_sentence = _SENTENCE_END.search(mark.text) and _ends_prose(mark, page)
    if is_sentence or mark.text.endswith((":", "：")):
        return "label"
    # By its letters, in case a picture is part of the line.
    large = [piece for piece in mark.pieces if piece.height > 1.1 * page.unit]
    is_large = mark.box.height > _HEADING * page.unit and len(large) > max(2, len(mark.pieces) / 2)
    return "heading" if is_large else "text"


def _ends_prose(mark: Mark, page: Page) -> bool:
    """A short line with a full stop may be an abbreviation, unless it follows on from another."""
    box = mark.box
    above = page.marks_in(Box(box.x1, box.y1 - round(1.6 * box.height), box.x1 + 2, box.y1))
    return any(len(words_of(line.text)) > 2 for line in (mark, *above))


def _menu_bars(texts: Sequence[Mark]) -> set[Mark]:
    """Short words side by side, two of which are what menu bars usually hold."""
    usual = {key for name in _MENUS for key in (name, *translations(name))}
    known = [mark for mark in texts if key_of(mark.text) in usual]
    menus: set[Mark] = set()
    for seed in known:
        if seed in menus or sum(in_row(seed.box, mark.box) for mark in known) < 2:
            continue
        bars: list[list[Mark]] = []
        for mark in (each for each in texts if in_row(seed.box, each.box)):
            if not bars or mark.box.x1 - bars[-1][-1].box.x2 > 3.5 * seed.box.height:
                bars.append([])
            bars[-1].append(mark)
        for bar in bars:
            if len({key_of(mark.text) for mark in bar} & usual) >= 2:
                menus.update(bar)
    return menus


def _wrapped(texts: Sequence[Mark], page: Page) -> Iterator[Mark]:
    """Labels set in two or three lines, as under a desktop icon or in a narrow list."""
    for first in texts:
        lines = [first]
        while (
            len(first.text) > 1
            and len(lines) < 3
            and (following := _next_line(lines[-1].box, page))
        ):
            lines.append(following)
            yield joined(lines)


def _next_line(box: Box, page: Page) -> Mark | None:
    """Centred under a line, or flush with it and not the start of a label of its own."""
    size = max(box.height, page.unit)
    under = Box(box.x1, box.y2, box.x2, box.y2 + round(1.5 * size))
    for mark in page.marks_in(under) if box.width <= 14 * box.height else ():
        centred = abs(mark.box.center[0] - box.center[0]) <= 3
        flush = abs(mark.box.x1 - box.x1) <= 2
        tight = mark.box.y1 - box.y2 <= 0.65 * size
        runs_on = tight and (centred or mark.text[:1].islower()) if flush else centred
        if len(mark.text) > 1 and runs_on:
            return mark
    return None
