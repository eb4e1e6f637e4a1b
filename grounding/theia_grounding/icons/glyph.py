"""Turns a crop into what the network sees, the same way in training and in use."""

import cv2
import numpy as np
from numpy.typing import NDArray

SIDE = 24
MARGIN = 2
"""Pixels of surroundings that a crop carries on each side, which show its background."""

_MIN_CONTRAST = 14
_MIN_EXTENT = 5
_INK_SHARE = 0.25
_MIN_FRAMED_SIDE = 22
# BGR to brightness and two opposing colours.
_OPPONENTS = np.array([[0.15, 0.55, 0.3], [0, -0.5, 0.5], [0.5, -0.25, -0.25]], np.float32)

Floats = NDArray[np.float32]


def glyph(crop: NDArray[np.uint8]) -> Floats | None:
    """3 x SIDE x SIDE: how the picture in a BGR crop differs from its background.

    It is centred, scaled to fit and given full contrast, and light on dark becomes the same as
    dark on light. None when the crop is blank.
    """
    if min(crop.shape[:2]) <= 2 * MARGIN:
        return None
    ink = _trimmed(crop.astype(np.float32))
    if ink is None:
        return None
    inner = _inside_frame(ink)
    picture = _fitted(ink if inner is None else inner)
    channels = cv2.transform(picture, _OPPONENTS).transpose(2, 0, 1)
    if channels[0].sum() < 0:
        channels[0] *= -1
    return np.ascontiguousarray(channels / max(np.abs(channels).max(), 1), np.float32)


def _border(pixels: Floats) -> Floats:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _strength(ink: Floats) -> Floats:
    size = np.abs(ink)
    strongest: Floats = np.maximum(np.maximum(size[..., 0], size[..., 1]), size[..., 2])
    return strongest


def _trimmed(pixels: Floats) -> Floats | None:
    """The difference from the border's colour, cut down to the marks that belong to the picture."""
    border = np.sort(_border(pixels), axis=0)
    ink: Floats = pixels - border[len(border) // 2]
    strength = _strength(ink)
    contrast = strength[MARGIN:-MARGIN, MARGIN:-MARGIN].max()
    if contrast < _MIN_CONTRAST:
        return None
    marks = (strength > _INK_SHARE * contrast).view(np.uint8)
    # What lies only in the margin is a neighbour's.
    x, y, width, height = cv2.boundingRect(marks[MARGIN:-MARGIN, MARGIN:-MARGIN])
    if max(width, height) < _MIN_EXTENT:
        return None
    x, y = x + MARGIN, y + MARGIN
    return ink[y - 1 : y + height + 1, x - 1 : x + width + 1]


def _inside_frame(ink: Floats) -> Floats | None:
    """The picture on a button, if `ink` is an outline or a faint plate with room inside it."""
    side = min(ink.shape[:2])
    if side < _MIN_FRAMED_SIDE:
        return None
    inset = round(side * 0.16)
    strength = _strength(ink)
    faint = _INK_SHARE * strength.max()
    middle = slice(inset, -inset)
    sides = (
        strength[:3, middle],
        strength[-3:, middle],
        strength[middle, :3].T,
        strength[middle, -3:].T,
    )
    if any(edge.max(axis=0).min() < faint / 2 for edge in sides):
        return None
    inner = ink[middle, middle]
    if np.abs(_border(inner)).max() > 2 * faint or np.ptp(_border(inner), axis=0).max() > faint:
        return None
    return _trimmed(inner)


def _fitted(ink: Floats) -> Floats:
    height, width = ink.shape[:2]
    scale = SIDE / max(height, width)
    width, height = max(round(width * scale), 1), max(round(height * scale), 1)
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    square = np.zeros((SIDE, SIDE, 3), np.float32)
    top, left = (SIDE - height) // 2, (SIDE - width) // 2
    square[top : top + height, left : left + width] = cv2.resize(
        ink, (width, height), interpolation=how
    )
    return square
