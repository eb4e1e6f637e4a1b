"""How two pictures of the same area differ."""

import numpy as np
from numpy.typing import NDArray

from theia_daemon.seeing.frame import Frame
from theia_daemon.seeing.pixels import Pixels
from theia_grounding.types import Box
from theia_native.geometry import Rect

_TILE = 16
_MAX_REGIONS = 12
_CARET_WIDTH = 3
_CARET_HEIGHTS = range(8, 64)
_HOVER_CONTRAST = 40
"""A hover or focus tint moves a channel by less than this; a changed glyph moves it by more."""


def _differing(before: Pixels, after: Pixels) -> NDArray[np.bool_]:
    as_words = [np.ascontiguousarray(p).view(np.uint32)[:, :, 0] for p in (before, after)]
    mask: NDArray[np.bool_] = as_words[0] != as_words[1]
    return mask


def _extent(mask: NDArray[np.bool_]) -> Box | None:
    rows = np.flatnonzero(mask.any(axis=1))
    if not rows.size:
        return None
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0))
    return Box(int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)


def _is_caret(box: Box, scale: float) -> bool:
    return box.width <= _CARET_WIDTH * scale and round(box.height / scale) in _CARET_HEIGHTS


def _redrawn(before: Pixels, after: Pixels) -> Box | None:
    gap = np.maximum(before, after) - np.minimum(before, after)
    return _extent(gap[:, :, :3].max(axis=2) > _HOVER_CONTRAST)


def looks_same(before: Pixels, after: Pixels, scale: float) -> bool:
    """True but for a blinking caret and tints."""
    if before.shape != after.shape:
        return False
    changed = _redrawn(before, after)
    return changed is None or _is_caret(changed, scale)


def is_redrawn(before: Frame, after: Frame) -> bool:
    """Whether more than a tint differs. A caret is enough."""
    return _redrawn(before.pixels, after.pixels) is not None


def caret_between(before: Frame, after: Frame) -> Rect | None:
    """Where a caret has blinked."""
    carets = (box for box in _changed_boxes(before, after) if _is_caret(box, after.scale))
    return next(map(after.to_desktop, carets), None)


def has_changed(before: Frame, after: Frame) -> bool:
    """Whether anything but a blinking caret differs."""
    if before.area != after.area or before.pixels.shape != after.pixels.shape:
        return True
    changed = _extent(_differing(before.pixels, after.pixels))
    return changed is not None and not _is_caret(changed, after.scale)


def changed_regions(before: Frame, after: Frame) -> list[Rect]:
    """Tight boxes around what differs, the largest first; a caret is not a change."""
    if before.area != after.area or before.pixels.shape != after.pixels.shape:
        return [after.area]
    boxes = [box for box in _changed_boxes(before, after) if not _is_caret(box, after.scale)]
    regions = [after.to_desktop(box) for box in sorted(boxes, key=lambda b: -b.area)]
    if len(regions) > _MAX_REGIONS:
        regions[_MAX_REGIONS - 1 :] = [Rect.around(regions[_MAX_REGIONS - 1 :])]
    return regions


def _changed_boxes(before: Frame, after: Frame) -> list[Box]:
    mask = _differing(before.pixels, after.pixels)
    return [
        tight.shift(columns.start, band.start)
        for band in _bands(np.flatnonzero(mask.any(axis=1)))
        for columns in _bands(np.flatnonzero(mask[band].any(axis=0)))
        if (tight := _extent(mask[band, columns]))
    ]


def _bands(positions: NDArray[np.intp]) -> list[slice]:
    """Runs of positions, joined across gaps narrower than a tile."""
    runs = np.split(positions, np.flatnonzero(np.diff(positions) > _TILE) + 1)
    return [slice(int(run[0]), int(run[-1]) + 1) for run in runs if run.size]
