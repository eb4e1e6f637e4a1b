"""Which field shows that it has the keyboard."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from theia_grounding.reading.page import Page
from theia_grounding.reading.pixels import Plane, background_of, window
from theia_grounding.types import Box

_ACCENT = 45
_BLACK_RING = 200


def focused_box(pixels: Plane, page: Page, fields: Sequence[Box]) -> Box | None:
    """The one field with a caret, else the one with a focus ring. None when that is unclear."""
    ringed = [box for box in fields if _has_ring(pixels, box)]
    with_caret = [box for box in fields if _has_caret(page, box)]
    for found in ([box for box in with_caret if box in ringed], ringed, with_caret):
        if found:
            return found[0] if len(found) == 1 else None
    return None


def _has_ring(pixels: Plane, box: Box) -> bool:
    """A bottom border in an accent colour, or thick and of full contrast. Red means an error."""
    x = box.center[0]
    column = window(pixels, Box(x, box.y2 - 3, x + 1, box.y2 + 7))[:, 0, :3].astype(int)
    if len(column) < 6:
        return False
    chroma = np.ptp(column, axis=1)
    blue, green, red = column[chroma.argmax()]
    is_red = red > green + 60 and abs(green - blue) < 35
    accent = chroma.max() >= max(chroma[0], chroma[-1]) + _ACCENT and not is_red
    shades = column.mean(axis=1)
    strong = (np.abs(shades - shades[0]) > _BLACK_RING) & (
        np.abs(shades - shades[-1]) > _BLACK_RING * 0.8
    )
    return bool(accent or strong.sum() >= 2)


def _has_caret(page: Page, box: Box) -> bool:
    """A thin upright stroke that is taller than any letter beside it."""
    area = window(
        page.grey,
        Box(box.x1 + 2, box.y1 + 1, box.x2 - 2, min(box.y2 - 1, box.y1 + round(4 * page.unit))),
    )
    if min(area.shape) < 8:
        return False
    ink = np.abs(area.astype(np.int16) - background_of(area)) > 110
    heights = ink.sum(axis=0)
    tall = np.flatnonzero(heights >= max(page.unit * 1.05, 0.45 * len(area)))
    if not 1 <= len(tall) <= 2 or np.ptp(tall) > 1:
        return False
    return bool(np.delete(heights, tall).max() <= heights[tall[0]] - 3)
