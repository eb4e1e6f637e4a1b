"""Finds the places where an icon might be: small marks that stand apart from other ink."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.types import Box, Image
from theia_native.cache import Cache

_FAINTEST_EDGE = 16
_RINGING, _RINGING_REACH = 0.25, 8
_LARGEST = 72
_WIDEST = 1.7
_WIDEST_CHEVRON, _TALLEST_CHEVRON = 2.3, 16
_LONGEST_THIN, _THICKEST_THIN = 44, 12
# An icon's strokes lie further apart the larger it is drawn: (gap bridged, smallest icon).
_GAPS = ((2, 6), (4, 10), (8, 20))
_SMALLEST_FRAMED, _LARGEST_TICK_BOX = 8, 16
_INFLUENCE = 2 * _LARGEST
"""How far from a box's centre a pixel can decide whether it is proposed."""
_REMEMBERED_SIZES = 2

Plane = NDArray[np.uint8]


class Proposer:
    """Remembers the last image of each size, and looks again only around what changed."""

    def __init__(self) -> None:
        self._last: Cache[Box, tuple[Plane, set[Box]]] = Cache(_REMEMBERED_SIZES)

    def propose(self, image: Image) -> list[Box]:
        """Boxes may nest, since a mark is tried alone and together with its neighbours."""
        last = self._last.get(image.bounds)
        boxes = _updated(*last, image) if last else _propose_in(image, image.bounds)
        # A worker's pixels lie in shared memory, which the next image overwrites.
        self._last.put(image.bounds, (image.pixels.copy(), boxes))
        return sorted(boxes, key=lambda box: (box.y1, box.x1, box.y2, box.x2))


def _updated(before: Plane, boxes: set[Box], image: Image) -> set[Box]:
    differs = before.view(np.uint32)[..., 0] != image.pixels.view(np.uint32)[..., 0]
    x, y, width, height = cv2.boundingRect(differs.view(np.uint8))
    if not width:
        return boxes
    stale = Box(x, y, x + width, y + height).grow(_INFLUENCE)
    fresh = _propose_in(image, stale.grow(_INFLUENCE).intersect(image.bounds) or image.bounds)
    kept = {box for box in boxes if not stale.contains(*box.center)}
    return kept | {box for box in fresh if stale.contains(*box.center)}


def _propose_in(image: Image, area: Box) -> set[Box]:
    marks = _without_outlines(_edges(image.pixels[area.y1 : area.y2, area.x1 : area.x2]))
    blobs = [(box, smallest) for gap, smallest in _GAPS for box in _blobs(marks, gap)]
    blobs += [(box, _SMALLEST_FRAMED) for box in _framed(marks)]
    return {box.shift(area.x1, area.y1) for box, least in blobs if _is_icon_shaped(box, least)}


def _square(side: int) -> Plane:
    return np.ones((side, side), np.uint8)


def _edges(pixels: Plane) -> Plane:
    change = cv2.cvtColor(
        cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, _square(2)), cv2.COLOR_BGRA2GRAY
    )
    # JPEG rings around strong edges.
    floor = cv2.convertScaleAbs(cv2.dilate(change, _square(2 * _RINGING_REACH + 1)), alpha=_RINGING)
    return np.asarray((change > floor) & (change >= _FAINTEST_EDGE)).view(np.uint8)


def _without_outlines(edges: Plane) -> Plane:
    """Erases rules, panels and long words, so that an icon beside one still stands alone."""
    contours = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    for contour in contours:
        _, _, width, height = cv2.boundingRect(contour)
        separator = width <= 3 and height > 20
        x, y = contour[0, 0].tolist()
        if (max(width, height) > _LARGEST or separator) and edges[y, x]:
            cv2.floodFill(edges, None, (x, y), 0, flags=8)
    return edges


def _blobs(marks: Plane, gap: int) -> Iterator[Box]:
    joined = cv2.dilate(marks, _square(gap + 1), anchor=(gap, gap))
    contours, family = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for at, contour in enumerate(contours):
        is_hole = family[0, at, 3] >= 0
        if not is_hole:
            x, y, width, height = cv2.boundingRect(contour)
            # An edge reaches one pixel past its ink.
            yield Box(x, y, x + width - gap - 1, y + height - gap - 1)


def _framed(marks: Plane) -> Iterator[Box]:
    """What a small button holds, which may be too near its frame to stand apart from it."""
    contours, family = cv2.findContours(marks, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
    held: dict[int, list[NDArray[Any]]] = {}
    for at, contour in enumerate(contours):
        hole = family[0, at, 3]
        if hole >= 0 and (frame := family[0, hole, 3]) >= 0 and family[0, frame, 3] < 0:
            held.setdefault(hole, []).append(contour)
    for hole, parts in held.items():
        x, y, width, height = cv2.boundingRect(np.concatenate(parts))
        if cv2.boundingRect(contours[hole])[3] > _LARGEST_TICK_BOX:
            yield Box(x, y, x + width - 1, y + height - 1)


def _is_icon_shaped(box: Box, smallest: int) -> bool:
    short, long = sorted((box.width, box.height))
    if short < 1 or not smallest <= long <= _LARGEST:
        return False
    # A dash, or a row or column of dots.
    thin = short <= long / 3 and short <= _THICKEST_THIN and long <= _LONGEST_THIN
    widest = _WIDEST_CHEVRON if box.height <= _TALLEST_CHEVRON else _WIDEST
    return thin or (box.width <= widest * box.height and box.height <= 2.5 * box.width)
