"""Which of the icons on a page are controls in their own right."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from theia_grounding.icons.vocabulary import SWATCH, UNKNOWN
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.icon_scores import OF_WINDOW
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.reading.page import Page
from theia_grounding.reading.texts import HIGHEST_CONFIDENCE, Mark
from theia_grounding.roles import Spot
from theia_grounding.types import Box, Control

_WHITE = 250
_SURE_SWATCH = 0.8
_WINDOW_BUTTONS = re.compile(r"[-_–一] ?[Oo0□口回] ?[Xx×区]")


def word_boxes(page: Page) -> list[Box]:
    """Where there is no need to look for icons."""
    return [mark.box for mark in page.marks if _is_words(mark) and not _is_toolbar(mark, page)]


def _is_toolbar(mark: Mark, page: Page) -> bool:
    """A row of icons can pass for a line of large letters, but does not read well."""
    return mark.box.height > 1.5 * page.unit and mark.confidence < 0.97


def _is_words(mark: Mark) -> bool:
    if len(mark.text) > 2:  # Not "- O X", which are a window's buttons.
        return mark.confidence > 0.85 and max(map(len, mark.text.split())) > 1
    if mark.text:
        return len(mark.text) == 2 and mark.confidence > 0.97 and mark.text.isalnum()
    return mark.masked or (mark.box.width > 20 * mark.box.height and len(mark.pieces) > 8)


def with_icons(controls: Sequence[Control], icons: Sequence[Control], page: Page) -> list[Control]:
    """A labelled icon is an "image" among the text. A magnifier in a field describes it."""
    fields = [control for control in controls if control.role in FIELDS_AND_COMBOS]
    searches, alone = set[Control](), []
    for icon in icons:
        if icon.name == "search":
            searches |= {field for field in fields if field.box.contains(*icon.box.center)}
        if not any(_leads(icon.box, field.box) for field in fields):
            found = replace(icon, confidence=min(icon.confidence, HIGHEST_CONFIDENCE))
            labelled = _has_label(icon.box, page) or _steps_a_field(icon, fields)
            alone.append(replace(found, role="image", source="ocr") if labelled else found)
    described = [
        replace(c, description="search") if c in searches and not c.description else c
        for c in controls
    ]
    read = list(_read_crosses(page))
    alone = [icon for icon in alone if not any(x.box.contains(*icon.box.center) for x in read)]
    return [*described, *alone, *read, *_search_wells(icons, fields, page)]


def swatches(spots: Sequence[Spot]) -> Iterator[Control]:
    """A patch of colour has no name. The ranking finds it by its hue and its place."""
    for spot in spots:
        if spot.kind == "colour" and spot.chance >= _SURE_SWATCH:
            likeness = (SWATCH, spot.chance)
            yield Control("icon", UNKNOWN, spot.box, source="icon", likenesses=(likeness,))


def _search_wells(
    icons: Sequence[Control], fields: Sequence[Control], page: Page
) -> Iterator[Control]:
    """A white strip on a darker ground that ends in a magnifier, as over a photograph."""
    for icon in (each for each in icons if each.name == "search"):
        well = page.holder_of(icon.box)
        if well is None or any(field.box.intersect(well.box) for field in fields):
            continue
        box, is_white = well.box, well.shade >= _WHITE > well.surround + 20
        is_strip = box.height < 5 * page.unit and 6 < box.width / box.height < 20
        if is_white and is_strip and box.x2 - icon.box.x2 < box.height:
            yield Control("textbox", "", box, "", "search", icon.confidence, source="ocr")


def _read_crosses(page: Page) -> Iterator[Control]:
    """A window's buttons in small frames run together, and read as a dash, a ring and a cross."""
    for mark in page.texts:
        box = mark.box
        if _WINDOW_BUTTONS.fullmatch(mark.text) and 3 <= box.width / box.height <= 5:
            last = replace(box, x1=box.x2 - box.height)
            yield Control("icon", "close", last, "", OF_WINDOW, mark.confidence, source="icon")


def _leads(icon: Box, field: Box) -> bool:
    long = field.width > 4 * field.height
    return long and field.contains(*icon.center) and icon.center[0] - field.x1 < field.height


def _has_label(icon: Box, page: Page) -> bool:
    """The disk beside "Save As" does not mean Save: where there are words, they decide."""
    size = max(icon.height, round(page.unit))
    beside = Box(icon.x2, icon.y1, icon.x2 + round(1.2 * size), icon.y2)
    under = Box(icon.x1, icon.y2, icon.x2, icon.y2 + round(2 * page.unit))
    holder = page.holder_of(icon)
    labels = [mark for mark in page.marks_in(beside) if page.holder_of(mark.box) is holder]
    labels += [m for m in page.marks_in(under) if abs(m.box.center[0] - icon.center[0]) <= 2]
    return any(mark.text and _is_words(mark) for mark in labels)


def _steps_a_field(icon: Control, fields: Sequence[Control]) -> bool:
    """The minus and plus of a number field are not Remove and Add, but go by its caption."""
    if icon.name not in {"minus", "add"}:
        return False
    if any(field.box.contains(*icon.box.center) for field in fields):
        return True
    return any(
        in_row(field.box, icon.box) and abs(icon.box.x1 - field.box.x2) <= 2 * field.box.height
        for field in fields
        if field.value[:1].isdigit() or icon.name == "minus"
    )
