"""Finds rectangles of one flat shade: the faces of buttons, fields, rows and panels."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.reading.pixels import Plane, median
from theia_grounding.types import Box

# The first sees faint borders; the second sees through JPEG noise and shaded faces.
_FLATNESS = (5, 13)
_MIN_WIDTH, _MIN_HEIGHT = 18, 13
_SAME_FRAME = 4
_RIM = 3


@dataclass(frozen=True, slots=True)
class Frame:
    box: Box
    shade: int
    """The grey level of its face."""

    def shift(self, dy: int) -> Frame:
        return replace(self, box=self.box.shift(0, dy))


def find_frames(grey: Plane, gradient: Plane) -> list[Frame]:
    frames: list[Frame] = []
    for flatness in reversed(_FLATNESS):
        known = np.array([_corners(frame.box) for frame in frames]).reshape(-1, 4)
        flat = cv2.threshold(gradient, flatness - 1, 1, cv2.THRESH_BINARY_INV)[1]
        _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
        width, height, area = stats[:, 2], stats[:, 3], stats[:, 4]
        sized = (width >= _MIN_WIDTH) & (height >= _MIN_HEIGHT) & (area > 0.3 * width * height)
        for label in np.flatnonzero(sized[1:]) + 1:
            x, y, w, h = stats[label, :4].tolist()
            # The gradient marks the first row and column of a face as its edge.
            box = Box(max(x - 1, 0), max(y - 1, 0), x + w, y + h)
            if (np.abs(known - _corners(box)).max(axis=1) <= _SAME_FRAME).any():
                continue
            region = labels[y : y + h, x : x + w]
            if _is_rectangle(region, label):
                step = 1 + min(w, h) // 12
                sample = grey[y : y + h : step, x : x + w : step]
                face = sample[region[::step, ::step] == label]
                frames.append(Frame(box, median(face if face.size else sample)))
    return frames


def _corners(box: Box) -> tuple[int, int, int, int]:
    return box.x1, box.y1, box.x2, box.y2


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
