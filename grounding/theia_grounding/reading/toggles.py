"""Tells tick boxes, radio buttons, switches and arrows by their outline."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from theia_grounding.reading.pixels import Plane, background_of, window
from theia_grounding.types import Box

ToggleRole = Literal["checkbox", "radio", "switch"]
_Shape = NDArray[np.bool_]

_SIZES = range(9, 45)
_VISIBLE = 12


def toggle_role(grey: Plane, box: Box) -> ToggleRole | None:
    """A closed square is a checkbox and a closed circle a radio button, ticked or not."""
    if 16 <= box.height <= 64 and 1.6 <= box.width / box.height <= 2.3:
        shape = _silhouette(grey, box) if _is_switch(grey, box) else None
        solid = shape is not None and (_between(shape, 0) & _between(shape, 1)).mean() > 0.8
        return "switch" if solid else None
    if box.height not in _SIZES or abs(box.width - box.height) > 2 + box.height // 24:
        return None
    shape = _silhouette(grey, box)
    if shape is None:
        return None
    # Filled from the outside in, so that hollow and solid shapes look alike.
    filled = _between(shape, 0) & _between(shape, 1)
    filled = filled[filled.any(axis=1)][:, filled.any(axis=0)]
    height, width = filled.shape
    if min(height, width) < box.height - 3 or (
        height > 18 and abs(height - width) > 1 + height // 28
    ):
        return None
    y, x = np.ogrid[:height, :width]
    radius = np.hypot((y + 0.5) / height - 0.5, (x + 0.5) / width - 0.5)
    if not filled[radius < 0.42].all():
        return None
    mark = _mark_inside(grey, box)
    if filled.mean() >= 0.9:
        # A tick, a cross or a dash crosses any line twice at most. A picture does so more often.
        crossings = np.diff(mark.astype(np.int8), axis=1, prepend=0).clip(0).sum(axis=1)
        return "checkbox" if np.count_nonzero(crossings > 2) <= 1 else None
    is_round = filled[radius > 0.57].mean() < 0.1 and filled.mean() > 0.7
    # An information or error icon is round too, but its mark is no dot.
    side = min(mark.shape)
    is_dot = (mark[:side, :side] != mark[:side, :side].T).mean() < 0.22
    return "radio" if is_round and is_dot else None


def _mark_inside(grey: Plane, box: Box) -> _Shape:
    inside = window(grey, box.grow(-max(2, box.height // 5))).astype(np.int16)
    return np.asarray(np.abs(inside - background_of(inside)) > 60)


def _is_switch(grey: Plane, box: Box) -> bool:
    """A capsule whose ends are plain and differ, since one holds the knob."""
    area, reach, spread = window(grey, box), box.height // 2, max(box.height // 6, 2)
    ends = [
        area[reach - spread : reach + spread, x - spread : x + spread]
        for x in (reach, box.width - reach)
    ]
    if not all(end.size and end.std() < 5 for end in ends):
        return False
    ground = background_of(window(grey, box.grow(3)))
    track = max((float(end.mean()) for end in ends), key=lambda shade: abs(shade - ground))
    return bool(abs(ends[0].mean() - ends[1].mean()) >= 8 and abs(track - ground) >= 8)


def switch_at(grey: Plane, rect: Box) -> Box | None:
    """The switch whose track or knob a rectangle is."""
    if abs(rect.width - rect.height) <= 3:
        return _switch_around(grey, rect)
    return rect if rect.width >= 1.5 * rect.height and _is_switch(grey, rect) else None


def _switch_around(grey: Plane, knob: Box) -> Box | None:
    """The whole switch, if a track of one shade lies to one side of the knob and ends there."""
    size, (x, y) = knob.height, knob.center

    def shade(across: float, down: float) -> float:
        spot = window(grey, Box(x, y, x + 3, y + 3).shift(round(across * size), round(down * size)))
        return float(spot.mean()) if spot.size else -255

    if window(grey, knob.grow(-size // 4)).std() > 6:
        return None
    for side in (-1, 1):
        track = [shade(side * 0.8, down) for down in (-0.2, 0, 0.2)] + [shade(side * 1.1, 0)]
        ground = [shade(side * 1.75, 0), shade(-side * 0.8, 0), shade(side * 1.5, -0.5)]
        if np.ptp(track) < 12 and np.ptp(ground) < 6 and abs(track[1] - ground[0]) >= 5:
            return knob.union(knob.shift(side * size, 0))
    return None


def is_down_arrow(grey: Plane, box: Box) -> bool:
    """A triangle or chevron that points down: wide at the top, narrowing to the middle."""
    if not (3 <= box.height <= 22 and 1.2 * box.height <= box.width <= 2.6 * box.height):
        return False
    shape = _silhouette(grey, box)
    if shape is None:
        return False
    spans = _between(shape, 1).sum(axis=1)
    upper = spans[: box.height // 2 + 1].max()
    return bool(upper >= 0.8 * box.width and spans[-1] <= 0.5 * box.width)


def _silhouette(grey: Plane, box: Box) -> _Shape | None:
    patch = window(grey, box.grow(2))
    if patch.shape != (box.height + 4, box.width + 4):
        return None
    distance = np.abs(patch[2:-2, 2:-2].astype(np.int16) - background_of(patch))
    shape: _Shape = distance >= max(_VISIBLE, 0.1 * distance.max())
    return shape


def _between(shape: _Shape, axis: int) -> _Shape:
    """True from the first mark to the last along an axis."""
    forward = np.logical_or.accumulate(shape, axis)
    return forward & np.flip(np.logical_or.accumulate(np.flip(shape, axis), axis), axis)
