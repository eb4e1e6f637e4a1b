"""Array helpers that the readers of pixels share."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.reading.dotted import rub_out_dotted_frames
from theia_grounding.types import Box

Plane = NDArray[Any]
"""An image of bytes. OpenCV's annotations do not keep the element type."""


def grey_of(bgrx: Plane) -> Plane:
    grey = cv2.cvtColor(bgrx, cv2.COLOR_BGRA2GRAY)
    rub_out_dotted_frames(grey)
    return grey


def gradient_of(grey: Plane) -> Plane:
    """How far each pixel is from its left or upper neighbour, whichever is further."""
    padded = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    return cv2.max(cv2.absdiff(grey, padded[1:, :-1]), cv2.absdiff(grey, padded[:-1, 1:]))


def window(plane: Plane, box: Box) -> Plane:
    """The part of the plane under the box, which may hang over its edges."""
    return plane[max(box.y1, 0) : max(box.y2, 0), max(box.x1, 0) : max(box.x2, 0)]


def kernel(width: int, height: int) -> Plane:
    return np.ones((height, width), np.uint8)


def median(values: Plane) -> int:
    """Several times quicker than numpy's own on the small arrays met here."""
    flat = values.ravel()
    return int(np.partition(flat, flat.size // 2)[flat.size // 2])


def background_of(patch: Plane) -> int:
    """The shade around the rim of a patch."""
    return median(np.concatenate((patch[0], patch[-1], patch[:, 0], patch[:, -1])))


def contrast_of(patch: Plane) -> int:
    """How far the strongest ink in a patch is from its background."""
    background = background_of(patch)
    return max(int(patch.max()) - background, background - int(patch.min()))


def dark_on_light(crop: Plane) -> Plane:
    """Full contrast on white, so that themes and greyed-out text all read alike."""
    background = background_of(crop)
    ink = crop.astype(np.float32) - background
    # By the stronger side, since light text may cast a dark shadow.
    if ink.max() < -ink.min():
        ink = -ink
    return np.asarray(255 - np.clip(ink * (255 / max(ink.max(), 1)), 0, 255), np.uint8)


def outer_boxes(mask: Plane) -> list[Box]:
    """The box around each blob of a sparse mask."""
    contours = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [Box(x, y, x + w, y + h) for x, y, w, h in map(cv2.boundingRect, contours)]
