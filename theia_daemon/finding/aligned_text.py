"""Makes lines and tables of pieces of text, by where they lie."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from statistics import median
from typing import Literal

from theia_daemon.finding.new_text import Piece
from theia_grounding.types import Box

Kind = Literal["table", "list", "group"]
"""How a container is read."""
Line = list[Piece]
Span = tuple[int, int]

_BEFORE_PUNCTUATION = re.compile(r" (?=[,.;:!?)](?: |$))")
_WORD_GAP = 0.6
"""In heights of the text. Pieces that are nearer belong to one cell."""
_ROWS_COMPARED = 8
_FARTHEST_ROW, _UNEVEN = 4.5, 1.6


def lines_of(pieces: Iterable[Piece]) -> list[Line]:
    """From the top, each from the left."""
    lines: list[Line] = []
    for piece in sorted(pieces, key=lambda each: each.box.center[1]):
        if lines and _is_level(piece.box, lines[-1][0].box):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda each: each.box.x1) for line in lines]


def as_text(pieces: Iterable[Piece]) -> str:
    lines = (" ".join(piece.text for piece in line) for line in lines_of(pieces))
    return "\n".join(_BEFORE_PUNCTUATION.sub("", line) for line in lines)


def tables_in(pieces: Iterable[Piece]) -> list[list[Line]]:
    """Each is a line of several cells, and the evenly spaced lines that keep to its columns."""
    runs: list[list[Line]] = []
    for line in map(_as_cells, lines_of(pieces)):
        if runs and _continues(runs[-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [run for run in runs if len(run) > 1]


def as_rows(table: Sequence[Line]) -> list[list[str]]:
    columns = _columns(table)
    rows = [[""] * len(columns) for _ in table]
    for row, line in zip(rows, table, strict=True):
        for piece in line:
            index = next(n for n, span in enumerate(columns) if _overlaps(piece.box, span))
            row[index] = f"{row[index]} {piece.text}".strip()
    # A header may keep to the left of its column, and the numbers under it to the right.
    for index in reversed(range(1, len(columns))):
        is_pair = not (rows[0][index] and rows[0][index - 1])
        if is_pair and not any(row[index] and row[index - 1] for row in rows):
            for row in rows:
                row[index - 1 : index + 1] = [row[index - 1] or row[index]]
    return rows


def box_around(lines: Iterable[Line]) -> Box:
    return reduce(Box.union, (piece.box for line in lines for piece in line))


def _is_level(box: Box, other: Box) -> bool:
    return 2 * (min(box.y2, other.y2) - max(box.y1, other.y1)) >= min(box.height, other.height)


def _as_cells(line: Line) -> Line:
    cells = line[:1]
    for piece in line[1:]:
        last = cells[-1]
        if piece.box.x1 - last.box.x2 < _WORD_GAP * min(piece.box.height, last.box.height):
            cells[-1] = Piece(f"{last.text} {piece.text}", last.box.union(piece.box))
        else:
            cells.append(piece)
    return cells


def _continues(run: Sequence[Line], line: Line) -> bool:
    # Under a title or a row of buttons, the true header begins a table of its own.
    if len(run[0]) < 2 or (len(run) == 1 and not 2 <= len(line) <= len(run[0])):
        return False
    latest = [*run[-_ROWS_COMPARED:], line]
    *steps, step = (b - a for a, b in pairwise(box_around([each]).center[1] for each in latest))
    farthest = _UNEVEN * median(steps) if steps else _FARTHEST_ROW * box_around(run).height
    columns = _columns([run[0], *latest])
    joins_two = any(
        sum(_overlaps(piece.box, span) for piece in each) > 1
        for each in (run[0], *latest[:-1])
        for span in columns
    )
    return step <= farthest and not joins_two


def _columns(lines: Iterable[Line]) -> list[Span]:
    spans: list[Span] = []
    for box in sorted((piece.box for line in lines for piece in line), key=lambda box: box.x1):
        if spans and box.x1 < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], box.x2)
        else:
            spans.append((box.x1, box.x2))
    return spans


def _overlaps(box: Box, span: Span) -> bool:
    return box.x1 < span[1] and box.x2 > span[0]
