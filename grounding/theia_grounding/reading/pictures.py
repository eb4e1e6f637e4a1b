"""The icons of a page, looked for again only in the rows that changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from theia_grounding.icons import IconReader
from theia_grounding.matching.roles import FIELDS
from theia_grounding.reading.changes import CONTEXT, REMEMBERED_SIZES, changes, shares_rows
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import Plane
from theia_grounding.reading.recent import Recent
from theia_grounding.reading.texts import Mark
from theia_grounding.types import Box, Control, Image


class Pictures:
    def __init__(self) -> None:
        self._last: Recent[tuple[int, ...], tuple[Plane, list[Control]]] = Recent(REMEMBERED_SIZES)

    @cached_property
    def _reader(self) -> IconReader:
        return IconReader()

    def icons(self, image: Image, page: Page, controls: Sequence[Control]) -> list[Control]:
        last = self._last.get(page.grey.shape)
        changed = changes(last[0], page.grey) if last else None
        if last is None or changed is None:
            icons = self.icons_in(image, page, image.bounds)
        else:
            icons = last[1]
            for change in changed:
                strip = Box(0, change.y1, image.bounds.x2, change.y2).grow(CONTEXT)
                icons = [icon for icon in icons if not shares_rows(icon.box, change)] + [
                    icon
                    for icon in self.icons_in(image, page, strip)
                    if shares_rows(icon.box, change)
                ]
        self._last.put(page.grey.shape, (page.grey, icons))
        return [icon for icon in icons if not is_decoration(icon.box, page, controls)]

    def icons_in(self, image: Image, page: Page, area: Box) -> list[Control]:
        area = area.intersect(image.bounds) or image.bounds
        words = [m.box.shift(-area.x1, -area.y1) for m in page.marks_in(area) if _is_words(m)]
        found = self._reader.find(image if area == image.bounds else image.crop(area), words)
        return [
            replace(icon, box=icon.box.shift(area.x1, area.y1), confidence=icon.confidence * 0.999)
            for icon in found
        ]


def _is_words(mark: Mark) -> bool:
    if len(mark.text) > 2:
        return mark.confidence > 0.85
    if mark.text:
        return len(mark.text) == 2 and mark.confidence > 0.97 and mark.text.isalnum()
    return mark.masked or (mark.box.width > 20 * mark.box.height and len(mark.pieces) > 8)


def is_decoration(icon: Box, page: Page, controls: Sequence[Control]) -> bool:
    """The disk beside "Save As" does not mean Save: where there are words, they decide."""
    size = max(icon.height, round(page.unit))
    beside = Box(icon.x2, icon.y1, icon.x2 + round(1.2 * size), icon.y2)
    under = Box(icon.x1, icon.y2, icon.x2, icon.y2 + round(1.3 * page.unit))
    holder = page.holder_of(icon)
    labels = [mark for mark in page.marks_in(beside) if page.holder_of(mark.box) is holder]
    labels += [m for m in page.marks_in(under) if abs(m.box.center[0] - icon.center[0]) <= 2]
    if not any(mark.text and _is_words(mark) for mark in labels):
        return False
    return not any(c.role in FIELDS and c.box.contains(*icon.center) for c in controls)
