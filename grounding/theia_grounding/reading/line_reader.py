"""What the readers of lines share: caching, and decoding a network's output."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

from theia_grounding.priority import give_way_if_asked
from theia_grounding.reading.lines import Line
from theia_grounding.reading.pixels import Plane, dark_on_light, window
from theia_native.cache import Cache

_CACHED_LINES = 20_000

Chances = NDArray[np.float32]
"""A network's output: a row for each place along the line, and a column for each character."""


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    confidence: float
    places: tuple[float, ...]
    """Where each character is, as a share of the line's width."""
    sureness: tuple[float, ...] = ()
    """Of each character, and that none beside it was missed. Only the skimmer tells."""


UNREAD = Words("", 0.0, ())


class Crops(dict[Line, tuple[int, Plane]]):
    """The hash and the pixels of each line of an image, cut out when first asked for."""

    def __init__(self, grey: Plane) -> None:
        self._grey = grey

    def __missing__(self, line: Line) -> tuple[int, Plane]:
        crop = np.ascontiguousarray(window(self._grey, line.box.grow(1)))
        self[line] = xxh3_128_intdigest(crop.data, seed=crop.shape[1]), crop
        return self[line]


class LineReader:
    """Reads a line once, wherever on the screen it comes back."""

    lines_at_once = 1

    def __init__(self, threads: Executor) -> None:
        self._threads = threads
        self._known: Cache[int, Words] = Cache(_CACHED_LINES)
        self.hits = 0
        self.misses = 0

    def read(self, crops: Crops, lines: Iterable[Line]) -> dict[Line, Words]:
        wanted = {line: crops[line] for line in lines}
        words = {key: known for key, _ in wanted.values() if (known := self._known.get(key))}
        new = {key: dark_on_light(crop) for key, crop in wanted.values() if key not in words}
        self.misses += len(new)
        self.hits += len(wanted) - len(new)
        keys, size = list(new), self.lines_at_once
        shares = ({k: new[k] for k in keys[n : n + size]} for n in range(0, len(keys), size))
        for read in self._threads.map(self._read_and_keep, shares):
            words |= read
        return {line: words[key] for line, (key, _) in wanted.items()}

    def _read_and_keep(self, crops: dict[int, Plane]) -> dict[int, Words]:
        give_way_if_asked()
        read = dict(zip(crops, self._read_lines([*crops.values()]), strict=True))
        for key, words in read.items():
            self._known.put(key, words)
        return read

    def knows(self, crops: Crops, line: Line) -> bool:
        return self._known.get(crops[line][0]) is not None

    def _read_lines(self, crops: Sequence[Plane]) -> Iterable[Words]:
        """The crops are dark on light. A reader of several lines at once overrides this."""
        return map(self._read_line, crops)

    def _read_line(self, crop: Plane) -> Words:
        raise NotImplementedError


def best_path(chances: Chances) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places that hold a character, and its class at each.

    In CTC, a character is a place that is not blank and differs from the place before.
    """
    best = chances.argmax(axis=1)
    places = np.flatnonzero((best != 0) & (best != np.concatenate(([0], best[:-1]))))
    return places, best[places]
