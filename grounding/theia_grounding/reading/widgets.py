"""Joins what the networks make of each box with the words that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from theia_grounding.language.labels import is_address
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import window
from theia_grounding.reading.texts import Mark
from theia_grounding.roles import Guess, Spot, guess
from theia_grounding.types import Box
from theia_native.roles import Role

_SURE, _EVIDENT, _LIKELY, _POSSIBLE, _UNLIKELY = 0.9, 0.8, 0.5, 0.3, 0.1
_WORD_SPACE = 0.6
_TALLEST_LINE = 5
"""In heights of a line of text. The detector may not tell a taller text area from a blank."""


@dataclass(frozen=True, slots=True)
class Widget:
    role: Role
    box: Box
    texts: tuple[Mark, ...]
    evident: bool = True
    """False for a field that could as well be a selected row or a rule under some words."""
    needs_caption: bool = False
    label: Mark | None = None
    """A label set into its border."""


def find_widgets(page: Page, spots: Sequence[Spot]) -> list[Widget]:
    """Rectangles have exact boxes. The detector knows more of their setting, and needs no frame."""
    spots = [spot for spot in spots if spot.kind != "icon"]
    widgets = [
        widget
        for rect in page.rectangles
        if (widget := _framed(rect.box, page.contents[rect], spots, page))
    ]
    # Of a text area, it may see only a part.
    spots = [spot for spot in spots if not _has_many_lines(spot.box, page)]
    for box in underlined(spots, page.shapes.rules, page.unit):
        if not any(box.grow(-3).intersect(other.box) for other in widgets):
            field = _framed(box, page.marks_in(box), spots, page)
            widgets += [_with_label_in_border(field, page)] if field else []
    widgets = [widget for widget in widgets if not _is_group(widget, widgets, page)]
    for spot in (each for each in spots if each.chance >= _EVIDENT):
        if spot.kind == "colour" and not _has_frame(spot.box, page):
            continue  # It may be any part of a picture.
        known = (*(widget.box for widget in widgets), *(box for box, _ in page.shapes.toggles))
        if not any(map(spot.box.is_on, known)):
            widgets.append(_unframed(spot, page))
    return widgets


def _has_many_lines(box: Box, page: Page) -> bool:
    """More than its content and a caption."""
    lines = sorted((mark.box for mark in page.marks_in(box) if mark.text), key=lambda b: b.y1)
    return sum(not in_row(*two) for two in pairwise(lines)) >= 2


def _has_frame(box: Box, page: Page) -> bool:
    frames = (rect.box for rect in page.rectangles if 0.3 < rect.box.area / box.area < 2)
    return any(frame.contains(*box.center) for frame in frames)


def underlined(spots: Sequence[Spot], rules: Sequence[Box], unit: float) -> Iterator[Box]:
    """A rule under a detected field gives its true length."""
    for box in (s.box for s in spots if s.kind in FIELDS_AND_COMBOS and s.chance >= _LIKELY):
        for rule in rules:
            is_under = abs(rule.y1 - box.y2) <= unit / 2 and rule.y1 > box.center[1]
            if is_under and rule.x1 < box.center[0] < rule.x2 and rule.width > 0.6 * box.width:
                yield Box(rule.x1, box.y1, rule.x2, rule.y1)


def _spot_in(frame: Box, guessed: Guess, spots: Sequence[Spot]) -> Spot | None:
    """Of a long field, only an end may be detected. Its arrow may have a frame of its own."""
    is_field = guessed.role in FIELDS_AND_COMBOS
    for spot in spots:
        box, shared = spot.box, frame.intersect(spot.box)
        if not shared or shared.height < 0.6 * max(frame.height, box.height):
            continue
        is_most = shared.width >= 0.45 * box.width or (is_field and spot.kind in FIELDS_AND_COMBOS)
        if is_most and shared.width >= 0.55 * min(frame.width, box.width):
            return spot
    return None


def _framed(box: Box, marks: Sequence[Mark], spots: Sequence[Spot], page: Page) -> Widget | None:
    guessed = page.shapes.guesses.get(box) or guess(page.grey, box)
    spot, texts = _spot_in(box, guessed, spots), _words_among(marks)
    is_white = not marks and window(page.grey, box.grow(-3)).min(initial=255) == 255
    is_other_kind = spot and spot.kind in ("slider", "colour") and spot.chance >= _EVIDENT
    if is_other_kind and not (texts or is_white):
        return None
    if guessed.role == "window":
        return Widget("window", box, texts)
    if box.height < 4 * page.unit and any(is_address(mark.text) for mark in texts[:2]):
        return Widget("textbox", box, texts, evident=box.width < page.bounds.width - 4)
    chances = _field_chances(guessed, spot, is_tall=box.height > _TALLEST_LINE * page.unit)
    chance = sum(chances.values())
    if is_white and guessed.role in ("textbox", "button") and box.width > 1.5 * box.height:
        chance = max(chance, _LIKELY)  # It is seldom a button, or a patch of white.
    elif spot and spot.kind in FIELDS_AND_COMBOS and spot.chance >= _SURE:
        chance = max(chance, _LIKELY * (guessed.role != "button"))
    may_be_button = guessed.role == "other" and guessed.chances["button"] >= _UNLIKELY
    is_tiny = box.height < 1.4 * page.unit and box.width < 10 * page.unit
    if chance < _LIKELY and (guessed.role == "button" or may_be_button) and texts:
        is_cell = is_tiny and guessed.chances[guessed.role] < _EVIDENT
        if _is_one_label(texts) and not is_cell:
            return Widget("button", box, texts)
    if chance < _POSSIBLE:
        return None
    if guessed.role == "password" or (not texts and any(mark.masked for mark in marks)):
        return Widget("password", box, ())
    role: Role = "combobox" if chances["combobox"] > chances["textbox"] else "textbox"
    return Widget(role, box, texts, chance >= _EVIDENT, needs_caption=chance < _LIKELY)


def _field_chances(guessed: Guess, spot: Spot | None, *, is_tall: bool) -> dict[str, float]:
    """It takes both networks to make a field evident."""
    own: dict[str, float] = {role: guessed.chances.get(role, 0) for role in FIELDS_AND_COMBOS}
    detected = {str(spot.kind): spot.chance**2} if spot else {}
    both = {role: 0.55 * chance + 0.45 * detected.get(role, 0) for role, chance in own.items()}
    return max(own, both, key=lambda each: sum(each.values())) if is_tall else both


def _unframed(spot: Spot, page: Page) -> Widget:
    marks = page.marks_in(spot.box)
    if spot.kind not in ("textbox", "combobox"):
        is_slider = spot.kind == "slider"
        return Widget("slider" if is_slider else "button", spot.box, (), True, not is_slider)
    texts = _words_among(marks)
    if not texts and any(mark.masked for mark in marks):
        return Widget("password", spot.box, ())
    field = Widget(spot.kind, spot.box, texts, needs_caption=spot.chance < _SURE)
    return _with_label_in_border(field, page)


def _words_among(marks: Sequence[Mark]) -> tuple[Mark, ...]:
    """A single character beside words is an icon or an arrow."""
    return tuple(
        mark
        for mark in marks
        if len(mark.text) > 1
        or mark.text.isdigit()
        or (mark.text and len(marks) == 1 and mark.confidence > 0.9)
    )


def _is_group(widget: Widget, others: Sequence[Widget], page: Page) -> bool:
    """The network sees only its rim, and so not the controls that it holds."""
    box = widget.box
    if widget.role == "window" or box.height < 2.5 * page.unit:
        return False
    held = [other.box for other in others if other.evident and other.box.height < 0.7 * box.height]
    held += [tick for tick, _ in page.shapes.toggles if 2.5 * tick.height < box.height]
    cells = {page.holder_of(mark.box) for mark in page.marks_in(box)}
    is_table = sum(box.intersect(c.box) == c.box != box for c in cells if c) > 2
    return is_table or any(box.intersect(each) == each for each in held)


def _is_one_label(texts: Sequence[Mark]) -> bool:
    """In large type, its words may have been found one by one."""
    first = texts[0].box
    row = sorted((mark.box for mark in texts if in_row(first, mark.box)), key=lambda box: box.x1)
    are_words = all(len(mark.text) > 1 for mark in texts)  # Not an icon, read as a sign.
    space = _WORD_SPACE * max(box.height for box in row)
    gaps = (after.x1 - word.x2 for word, after in pairwise(row))
    lines = sorted((mark.box for mark in texts), key=lambda box: box.y1)
    leading = [(b.y1 - a.y2) / max(a.height, b.height) for a, b in pairwise(lines)]
    is_menu = sum(each for each in leading if each > 0.8) > 1.1
    return len(texts) <= 3 and not is_menu and all(are_words and gap <= space for gap in gaps)


def _with_label_in_border(field: Widget, page: Page) -> Widget:
    box, unit = field.box, round(page.unit)
    notch = Box(box.x1, box.y1 - unit // 3, box.x1 + 3 * unit, box.y1 + unit // 3)
    label = next((mark for mark in page.marks_in(notch) if len(mark.text) > 1), None)
    texts = tuple(mark for mark in field.texts if mark is not label)
    return replace(field, label=label, texts=texts, needs_caption=False) if label else field
