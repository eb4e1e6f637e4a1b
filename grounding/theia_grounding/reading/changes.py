"""Which rows of an image differ from the last look at it."""

from __future__ import annotations

import cv2
import numpy as np

from theia_grounding.reading.pixels import Plane
from theia_grounding.types import Box

CONTEXT = 48
"""Rows to look at on either side of a change."""
REMEMBERED_SIZES = 4
"""A caller may switch between a few windows and the screen; each has its own last look."""
REACH = 8


def changes(before: Plane, after: Plane) -> list[Box] | None:
    """A box around each group of changed rows, grown by how far a pixel can alter a shape.

    None when so much has changed that starting afresh is as quick.
    """
    difference = cv2.absdiff(before, after)
    rows = np.flatnonzero(difference.max(axis=1))
    if not rows.size:
        return []
    boxes = []
    for group in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * CONTEXT) + 1):
        top, bottom = int(group[0]), int(group[-1]) + 1
        columns = np.flatnonzero(difference[top:bottom].max(axis=0))
        boxes.append(Box(int(columns[0]), top, int(columns[-1]) + 1, bottom).grow(REACH))
    return boxes if sum(box.height + 2 * CONTEXT for box in boxes) <= len(after) / 2 else None


def shares_rows(a: Box, b: Box) -> bool:
    return a.y1 < b.y2 and a.y2 > b.y1
