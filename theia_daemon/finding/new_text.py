"""Tells a text that an action brought about from one that was there, or that it typed itself."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from theia_grounding.types import Box

_CONTEXT = 8
_ALIKE = 0.6
_JITTER = 3


class Piece(NamedTuple):
    text: str
    box: Box


def in_reading_order(pieces: Sequence[Piece]) -> list[Piece]:
    rows: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda each: each.box.center[1]):
        if rows and piece.box.center[1] < rows[-1][0].box.y2 + 1:
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [piece for row in rows for piece in sorted(row, key=lambda each: each.box.x1)]


def places_of(text: str, pieces: Sequence[Piece], typed: str = "") -> list[Box]:
    """Where it stands, unless as a part of a line that was typed and entered.

    Spaces do not count, since they are the least certain part of reading pixels.
    """
    wanted, parts = _squeezed(text), [_squeezed(piece.text) for piece in pieces]
    stream = "".join(parts)
    boxes = [piece.box for piece, part in zip(pieces, parts, strict=True) for _ in part]
    lines = [_squeezed(line) for line in typed.split("\n")[:-1]]
    found, start = [], stream.find(wanted)
    while start >= 0:
        if not any(_is_echo(stream, start, wanted, line) for line in lines):
            found.append(boxes[start])
        start = stream.find(wanted, start + len(wanted))
    return found


def has_new(before: Sequence[Box], now: Sequence[Box]) -> bool:
    """Text that has only scrolled keeps its left edge and its height."""

    def is_old(box: Box) -> bool:
        return any(max(abs(box.x1 - b.x1), abs(box.height - b.height)) <= _JITTER for b in before)

    return len(now) > len(before) or not all(map(is_old, now))


def _is_echo(stream: str, start: int, wanted: str, line: str) -> bool:
    left, found, right = line.partition(wanted)
    if left := left[-_CONTEXT:]:
        ours, theirs = left, stream[max(0, start - len(left)) : start]
    else:
        ours, theirs = right[:_CONTEXT], stream[start + len(wanted) :][: len(right[:_CONTEXT])]
    return bool(found and ours) and SequenceMatcher(None, ours, theirs).ratio() >= _ALIKE


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())
