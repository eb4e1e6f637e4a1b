"""How a control's place compares with what a description says of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from math import exp
from typing import NamedTuple

import numpy as np

from theia_grounding.language import lexicon as lex
from theia_grounding.language.clues import Clues
from theia_grounding.language.labels import key_of, words_of
from theia_grounding.language.query import Relation
from theia_grounding.matching.captions import in_column, in_row
from theia_grounding.matching.choice import landmarks
from theia_grounding.matching.containers import container
from theia_grounding.matching.geometry import distance_towards
from theia_grounding.matching.offers import family_of
from theia_grounding.matching.scene import Scene
from theia_grounding.types import Box, Control

_AIMED = frozenset({"arrow", "arrows", "pointing", "chevron", "triangle", "curving", "facing"})
_STARTS = frozenset({"first", "leftmost", "start", "beginning", "topmost", "head"})
_ENDS = frozenset({"last", "rightmost", "end", "bottommost", "lowest", "final"})
_OF_WINDOWS = lex.DIALOGS | {"window", "title", "app", "application"}
_WIDEST_GAP = 4
"""Within one run of controls, in their heights."""

Span = tuple[int, int]


class Places:
    def __init__(self, clues: Clues, scene: Scene, controls: Sequence[Control]) -> None:
        self._clues, self._scene = clues, scene
        self._whole = reduce(Box.union, (c.box for c in controls)) if controls else scene.bounds
        self._families: defaultdict[str, list[Box]] = defaultdict(list)
        for control in controls:
            self._families[family_of(control)].append(control.box)
        self._bars = [control for control in scene.controls if control.role == "window"]
        self._own = _own_words(clues)
        self._across = _side(self._own, lex.ACROSS)
        self._down = _side(self._own, lex.DOWN | {"lowest": 1.0})
        self._nth = next((lex.ORDINALS[w] for w in self._own if w in lex.ORDINALS), 0)
        if any(f"from the {side}" in clues.description for side in ("right", "end", "bottom")):
            self._nth = -self._nth
        relations = clues.head.relations
        self._holders = [container(r.anchor, scene) for r in relations if r.direction == "within"]
        self._anchors = [(r, self._landmarks(r)) for r in relations]
        self._nearest: dict[tuple[int, str], float] = {}

    def promise(self, control: Control) -> float:
        near = sum(self._beside(n, control.box) or 0 for n in range(len(self._anchors)))
        return near + sum(self._sides(control.box)) / 2 + sum(self._counts(control)[:4]) / 2

    def measures(self, control: Control) -> list[float]:
        verdicts = [holder.holds(control) for holder in self._holders]
        numbers = [n for n, (r, _) in enumerate(self._anchors) if r.direction != "within"]
        sections = [n for n in range(len(self._anchors)) if n not in numbers]
        return [
            *self._sides(control.box),
            min(self._sides(control.box)),
            *self._counts(control),
            *self._title_bar(control.box),
            np.log1p(len(self._families[family_of(control)])),
            True in verdicts,
            False in verdicts,
            bool(verdicts),
            *self._relations(numbers, control),
            *self._relations(sections, control),
        ]

    def _title_bar(self, box: Box) -> list[float]:
        said = set(self._clues.words)
        is_asked = not _OF_WINDOWS.isdisjoint(said)
        bar = next((bar for bar in self._bars if bar.box.contains(*box.center)), None)
        if bar is None:
            return [is_asked, 0, 0, 0, 0]
        is_last = bar.box.x2 - box.x2 < bar.box.height
        is_titled = not said.isdisjoint(word for word in words_of(bar.name) if len(word) > 2)
        return [0, 1, is_asked, is_titled, is_last and bool(said & {"x", "close", "cross"})]

    def _landmarks(self, relation: Relation) -> list[Box]:
        """Failing a match, whatever has its whole name among the words."""
        if found := landmarks(relation, self._scene):
            return found
        said = key_of(relation.anchor)
        keys = zip(self._scene.controls, self._scene.keys, strict=True)
        shown = [(c, k) for c, key in keys for k in (key, key_of(c.value)) if len(k) > 2]
        return [control.box for control, key in shown if key in said]

    def _beside(self, number: int, box: Box) -> float | None:
        """From 1 where it touches the landmark. None if it does not lie that way."""
        relation, anchors = self._anchors[number]
        distances = (_distance(relation.direction, anchor, box) for anchor in anchors)
        return max((exp(-each / 100) for each in distances if each is not None), default=None)

    def _nearest_of(self, number: int, family: str) -> float:
        if (number, family) not in self._nearest:
            near = (self._beside(number, box) or 0 for box in self._families[family])
            self._nearest[number, family] = max(near, default=0)
        return self._nearest[number, family]

    def _relations(self, numbers: list[int], control: Control) -> list[float]:
        seen = [n for n in numbers if self._anchors[n][1]]
        near = {n: self._beside(n, control.box) for n in seen}
        is_next = [
            p is not None and p >= self._nearest_of(n, family_of(control)) for n, p in near.items()
        ]
        anchors = [box for n in seen for box in self._anchors[n][1]]
        return [
            len(numbers) - len(seen),
            sum(self._anchors[n][0].required for n in numbers if n not in seen),
            sum(p is None for p in near.values()),
            max((p or 0 for p in near.values()), default=0),
            sum(is_next),
            sum(is_next) / max(len(anchors), 1),
            len(is_next) - sum(is_next),
            any(in_row(anchor, control.box) for anchor in anchors),
            any(anchor.contains(*control.box.center) for anchor in anchors),
        ]

    def _sides(self, box: Box) -> tuple[float, float]:
        """From 1 on the side that is said to -1 on the other."""
        whole, (x, y) = self._whole, box.center
        shares = (x - whole.x1) / whole.width, (y - whole.y1) / whole.height
        return self._across * (2 * shares[0] - 1), self._down * (2 * shares[1] - 1)

    def _counts(self, control: Control) -> list[float]:
        """Whether it is the first, the last or the nth of its like, where that is said."""
        opens, closes = (not words.isdisjoint(self._own) for words in (_STARTS, _ENDS))
        if not (opens or closes or self._nth or self._across or self._down):
            return [0] * 12
        box, alike = control.box, self._families[family_of(control)]
        size, nth = min(box.height, 32), self._nth if abs(self._nth) > 1 else 0
        row, run = _ranks((box.x1, box.x2), ((b.x1, b.x2) for b in alike if in_row(b, box)), size)
        plumb = ((b.y1, b.y2) for b in alike if in_column(b, box))
        stack = _ranks((box.y1, box.y2), plumb, size)[1]

        def is_at_end(rank: _Rank, side: float) -> bool:
            is_first = rank.onward == 1 and (opens or side < 0)
            return is_first or (rank.backward == -1 and (closes or side > 0))

        return [
            is_at_end(row, self._across),
            is_at_end(stack, self._down) and stack.among > 2,
            nth in row,
            nth in stack,
            is_at_end(run, self._across),
            nth in run,
            nth != 0 and min(abs(nth - each) for each in (*row, *run)) == 1,
            nth != 0,
            opens or closes,
            np.log(row.among),
            np.log(stack.among),
            "toolbar" in self._clues.words and max(run.among, stack.among) > 3,
        ]


class _Rank(NamedTuple):
    onward: int
    backward: int
    """From -1."""

    @property
    def among(self) -> int:
        return self.onward - self.backward - 1


def _ranks(own: Span, others: Iterable[Span], size: int) -> tuple[_Rank, _Rank]:
    """In the whole line, and in its own run. Spans that overlap count once."""
    line: list[Span] = []
    for span in sorted((own, *others)):
        if line and span[0] < line[-1][1]:
            line[-1] = line[-1][0], max(span[1], line[-1][1])
        else:
            line.append(span)
    at = sum(span[0] <= own[0] for span in line) - 1
    breaks = [n for n in range(1, len(line)) if line[n][0] - line[n - 1][1] > _WIDEST_GAP * size]
    start = max((n for n in breaks if n <= at), default=0)
    end = min((n for n in breaks if n > at), default=len(line))
    return _Rank(at + 1, at - len(line)), _Rank(at - start + 1, at - end)


def _distance(direction: lex.Direction, anchor: Box, box: Box) -> float | None:
    """Unlike the rules, it tells apart those that are all in a row."""
    is_itself = anchor.intersect(box) == box and direction not in ("within", "near")
    if is_itself or (way := distance_towards(direction, anchor, box)) is None:
        return None
    gap = max(box.x1 - anchor.x2, anchor.x1 - box.x2, 0)
    return way + gap / 2 if direction in ("near", "row", "column") else way


def _own_words(clues: Clues) -> list[str]:
    """Without "left" where it is a way to point, or a way from some landmark."""
    words = ("", *clues.words, "", "")
    beside = any(r.direction in ("left", "right") for r in clues.head.relations)
    return [
        word
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if not (word in ("left", "right") and after == "of" and beside)
        if word not in ("left", "right") or _AIMED.isdisjoint((before, after))
    ]


def _side(words: list[str], sides: dict[str, float]) -> float:
    return next((2 * sides[word] - 1 for word in words if word in sides), 0.0)
