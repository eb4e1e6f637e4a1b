"""Joins what the role network makes of each box with the words that it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from theia_grounding.language.labels import is_address
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.reading.loose_boxes import box_after, loose_boxes
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import window
from theia_grounding.reading.texts import Mark
from theia_grounding.roles import Guess, guess
from theia_grounding.types import Box
from theia_native.roles import Role

_SURE, _EVIDENT, _LIKELY, _POSSIBLE, _UNLIKELY = 0.9, 0.8, 0.5, 0.3, 0.1
_WORD_SPACE = 0.6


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


def find_widgets(page: Page) -> list[Widget]:
    widgets = [
        widget
        for rect in page.rectangles
        if (widget := _widget(rect.box, page.shapes.guesses[rect.box], page.contents[rect], page))
    ]
    widgets = [widget for widget in widgets if not _is_group(widget, widgets, page)]
    ruled = {box: guess(page.grey, box) for box in loose_boxes(page.shapes, page.unit)}
    for box in sorted(ruled, key=lambda each: ruled[each].chances["other"]):
        widget = _widget(box, ruled[box], page.marks_in(box), page)
        is_new = widget and not any(_is_same(box, other.box) for other in widgets)
        if widget and is_new and not _is_group(widget, widgets, page):
            if rest := next((w for w in widgets if _is_rest_of(widget, w)), None):
                widgets.remove(rest)
                widget = replace(rest, box=replace(rest.box, x1=box.x1), texts=widget.texts)
            widgets.append(_with_label_in_border(widget, page))
    for words in page.texts:
        if field := _field_after(words, widgets, page):
            widgets = [w for w in widgets if not field.box.contains(*w.box.center)] + [field]
    tracks = [box for box, guessed in ruled.items() if guessed.chances["slider"] >= _SURE]
    return [*widgets, *_sliders(tracks, round(page.unit))]


def _widget(box: Box, guessed: Guess, marks: Sequence[Mark], page: Page) -> Widget | None:
    texts = tuple(mark for mark in marks if mark.text and _is_wordlike(mark, marks))
    is_tiny = box.height < 1.4 * page.unit and box.width < 10 * page.unit
    is_blank_field = guessed.role == "textbox" and not marks
    if is_tiny and not is_blank_field and guessed.chances[guessed.role] < _EVIDENT:
        return None  # A cell of a tight table.
    if guessed.role == "window":
        return Widget("window", box, texts)
    may_be_button = guessed.role == "other" and guessed.chances["button"] >= _UNLIKELY
    if (guessed.role == "button" or may_be_button) and texts and _is_one_label(texts):
        return Widget("button", box, texts)
    if guessed.role == "button" and len(texts) == 2 and in_row(texts[0].box, texts[1].box):
        return Widget("combobox", box, texts, False, needs_caption=True)  # A font and its size.
    if box.height < 4 * page.unit and any(is_address(mark.text) for mark in texts[:2]):
        return Widget("textbox", box, texts, evident=box.width < page.bounds.width - 4)
    chance = sum(guessed.chances.get(role, 0) for role in FIELDS_AND_COMBOS)
    if guessed.role == "button" and not marks and box.width > 1.5 * box.height:
        if window(page.grey, box.grow(-3)).min(initial=255) < 255:
            return Widget("button", box, (), False, needs_caption=True)  # It shows a colour.
        chance = _LIKELY
    if len(texts) == 1 and _is_prompt_in(box, texts[0], page):
        chance = max(chance, _LIKELY)
    if chance < _POSSIBLE:
        return None
    if guessed.role == "password" or (not texts and any(mark.masked for mark in marks)):
        return Widget("password", box, ())
    role: Role = "combobox" if guessed.chances["combobox"] > chance / 2 else "textbox"
    return Widget(role, box, texts, chance >= _EVIDENT, needs_caption=chance < _LIKELY)


def _is_prompt_in(box: Box, words: Mark, page: Page) -> bool:
    is_strip = box.height < 6 * page.unit and box.width > max(6 * box.height, 2 * words.box.width)
    return is_strip and words.box.x1 - box.x1 < 1.2 * box.height and page.is_faint(words)


def _field_after(words: Mark, widgets: Sequence[Widget], page: Page) -> Widget | None:
    """A faint or broken outline is worth following where words may be its caption."""
    if len(words.text) < 3 or not words.text[0].isupper():
        return None
    level = [widget for widget in widgets if in_row(widget.box, words.box)]
    if any(widget.box.contains(*words.box.center) for widget in level):
        return None
    if (box := box_after(words.box, page.grey, page.unit)) is None:
        return None
    # JPEG's noise around its text may have cut off the start of a field.
    parts = [widget for widget in level if widget.box.intersect(box)]
    if any(part.box.x1 < box.x1 + 5 or part.role not in FIELDS_AND_COMBOS for part in parts):
        return None
    field = _widget(box, guess(page.grey, box), page.marks_in(box), page)
    if field is None or field.role not in FIELDS_AND_COMBOS:
        return None
    is_likely = field.evident or field.texts[1:] or words.text.endswith(":")
    return replace(field, needs_caption=True) if is_likely else None


def _sliders(on_tracks: Sequence[Box], unit: int) -> Iterator[Widget]:
    """The boxes stand on the edges of a track, on either side of its knob."""
    tracks: list[Box] = []
    for box in sorted(on_tracks, key=lambda each: each.x1):
        part = Box(box.x1, box.y2 - unit, box.x2, box.y2 + unit)
        reach = replace(part, x1=part.x1 - 3 * unit)
        joined = [track for track in tracks if track.intersect(reach) and in_row(track, part)]
        tracks = [*(t for t in tracks if t not in joined), reduce(Box.union, joined, part)]
    return (Widget("slider", track, (), needs_caption=True) for track in tracks)


def _is_group(widget: Widget, others: Sequence[Widget], page: Page) -> bool:
    """The network sees only its rim, and so not the controls that it holds."""
    box = widget.box
    if widget.role == "window" or box.height < 2.5 * page.unit:
        return False
    held = [other.box for other in others if other.evident and other.box.height < 0.7 * box.height]
    held += [tick for tick, _ in page.shapes.toggles if 2.5 * tick.height < box.height]
    cells = [
        rect.box for rect, marks in page.contents.items() if rect and marks and rect.box != box
    ]
    is_table = sum(box.intersect(cell) == cell for cell in cells) > 2
    return is_table or any(box.intersect(each) == each for each in held)


def _is_rest_of(start: Widget, rest: Widget) -> bool:
    """A selection as high as its field cuts it in two."""
    adjoins = abs(rest.box.x1 - start.box.x2) <= 1 and abs(rest.box.y2 - start.box.y2) <= 1
    return adjoins and bool(start.texts) and not rest.texts and rest.role in FIELDS_AND_COMBOS


def _is_same(a: Box, b: Box) -> bool:
    return a.contains(*b.center) or b.contains(*a.center)


def _is_wordlike(mark: Mark, marks: Sequence[Mark]) -> bool:
    """A single character beside words is an icon or an arrow."""
    alone = len(marks) == 1 and mark.confidence > 0.9
    return len(mark.text) > 1 or alone or mark.text.isdigit()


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
    return replace(field, label=label, texts=tuple(m for m in field.texts if m is not label))
