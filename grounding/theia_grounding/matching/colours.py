"""How much of a part of the image has a colour."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from theia_grounding.types import Box, Image

# In degrees. Neighbours overlap, as people's names for them do.
_HUES = {
    "red": (335, 380), "orange": (12, 48), "yellow": (38, 72), "green": (68, 185),
    "blue": (178, 258), "purple": (250, 320), "pink": (295, 370),
}  # fmt: skip
_TINTED = 36
"""The least spread between a pixel's channels that shows as a colour."""


def share_of(colour: str, box: Box, image: Image) -> float:
    """Black and white count as grey."""
    area = box.intersect(image.bounds)
    if area is None:
        return 0.0
    hues = hues_of(image.pixels[area.y1 : area.y2, area.x1 : area.x2])
    if colour not in _HUES:
        return float(np.isnan(hues).mean())
    start, end = _HUES[colour]
    return float(((hues - start) % 360 <= end - start).mean())


def hues_of(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """In degrees. Grey has none."""
    blue, green, red = channels = pixels[..., :3].astype(np.float32).transpose(2, 0, 1)
    hues = np.degrees(np.arctan2(3**0.5 * (green - blue), 2 * red - green - blue)) % 360
    return np.where(np.ptp(channels, axis=0) >= _TINTED, hues, np.nan)
