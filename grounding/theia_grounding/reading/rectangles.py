"""Finds rectangles of one flat shade: buttons, fields, rows and panels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.reading.pixels import Plane, kernel, median, outer_boxes
from theia_grounding.types import Box

_FLAT = 12
_FAINTEST_EDGE = 3
_SHORTEST_EDGE = 25
_MIN_WIDTH, _MIN_HEIGHT, _TALLEST_FAINT = 18, 11, 130
_TALLEST_LINE, _CARET_CONTRAST = 60, 150
_RIM = 3
_OUTLINE = 10


@dataclass(frozen=True, slots=True)
class Rectangle:
    box: Box
    shade: int
    """The grey level inside it."""
    surround: int
    """The grey level around it."""
    outlined: bool
    """Whether it has a border line, and does not just differ from what is around it."""

    def shift(self, dy: int) -> Rectangle:
        return replace(self, box=self.box.shift(0, dy))


class RectangleMap:
    """Tells which rectangle is the smallest around a box, in constant time."""

    def __init__(self, rects: Sequence[Rectangle], shape: tuple[int, ...]) -> None:
        self._rects = [None, *sorted(rects, key=lambda r: (-r.box.area, r.box.y1, r.box.x1))]
        # At half size, which is close enough for the middle of a box.
        self._owners = np.zeros((shape[0] // 2 + 1, shape[1] // 2 + 1), np.int32)
        for number, rect in enumerate(self._rects):
            if rect:
                box = rect.box
                self._owners[box.y1 // 2 : box.y2 // 2, box.x1 // 2 : box.x2 // 2] = number

    def holder_of(self, box: Box) -> Rectangle | None:
        row, column = (box.y1 + box.y2) // 4, (box.x1 + box.x2) // 4
        rows, columns = self._owners.shape
        rect = (
            self._rects[self._owners.item(row, column)] if row < rows and column < columns else None
        )
        return rect if rect and rect.box.height > box.height else None


def find_rectangles(grey: Plane, gradient: Plane) -> list[Rectangle]:
    boxes = list(dict.fromkeys(_past_caret(grey, box) for box in _enclosed(gradient)))
    known = np.array([(b.x1, b.y1, b.x2, b.y2) for b in boxes]).reshape(-1, 4)
    tops = {(box.x1 // 16, box.y1 + dy) for box in boxes for dy in (-1, 0, 1)}
    for area in _between_edges(grey):
        if (area.x1 // 16, area.y1) in tops or not (box := _with_sides(grey, area)):
            continue
        close = np.abs(known - (box.x1, box.y1, box.x2, box.y2)) <= (box.height // 2 + 2, 8) * 2
        same = close[:, 1] & close[:, 3] & (close[:, 0] | close[:, 2])
        # The gap between two rectangles has a top and a bottom of one length too.
        over = (np.abs(known[:, :3] - (box.x1, box.y2, box.x2)) <= (12, 3, 12)).all(axis=1)
        if not (same | over).any():
            boxes.append(box)
    return [_described(grey, box) for box in boxes]


def _enclosed(gradient: Plane) -> Iterator[Box]:
    """Flat regions with a clear edge all round."""
    flat = cv2.threshold(gradient, _FLAT, 1, cv2.THRESH_BINARY_INV)[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    width, height, area = stats[:, 2], stats[:, 3], stats[:, 4]
    sized = (width >= _MIN_WIDTH) & (height >= _MIN_HEIGHT) & (area > 0.3 * width * height)
    for label in (np.flatnonzero(sized[1:]) + 1).tolist():
        x, y, w, h = stats[label, :4].tolist()
        if _is_rectangle(labels[y : y + h, x : x + w], label):
            # The gradient marks the first row and column of an area as its edge.
            yield Box(max(x - 1, 0), max(y - 1, 0), x + w, y + h)


def _past_caret(grey: Plane, box: Box) -> Box:
    """A caret that nearly touches both borders cuts its field in two. A divider touches them."""
    if box.height > _TALLEST_LINE or box.x2 >= grey.shape[1]:
        return box
    top = grey[box.y1]
    shade = top.item(box.center[0])
    for edge in (box.x1, max(box.x1 - 1, 0), box.x2):
        if abs(top.item(edge) - shade) > _FAINTEST_EDGE:
            continue
        stroke = grey[box.y1 + 2 : box.y2 - 2, edge].astype(np.int16)
        if (np.abs(stroke - shade) > _CARET_CONTRAST).all():
            breaks = np.flatnonzero(np.abs(top.astype(np.int16) - shade) > _FAINTEST_EDGE)
            left, right = breaks[breaks < edge], breaks[breaks > edge]
            # A round corner ends the top row a little before the side.
            if left.size and right.size and left[-1] <= box.x1 + 1 and box.x2 - 2 <= right[0]:
                return Box(int(left[-1]) + 1, box.y1, int(right[0]) - 1, box.y2)
    return box


def _is_rectangle(region: NDArray[np.generic], label: int) -> bool:
    """Whether the region reaches all four sides of its box. Corners may be fully round."""
    height, width = region.shape
    corner = min(height // 2, width // 4, 24)
    along = slice(corner, width - corner)
    inset = min(height * 3 // 10, 24)
    down = slice(inset, height - inset)
    sides = (
        (region[:_RIM, along], 0.8),
        (region[-_RIM:, along], 0.8),
        (region[down, :_RIM].T, 0.6),
        (region[down, -_RIM:].T, 0.6),
    )
    return all(
        np.count_nonzero((side == label).any(axis=0)) >= share * side.shape[1]
        for side, share in sides
    )


def _between_edges(grey: Plane) -> Iterator[Box]:
    """Areas so faint that their round corners leak, found by a top and a bottom of one length."""
    if len(grey) < _MIN_HEIGHT:
        return
    steps = cv2.threshold(cv2.absdiff(grey[1:], grey[:-1]), _FAINTEST_EDGE, 255, cv2.THRESH_BINARY)
    runs = cv2.morphologyEx(steps[1], cv2.MORPH_OPEN, kernel(_SHORTEST_EDGE, 1))
    edges = [edge.shift(0, 1) for edge in outer_boxes(runs)]
    by_middle: defaultdict[int, list[Box]] = defaultdict(list)
    for edge in sorted(edges, key=lambda each: (each.y1, each.x1)):
        if edge.height > 6:
            continue
        column = edge.center[0] // 16
        above = [top for near in (-1, 0, 1) for top in by_middle[column + near][-4:]]
        tops = [top for top in above if abs(top.x1 - edge.x1) <= 9 and abs(top.x2 - edge.x2) <= 9]
        by_middle[column].append(edge)
        top = max(tops, key=lambda each: each.y2, default=None)
        if top and _MIN_HEIGHT < edge.y1 - top.y2 <= _TALLEST_FAINT:
            yield Box(max(top.x1, edge.x1), top.y2 - 1, min(top.x2, edge.x2), edge.y1)


def _with_sides(grey: Plane, area: Box) -> Box | None:
    """Widens an area to its sides. None if it has none, like the space between two rules."""
    reach, inner = area.height // 2 + 4, min(8, area.width // 3)
    if area.width < 0.6 * area.height:
        return None
    rows = [area.center[1], area.y1 + area.height // 5, area.y2 - 1 - area.height // 5]
    left = grey[rows, max(area.x1 - reach, 0) : area.x1 + inner][:, ::-1].astype(np.int16)
    right = grey[rows, area.x2 - inner : area.x2 + reach].astype(np.int16)
    steps = [np.abs(side[:, 2:] - side[:, :-2]) > _FAINTEST_EDGE for side in (left, right)]
    # A side goes on above and below the middle, though it may curve. A letter's stem does not.
    curve = kernel(2 * (area.height // 8) + 3, 1)
    steps = [side[0] & cv2.dilate(side.view(np.uint8), curve).all(axis=0) for side in steps]
    if not all(side.any() for side in steps):
        return None
    if grey[[area.y1 + 1, area.y2 - 2], area.x1 + 4 : area.x2 - 4].std(axis=1).max() > 9:
        return None
    x1, x2 = (_first_beyond(np.flatnonzero(side), inner - 4) for side in steps)
    return Box(area.x1 + inner - x1 - 2, area.y1, area.x2 - inner + x2 + 2, area.y2)


def _first_beyond(steps: NDArray[np.intp], start: int) -> int:
    beyond = steps[steps >= start]
    return int(beyond[0] if beyond.size else steps[-1])


def _described(grey: Plane, box: Box) -> Rectangle:
    step = 1 + min(box.width, box.height) // 10
    shade = median(grey[box.y1 + 1 : box.y2 : step, box.x1 + 1 : box.x2 : step])
    along = slice(box.x1 + box.width // 4, box.x2 - box.width // 4, 1 + box.width // 32)
    # Shades from the area outwards, over the top edge and under the bottom one.
    up = grey[max(box.y1 - 5, 0) : box.y1 + 2, along].mean(axis=1)[::-1].tolist()
    down = grey[box.y2 - 2 : box.y2 + 5, along].mean(axis=1).tolist()
    outlined = all(
        min(side) < min(side[0], side[-1]) - _OUTLINE
        or max(side) > max(side[0], side[-1]) + _OUTLINE
        for side in (up, down)
    )
    return Rectangle(box, shade, round(up[-1]), outlined)
