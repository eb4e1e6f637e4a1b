"""Separates ink (glyphs, icons, tick boxes) from rules, borders and noise."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from theia_grounding.reading.pixels import Plane, kernel, outer_boxes, window
from theia_grounding.reading.rectangles import Rectangle
from theia_grounding.types import Box

_FAINTEST_INK = 17
_FAINTEST_SPECK = 60
_RULE_LENGTH = 45
_TALLEST_PIECE = 110
_LARGEST_TICK_BOX = 40
_LONG_SIDE, _UNBROKEN, _FAINTEST_EDGE = 200, 31, 3


def find_ink(gradient: Plane, rects: Sequence[Rectangle]) -> tuple[list[Box], list[Box]]:
    """The connected pieces of ink, and the horizontal rules."""
    # JPEG rings around strong edges, so an edge must hold its own against its neighbours.
    floor = cv2.convertScaleAbs(cv2.dilate(gradient, kernel(9, 9)), alpha=0.3)
    edges = cv2.compare(gradient, cv2.max(floor, np.float64(_FAINTEST_INK)), cv2.CMP_GE)
    across = cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel(_RULE_LENGTH, 1))
    down = cv2.morphologyEx(edges, cv2.MORPH_OPEN, kernel(1, _RULE_LENGTH))
    # Dense small print also makes unbroken runs, but those have ink on both sides.
    rules = cv2.subtract(across, _crowded(edges, across))
    borders = cv2.bitwise_or(rules, down)
    ink = cv2.subtract(edges, borders)
    for rect in rects:
        _erase_outline(ink, gradient, rect.box)
    ink = cv2.morphologyEx(ink, cv2.MORPH_DILATE, kernel(2, 1))
    return _pieces(ink, borders, gradient), [box for box in outer_boxes(rules) if box.height <= 6]


def _crowded(edges: Plane, runs: Plane) -> Plane:
    density = cv2.blur(cv2.subtract(edges, runs), (_RULE_LENGTH, 3))
    padded = cv2.copyMakeBorder(density, 2, 2, 0, 0, cv2.BORDER_CONSTANT)
    return cv2.threshold(cv2.min(padded[:-4], padded[4:]), 70, 255, cv2.THRESH_BINARY)[1]


def _erase_outline(ink: Plane, gradient: Plane, box: Box) -> None:
    if box.width <= _LARGEST_TICK_BOX and box.width <= 1.2 * box.height:
        if box.height < 22:
            return
        # Far enough in to miss the curve of a radio button.
        if not window(ink, box.grow(-max(4, box.height // 4))).any():
            return
    x1, y1, x2, y2 = max(box.x1 - 2, 0), max(box.y1 - 2, 0), box.x2 + 3, box.y2 + 3
    for rows in (slice(y1, box.y1 + 1), slice(box.y2, y2)):
        _erase_side(ink[rows, x1:x2], gradient[rows, x1:x2])
    for columns in (slice(x1, box.x1 + 1), slice(box.x2, x2)):
        _erase_side(ink[y1:y2, columns].T, gradient[y1:y2, columns].T)


def _erase_side(ink: Plane, gradient: Plane) -> None:
    """A menu may lie across a long side, with its words where the line would be."""
    if ink.shape[1] < _LONG_SIDE or not ink.any():
        ink[:] = 0
        return
    band, run = np.ascontiguousarray(gradient), kernel(_UNBROKEN, 1)
    least, most = cv2.erode(band, run), cv2.dilate(band, run)
    # Words make unbroken edges too, but not even ones.
    is_line = ((least >= _FAINTEST_EDGE) & (most // 3 <= least)).any(axis=0)
    ink[:, np.convolve(is_line, np.ones(2 * _UNBROKEN + 1), "same") > 0] = 0


def _is_speck(gradient: Plane, box: Box) -> bool:
    peak = int(window(gradient, box).max())
    return peak < _FAINTEST_SPECK and peak < 0.45 * window(gradient, box.grow(8)).max()


def _pieces(ink: Plane, borders: Plane, gradient: Plane) -> list[Box]:
    stats = cv2.connectedComponentsWithStats(ink, connectivity=8)[2][1:]
    stats = stats[(stats[:, 3] <= _TALLEST_PIECE) & (stats[:, 4] >= 5)]
    pieces = []
    for x, y, w, h, area in stats.tolist():
        sparse = area < min(0.4 * w * h, 5 * (w + h)) or (w <= 5 and h > 14)
        if sparse and borders[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1].any():
            continue  # A round corner, or the short side of a box.
        if area <= 40 and _is_speck(gradient, Box(x, y, x + w, y + h)):
            continue  # JPEG noise.
        if h <= 3 and w > _RULE_LENGTH:
            continue
        # Edges lie one pixel beyond the ink, and the dilation adds another.
        pieces.append(Box(x, y, x + max(w - 2, 1), y + max(h - 1, 1)))
    return pieces
