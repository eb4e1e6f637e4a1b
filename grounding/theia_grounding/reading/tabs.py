"""Finds the words that are on tabs."""

from collections.abc import Sequence

from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.reading.page import Page
from theia_grounding.reading.texts import Mark, is_word_shaped
from theia_grounding.reading.widgets import Widget
from theia_grounding.roles import chance_of_tab
from theia_grounding.types import Box

_SURE, _LIKELY = 0.95, 0.5
_LONGEST, _WIDEST_GAP = 22, 12
"""In heights of the words."""


def tabs_in(page: Page, widgets: Sequence[Widget]) -> list[Mark]:
    """One that is sure vouches for the likely ones along its row."""
    typed = {m for w in widgets if w.evident and w.role in FIELDS_AND_COMBOS for m in w.texts}
    framed = {m for r in page.rectangles if r.box.height < 4 * page.unit for m in page.contents[r]}
    short = {mark for mark in page.texts if _is_short(mark)} - typed
    chances = {
        mark: chance_of_tab(page.grey, mark.box)
        for mark in page.texts
        if mark in short and (mark in framed or short.intersection(_beside(mark, page)))
    }
    tabs = [mark for mark, chance in chances.items() if chance >= _SURE]
    for tab in tabs:
        tabs += [m for m in _beside(tab, page) if chances.get(m, 0) >= _LIKELY and m not in tabs]
    pressed = {mark for w in widgets if w.role == "button" for mark in w.texts}
    return [tab for tab in tabs if tab not in pressed or set(tabs) & set(_beside(tab, page))]


def _is_short(mark: Mark) -> bool:
    is_label = len(mark.text) > 1 and is_word_shaped(mark.box) and not mark.text.endswith(":")
    return is_label and mark.box.width < _LONGEST * mark.box.height


def _beside(mark: Mark, page: Page) -> list[Mark]:
    box, gap = mark.box, _WIDEST_GAP * mark.box.height
    row = page.marks_in(Box(box.x1 - gap, box.y1, box.x2 + gap, box.y2))
    return [other for other in row if other is not mark]
