"""The large closed rectangles in an image: windows, dialogs, panes and cards."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from theia_grounding.types import Box, Image

Edges = NDArray[np.bool_]

_STEP = 6
"""The least change of shade that is an edge."""
_SHORTEST_SIDE, _CORNER, _SAME = 70, 16, 6
_DRAWN = 0.9
_MOST_LINES = 300


def frames_in(image: Image) -> list[Box]:
    """The largest first. Two opposite sides must be whole; other lines may run into the rest."""
    green = image.pixels[..., 1].astype(np.int16)
    level = np.abs(np.diff(green, axis=0, prepend=-99, append=-99)) >= _STEP
    upright = np.abs(np.diff(green, axis=1, prepend=-99, append=-99)) >= _STEP
    turned = (Box(b.y1, b.x1, b.y2, b.x2) for b in _between_lines(upright.T, level.T))
    kept: list[Box] = []
    for box in sorted({*_between_lines(level, upright), *turned}, key=_largest_first):
        if not any(shared_sides(box, other, _SAME) == 4 for other in kept):
            kept.append(box)
    return kept


def are_parted(a: Box, b: Box, image: Image) -> bool:
    """Whether an upright edge runs between them all the way, as between two panes."""
    left, right, both = min(a.x2, b.x2), max(a.x1, b.x1), a.union(b)
    rows = slice(max(both.y1 - _CORNER, 0), both.y2 + _SHORTEST_SIDE)
    green = image.pixels[rows, max(left, 0) : max(right, 0), 1].astype(np.int16)
    edges = np.abs(np.diff(green, axis=1)) >= _STEP
    return bool(edges.size and edges.mean(axis=0).max() >= _DRAWN)


def _largest_first(box: Box) -> tuple[int, int, int, int]:
    return -box.area, box.y1, box.x1, box.x2


def shared_sides(a: Box, b: Box, slack: int) -> int:
    return sum(abs(d) <= slack for d in (a.x1 - b.x1, a.y1 - b.y1, a.x2 - b.x2, a.y2 - b.y2))


def _between_lines(level: Edges, upright: Edges) -> list[Box]:
    """Pairs of level lines of one extent, which upright ones join at both ends."""
    rows, columns = np.nonzero(np.diff(level, axis=1, prepend=False, append=False))
    lines = np.stack([rows[::2], columns[::2], columns[1::2]], axis=1)
    lines = lines[lines[:, 2] - lines[:, 1] >= _SHORTEST_SIDE]
    lines = lines[np.argsort(lines[:, 1] - lines[:, 2], kind="stable")[:_MOST_LINES]]
    y, x1, x2 = lines.T
    alike = (abs(x1[:, None] - x1) <= _CORNER) & (abs(x2[:, None] - x2) <= _CORNER)
    drawn = np.cumsum(upright, axis=0, dtype=np.uint16)

    def side(x: int, top: int, bottom: int) -> int | None:
        start = max(x - _CORNER, 0)
        top, bottom = top + _CORNER, bottom - _CORNER
        counts = drawn[bottom, start : x + _CORNER] - drawn[top, start : x + _CORNER]
        whole = start + np.flatnonzero(counts >= _DRAWN * (bottom - top))
        return int(whole[np.argmin(abs(whole - x))]) if len(whole) else None

    boxes = []
    for a, b in np.argwhere(alike & (y - y[:, None] >= _SHORTEST_SIDE)).tolist():
        top, bottom = int(y[a]), int(y[b])
        # In a table every two rules would make a frame. Only the outermost are one.
        if (alike[a] & (y < top - _SAME)).any() and (alike[b] & (y > bottom + _SAME)).any():
            continue
        left = side(int(x1[a]), top, bottom)
        if left is not None and (right := side(int(x2[a]), top, bottom)):
            boxes.append(Box(left, top, right, bottom))
    return boxes
