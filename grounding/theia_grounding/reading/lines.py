"""Strings pieces of ink together into lines that may be text."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from theia_grounding.types import Box

_BAND = 16


@dataclass(frozen=True, slots=True)
class Line:
    box: Box
    pieces: tuple[Box, ...]
    """From left to right."""

    @classmethod
    def of(cls, pieces: Iterable[Box]) -> Line:
        held = tuple(pieces)
        box = Box(
            min(piece.x1 for piece in held),
            min(piece.y1 for piece in held),
            max(piece.x2 for piece in held),
            max(piece.y2 for piece in held),
        )
        return cls(box, held)

    def shift(self, dy: int) -> Line:
        return Line(self.box.shift(0, dy), tuple(piece.shift(0, dy) for piece in self.pieces))


class _Run:
    """A line as it grows to the right. Dots and accents do not move its top and bottom."""

    __slots__ = ("bottom", "left", "pieces", "right", "top")

    def __init__(self, piece: Box) -> None:
        self.left, self.top, self.right, self.bottom = piece.x1, piece.y1, piece.x2, piece.y2
        self.pieces = [piece]

    def takes(self, piece: Box) -> bool:
        own, other = self.bottom - self.top, piece.y2 - piece.y1
        tall, short = (own, other) if own > other else (other, own)
        gap = piece.x1 - self.right
        if gap > 0.7 * tall + 1:
            return False
        overlap = min(self.bottom, piece.y2) - max(self.top, piece.y1)
        if gap >= 3 and gap >= 0.18 * tall and self._stands_apart(piece, gap):
            return False
        if short > 0.45 * tall:
            return overlap >= 0.55 * short
        width = piece.width if other < own else self.right - self.left
        is_mark = width <= 0.6 * tall or (short <= 0.25 * tall and width <= 2 * tall)
        return is_mark and overlap >= -0.2 * tall

    def _stands_apart(self, piece: Box, gap: int) -> bool:
        """Whether one side of the gap is an icon, a tick box or a separator."""
        own = Box(self.left, self.top, self.right, self.bottom)
        if _is_icon_shaped(own) and _is_icon_shaped(piece) and gap >= 0.4 * own.height:
            return min(own.height, piece.height) >= 13
        return _overshadows(own, piece) or (own.height > 5 and _overshadows(piece, own, 3))

    def add(self, piece: Box) -> None:
        own = self.bottom - self.top
        if own <= 0.45 * piece.height:
            self.top, self.bottom = piece.y1, piece.y2
        elif piece.height > 0.45 * own:
            self.top, self.bottom = min(self.top, piece.y1), max(self.bottom, piece.y2)
        self.right = max(self.right, piece.x2)
        self.pieces.append(piece)


def _is_icon_shaped(box: Box, narrowest: float = 0.7) -> bool:
    return box.height >= 12 and narrowest * box.height <= box.width <= 1.35 * box.height


def _overshadows(big: Box, text: Box, below: int = 2) -> bool:
    """Letters share a baseline; an icon or a separator reaches past it at both ends."""
    if not (_is_icon_shaped(big, 0.55) or (big.width <= 2 and big.height >= 16)):
        return False
    if text.height <= 0.25 * big.height and big.height < 24:
        return False
    return big.y1 < text.y1 and big.y2 - text.y2 >= max(below, 0.1 * big.height)


def find_lines(pieces: Iterable[Box]) -> list[Line]:
    """One sweep from left to right, so the time is linear in the number of pieces."""
    runs: list[_Run] = []
    open_runs: defaultdict[int, list[_Run]] = defaultdict(list)
    for piece in sorted(pieces, key=lambda box: (box.x1, box.y1)):
        bands = range((piece.y1 - 3) // _BAND, (piece.y2 + 3) // _BAND + 1)
        near = dict.fromkeys(run for band in bands for run in open_runs[band][-4:])
        takers = [run for run in near if run.takes(piece)]
        if takers:
            run = max(takers, key=lambda r: min(r.bottom, piece.y2) - max(r.top, piece.y1))
            run.add(piece)
        else:
            run = _Run(piece)
            runs.append(run)
        for band in bands:
            if run in open_runs[band][-4:]:
                open_runs[band].remove(run)
            open_runs[band].append(run)
    return [Line.of(run.pieces) for run in runs]
