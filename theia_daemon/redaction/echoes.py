"""Finds recently typed text in a title or label, whole or cut short. It keeps only hashes."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

Span = tuple[int, int]

RUN = 8
_SHORTEST_IN_A_LABEL = 4
_FLEETING_FOR = 12
"""Actions. A short word such as "admin" is soon more likely the screen's own than an echo."""
_CAPACITY = 30_000
_WORD = re.compile(r"\w+")


class _Recent:
    """Hashes, of which the older half goes when there are too many."""

    def __init__(self) -> None:
        self._newer: set[int] = set()
        self._older: set[int] = set()

    def add(self, item: object) -> None:
        if len(self._newer) > _CAPACITY:
            self._older, self._newer = self._newer, set()
        self._newer.add(hash(item))

    def __contains__(self, item: object) -> bool:
        return hash(item) in self._newer or hash(item) in self._older


class Echoes:
    """Any 8 characters in a row of what was typed, and shorter texts that stand alone."""

    def __init__(self) -> None:
        self._lasting = _Recent()
        self._fleeting: dict[int, int] = {}
        """The number of the last action for which each counts."""
        self._beginnings: dict[int, int] = {}
        """The same for the first characters of a text, which a title shows while it lags."""
        self._actions = 0
        self._echoed = _Recent()
        """A fleeting text and the words that it was found in, where it stays hidden."""
        self._innocent = _Recent()
        """Whole texts, and pairs of words, that were seen without an echo."""

    def learn(self, text: str) -> None:
        for piece in map(str.strip, _fold(text).replace("\t", "\n").split("\n")):
            size = min(RUN, len(piece))
            for start in filter(_WORD.search, (piece[:end].strip() for end in range(1, size))):
                self._beginnings[hash(start)] = self._actions + 1
            is_word = size < RUN and piece.isalpha() and piece.islower()
            if size >= _SHORTEST_IN_A_LABEL and not is_word:
                for first in range(min(len(piece) - size + 1, _CAPACITY)):
                    self._lasting.add(piece[first : first + size])
            elif _WORD.search(piece):
                self._fleeting[hash(piece)] = self._actions + _FLEETING_FOR

    def count_action(self) -> None:
        self._actions += 1
        self._fleeting, self._beginnings = (
            {run: last for run, last in runs.items() if last >= self._actions}
            for runs in (self._fleeting, self._beginnings)
        )

    def find(self, text: str, is_title: bool) -> list[Span]:
        """What passed once passes again: it was there before the typing, and is no echo."""
        if (text, is_title) in self._innocent:
            return []
        folded = _fold(text)
        words = list(_WORD.finditer(folded))
        hidden = self._typed_places(folded, is_title)
        spans = [span for span in _spans(hidden) if not self._was_there_before(words, span)]
        if not spans:
            self._innocent.add((text, is_title))
            for left, right in pairwise(words):
                self._innocent.add((left[0], right[0]))
        return spans

    def _typed_places(self, folded: str, is_title: bool) -> list[bool]:
        hidden, setting = [False] * len(folded), hash(tuple(_WORD.findall(folded)))
        for size in range(1 if is_title else _SHORTEST_IN_A_LABEL, RUN + 1):
            for start in range(len(folded) - size + 1):
                run, end = folded[start : start + size], start + size
                if size < RUN and not _stands_alone(folded, start, end):
                    continue
                if hash(run) in self._fleeting or (is_title and hash(run) in self._beginnings):
                    self._echoed.add((run, setting))
                if run in self._lasting or (run, setting) in self._echoed:
                    hidden[start:end] = [True] * size
        return hidden

    def _was_there_before(self, words: list[re.Match[str]], span: Span) -> bool:
        """Whether these words had been seen together, and beside one of their neighbours."""
        inside = [
            i for i, word in enumerate(words) if word.end() > span[0] and word.start() < span[1]
        ]
        if not inside:
            return False
        seen = {
            i for i, (left, right) in enumerate(pairwise(words))
            if (left[0], right[0]) in self._innocent
        }  # fmt: skip
        return seen.issuperset(inside[:-1]) and not seen.isdisjoint((inside[0] - 1, inside[-1]))


def _fold(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(c.lower()[0] for c in text)


def _stands_alone(folded: str, start: int, end: int) -> bool:
    """Scripts without case put no spaces between words, or join particles to them."""
    neighbours = folded[max(0, start - 1) : start] + folded[end : end + 1]
    return not any(c.islower() or c.isdigit() for c in neighbours)


def _spans(hidden: list[bool]) -> Iterator[Span]:
    for is_hidden, run in groupby(range(len(hidden)), hidden.__getitem__):
        if is_hidden:
            places = list(run)
            yield places[0], places[-1] + 1
