"""Proposes the boxes that may hold an icon, and has them named."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from xxhash import xxh3_128_intdigest

from theia_grounding.icons import Icon, IconReader
from theia_grounding.matching.roles import FIELDS
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import outer_boxes, window
from theia_grounding.reading.recent import Recent
from theia_grounding.reading.texts import Mark
from theia_grounding.types import Box, Control, Image

_CACHED_ICONS = 8192
_SMALLEST = 7


class Pictures:
    def __init__(self) -> None:
        self._known: Recent[int, tuple[Icon | None]] = Recent(_CACHED_ICONS)

    @cached_property
    def _reader(self) -> IconReader:
        return IconReader()

    def icons(self, image: Image, boxes: Sequence[Box]) -> list[Control]:
        keys = [_hash(image, box) for box in boxes]
        named = {key: known[0] for key in keys if (known := self._known.get(key))}
        new = {key: box for key, box in zip(keys, boxes, strict=True) if key not in named}
        if new:
            for key, icon in zip(new, self._reader.name(image, list(new.values())), strict=True):
                named[key] = icon
                self._known.put(key, (icon,))
        return [
            Control("icon", icon.concept, box, confidence=min(icon.confidence, 0.999))
            for key, box in zip(keys, boxes, strict=True)
            if (icon := named[key])
        ]


def _hash(image: Image, box: Box) -> int:
    crop = np.ascontiguousarray(window(image.pixels, box.grow(2))[..., :3])
    return xxh3_128_intdigest(crop.data, seed=crop.shape[1])


def propose(page: Page, controls: Sequence[Control]) -> list[Box]:
    """Clusters of ink that are not words, and that have no words of their own beside them."""
    pieces = [piece for mark in page.marks if not _is_words(mark) for piece in mark.pieces]
    pieces += [box for box, role in page.shapes.toggles if role != "switch"]
    fields = [control.box for control in controls if control.role in FIELDS]
    return [
        box
        for box in _clusters(pieces, page)
        if _SMALLEST <= max(box.width, box.height) <= 5 * page.unit
        if box.width <= 2.2 * box.height or (box.height <= 5 and box.width <= 2 * page.unit)
        if any(field.contains(*box.center) for field in fields) or not _has_label(box, page)
    ]


def _is_words(mark: Mark) -> bool:
    if mark.text:
        return len(mark.text) > 2 and mark.confidence > 0.85 or _is_short_word(mark)
    return mark.masked or (mark.box.width > 20 * mark.box.height and len(mark.pieces) > 8)


def _is_short_word(mark: Mark) -> bool:
    return len(mark.text) == 2 and mark.confidence > 0.97 and mark.text.isalpha()


def _clusters(pieces: Sequence[Box], page: Page) -> list[Box]:
    mask = np.zeros_like(page.grey)
    reach = max(1, round(page.unit / 12))
    for piece in pieces:
        # Bars and dots stand further from each other than the parts of a drawing do.
        thin = piece.height <= 3 * reach + 1
        dx = 2 * reach if thin and piece.width <= 3 * reach + 1 else reach
        dy = 3 * reach if thin else reach
        window(mask, Box(piece.x1 - dx, piece.y1 - dy, piece.x2 + dx, piece.y2 + dy))[:] = 1
    corners = np.array([(p.x1, p.y1, p.x2, p.y2) for p in pieces]).reshape(-1, 4)
    clusters = []
    for blob in outer_boxes(mask):
        after, before = corners[:, :2] >= (blob.x1, blob.y1), corners[:, 2:] <= (blob.x2, blob.y2)
        parts = corners[(after & before).all(axis=1)]
        if len(parts):
            clusters.append(
                Box(*parts[:, :2].min(axis=0).tolist(), *parts[:, 2:].max(axis=0).tolist())
            )
    return clusters


def _has_label(box: Box, page: Page) -> bool:
    """The disk beside "Save As" does not mean Save: where there are words, they decide."""
    size = max(box.height, round(page.unit))
    beside = Box(box.x2, box.y1, box.x2 + size, box.y2)
    holder = page.holders([box])[0]
    if any(_is_words(m) and m.text and page.holder[m] is holder for m in page.marks_in(beside)):
        return True
    under = Box(box.x1, box.y2, box.x2, box.y2 + round(1.3 * page.unit))
    return any(
        _is_words(mark) and abs(mark.box.center[0] - box.center[0]) <= 2
        for mark in page.marks_in(under)
    )
