"""What the network is shown of a box: its two ends with their surroundings, and its middle."""

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.types import Box

ROWS, COLUMNS = 32, 96
_TALLEST = 64
"""Of a taller box, only the top and the bottom are shown."""


def around(words: Box) -> Box:
    """With room for a tab's frame or underline, and for the words on either side."""
    return words.grow(words.height)


def excerpt_of(grey: NDArray[np.uint8], box: Box) -> NDArray[np.uint8]:
    """At the screen's scale. The image's edge is repeated where there is no room."""
    size = min(box.height, _TALLEST)
    over, beside, end, half = (round(share * size) for share in (0.39, 0.75, 1.42, 0.5))
    foot, middle = size // 4, box.center[0]
    rows = np.concatenate(
        (np.arange(box.y1 - over, box.y1 + size - foot), np.arange(box.y2 - foot, box.y2 + over))
    )
    columns = np.concatenate(
        (
            np.arange(box.x1 - beside, box.x1 + end),
            np.arange(middle - half, middle + half),
            np.arange(box.x2 - end, box.x2 + beside),
        )
    )
    return grey.take(rows, 0, mode="clip").take(columns, 1, mode="clip")


def view_of(excerpt: NDArray[np.uint8]) -> NDArray[np.uint8]:
    method = cv2.INTER_AREA if len(excerpt) > ROWS else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(excerpt, (COLUMNS, ROWS), interpolation=method), np.uint8)
