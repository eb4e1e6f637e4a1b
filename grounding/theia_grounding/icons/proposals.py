"""Finds the places where an icon might be: small marks that stand apart from other ink."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.types import Box, Image

_FAINTEST_EDGE = 14
_RINGING = 0.16
_LARGEST = 72
_WIDEST = 1.7
_WIDEST_CHEVRON, _TALLEST_CHEVRON = 2.3, 16
_LONGEST_THIN = 44
# An icon's strokes lie further apart the larger it is drawn: (gap bridged, smallest icon).
_GAPS = ((2, 6), (4, 10), (8, 20))

Plane = NDArray[np.uint8]


def propose(image: Image) -> list[Box]:
    """Boxes may nest, since a mark is tried alone and together with its neighbours."""
    marks = _without_outlines(_edges(image.pixels))
    boxes = {
        box
        for gap, smallest in _GAPS
        for box in _blobs(marks, gap)
        if _is_icon_shaped(box, smallest)
    }
    return sorted(boxes, key=lambda box: (box.y1, box.x1, box.area))


def _square(side: int) -> Plane:
    return np.ones((side, side), np.uint8)


def _edges(pixels: Plane) -> Plane:
    change = cv2.cvtColor(
        cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, _square(2)), cv2.COLOR_BGRA2GRAY
    )
    # JPEG rings around strong edges.
    floor = cv2.convertScaleAbs(cv2.dilate(change, _square(13)), alpha=_RINGING)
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


def _is_icon_shaped(box: Box, smallest: int) -> bool:
    short, long = sorted((box.width, box.height))
    if short < 1 or not smallest <= long <= _LARGEST:
        return False
    # A dash, or a row or column of dots.
    thin = short <= long / 3 and short <= 8 and long <= _LONGEST_THIN
    widest = _WIDEST_CHEVRON if box.height <= _TALLEST_CHEVRON else _WIDEST
    return thin or (box.width <= widest * box.height and box.height <= 2.5 * box.width)
