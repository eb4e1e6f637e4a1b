"""The chance that some words are a field's caption, by a small network that weighs the layout.

Lengths are in heights of a line of text. Boxes are four rows of edges, with a column for each.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theia_grounding.meaning.ranking import ranking_in
from theia_grounding.priority import give_way_if_asked
from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import background_of, median, window
from theia_grounding.reading.texts import SMALLEST_TEXT, UNKNOWN_WORDS, Mark
from theia_grounding.roles.detector import KINDS
from theia_grounding.types import Box

FILE = Path(__file__).with_name("captions.npz")
_FAR, _NEAR, _WIDEST_CAPTION = 60, 10, 30
_AT_ONCE = 32
"""Fields, each of which is set against every mark."""

Array = NDArray[Any]


def captions_of(fields: Mapping[Box, str], page: Page) -> dict[Box, tuple[Mark, float]]:
    """The likeliest for each. `fields` gives the detector's kinds."""
    return {
        field: max(zip(marks, ranking_in(FILE).chances(rows), strict=True), key=lambda m: m[1])
        for field, (marks, rows) in candidates(fields, page).items()
    }


def candidates(fields: Mapping[Box, str], page: Page) -> dict[Box, tuple[list[Mark], Array]]:
    """The words that may be the caption of each, with a row of measures for each."""
    layout, found = _Layout(fields, page), {}
    for start in range(0, len(fields) if layout.marks else 0, _AT_ONCE):
        give_way_if_asked()
        owners, numbers = layout.pairs(slice(start, start + _AT_ONCE))
        rows = layout.measures(owners, numbers) if len(owners) else np.zeros(0)
        for owner in np.unique(owners).tolist():
            marks = [layout.marks[number] for number in numbers[owners == owner].tolist()]
            found[layout.boxes[owner]] = marks, rows[owners == owner]
    return found


class _Layout:
    def __init__(self, fields: Mapping[Box, str], page: Page) -> None:
        self._kinds, self._page, self.boxes = fields, page, list(fields)
        self.marks = [mark for mark in page.marks if mark.box.height >= SMALLEST_TEXT]
        self._inks = self._edges([mark.box for mark in self.marks])
        self._fields = self._edges(self.boxes)
        self._ticks = self._edges([box for box, _ in page.shapes.toggles])
        self._is_words = np.array([len(mark.text) > 1 for mark in self.marks], bool)
        self._is_free = _held(self._fields, self._inks).sum(axis=0) == 0
        lettered = [any(map(str.isalpha, m.text)) or m.text == UNKNOWN_WORDS for m in self.marks]
        self._may_be = self._is_free & np.array(lettered, bool)

    def pairs(self, some: slice) -> tuple[Array, Array]:
        """The numbers of fields, and of the words that are nearest to them on each side."""
        own, inks = self._fields[:, some, None], self._inks[:, None]
        _, over, after, under = _gaps(own, inks, spread=8)
        # A settings row has its name a little above its control's level.
        before = _gaps(np.stack((own[0], own[1] - 1.2, *own[2:])), inks)[0]
        over_before = _gaps(np.stack((own[0] - _WIDEST_CAPTION, *own[1:])), inks)[1]
        over_before += 2 * (inks[2] < own[0])
        chosen = np.zeros(over.shape, bool)
        for gaps, most in ((before, 3), (over, 5), (over_before, 2), (after, 1), (under, 1)):
            is_near = self._may_be & (gaps < (_FAR if gaps is before else _NEAR))
            chosen |= is_near & (np.where(is_near, gaps, _FAR).argsort().argsort() < most)
        owners, numbers = np.nonzero(chosen)
        return owners + some.start, numbers

    def measures(self, owners: Array, numbers: Array) -> Array:
        own, ink = self._fields[:, owners], self._inks[:, numbers]
        fields, marks = [self.boxes[n] for n in owners], [self.marks[n] for n in numbers]
        gaps = _gaps(own, ink)
        span = np.concatenate((np.minimum(own, ink)[:2], np.maximum(own, ink)[2:]))
        between = (_held(span, each) for each in (self._inks[:, self._is_free], self._fields))
        columns = (
            *([self._kinds[f] == kind for f in fields] for kind in KINDS[1:]),
            *_eased(own[2:] - own[:2]),
            *self._room(own),
            [any(m.text[:1].isdigit() for m in self._page.marks_in(field)) for field in fields],
            *np.array([self._of_words(mark) for mark in marks]).T,
            _nearest(ink, self._inks[:, ~self._is_words])[0],
            *self._room(ink),
            *_eased(gaps),
            *(gaps < _FAR),
            *_eased(own - ink),
            *_eased(np.abs(own - ink)),
            *_eased(np.abs(own[:2] + own[2:] - ink[:2] - ink[2:]) / 2),
            *(_eased(each.sum(axis=1) - 1) for each in between),
            *np.array(list(map(self._ground, fields, marks, gaps[0] < _FAR))).T,
        )
        return np.array(columns, np.float32).T

    def _edges(self, boxes: Sequence[Box]) -> Array:
        edges = np.array([(box.x1, box.y1, box.x2, box.y2) for box in boxes], np.float32)
        return edges.reshape(-1, 4).T / np.float32(self._page.unit)

    def _room(self, own: Array) -> Array:
        """How far it is on each side to other words, to a field, and to a tick box."""
        kinds = (self._inks[:, self._is_words & self._is_free], self._fields, self._ticks)
        return np.concatenate([_nearest(own, each) for each in kinds])

    def _of_words(self, mark: Mark) -> list[float]:
        text, holder = mark.text.rstrip(" *"), self._page.holder_of(mark.box)
        framed = self._page.shapes.guesses[holder.box].chances if holder else {}
        return [
            text.endswith((":", "：")),
            text.endswith((".", "…")),
            text[:1].islower(),
            len(text) == 1,
            np.log(len(text) + 1),
            self._page.is_faint(mark),
            mark.box.height / self._page.unit,
            framed.get("button", 0),
            framed.get("window", 0),
        ]

    def _ground(self, field: Box, words: Mark, is_before: bool) -> tuple[bool, bool]:
        """Whether the shade changes from the words to the field, and whether one frame has both."""
        page, box = self._page, words.box
        x, y = (field.x1 - 5, field.center[1]) if is_before else (box.x1, field.y1 - 5)
        ground = window(page.grey, Box(x - 1, y - 1, x + 2, y + 2))
        shade = background_of(window(page.grey, box.grow(3)))
        differs = ground.size > 0 and abs(shade - median(ground)) > 7
        return differs, page.holder_of(box) is page.holder_of(field.grow(4))


def _gaps(own: Array, others: Array, spread: float = 0) -> Array:
    """To the other where it lies left of it, over it, right of it and under it."""
    shared = np.minimum(own[2:], others[2:]) - np.maximum(own[:2], others[:2])
    is_level = shared[1] >= 0.4 * np.minimum(own[3] - own[1], others[3] - others[1])
    gaps = np.concatenate((own[:2] - others[2:], others[:2] - own[2:]))
    faces = np.stack((is_level, shared[0] > -spread) * 2) & (gaps > -0.5)
    return np.where(faces, np.minimum(gaps, _FAR), _FAR)


def _nearest(own: Array, others: Array) -> Array:
    return _eased(_gaps(own[..., None], others[:, None]).min(axis=2, initial=_FAR))


def _held(areas: Array, others: Array) -> Array:
    """Whether each area has the middle of each of the others."""
    middles = (others[:2, None] + others[2:, None]) / 2
    return np.asarray(((areas[:2, :, None] <= middles) & (middles <= areas[2:, :, None])).all(0))


def _eased(lengths: Array) -> Array:
    return np.asarray(np.arcsinh(2 * lengths))
