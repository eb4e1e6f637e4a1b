"""Cuts varied parts from labelled screens, with what the detector should say of each cell."""

import random
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.roles.detector import CELL, KINDS, planes_of
from theia_grounding.types import Box
from tools.detector_model.screens import Screen

ROWS, COLUMNS, BATCH = 192, 256, 10
REAL_SHARE = 0.65
FARTHEST = 40
"""A side that is further from a cell is said to be this far."""

Floats = NDArray[np.float32]
Batch = tuple[NDArray[np.uint8], Floats, Floats]
"""Planes, fields and icons. The last two have a class, its weight, the sides' weight and sides."""


def draw(real: Sequence[Screen], drawn: Sequence[Screen], rng: random.Random) -> Batch:
    # Screens with many fields are shown more often.
    weights = [(3 + len(screen.fields)) ** 0.6 for screen in real]
    screens = [
        rng.choices(real, weights)[0] if rng.random() < REAL_SHARE else rng.choice(drawn)
        for _ in range(BATCH)
    ]
    planes, fields, icons = map(np.stack, zip(*(_crop(s, rng) for s in screens), strict=True))
    return planes, fields, icons


def _crop(screen: Screen, rng: random.Random) -> Batch:
    down = 1 if rng.random() < 0.55 else rng.uniform(0.72, 1.5)
    across = down * (1 if down == 1 else rng.uniform(0.85, 1.18))
    x, y = _somewhere(screen, rng)
    left = round(x * across - COLUMNS * rng.uniform(0.1, 0.9))
    top = round(y * down - ROWS * rng.uniform(0.1, 0.9))
    move = np.array([[across, 0, (across - 1) / 2 - left], [0, down, (down - 1) / 2 - top]])
    pixels = cv2.warpAffine(screen.pixels, move, (COLUMNS, ROWS), borderMode=cv2.BORDER_REPLICATE)
    height, width = screen.pixels.shape[:2]

    def moved(box: Box) -> Floats:
        edges = np.array((box.x1, box.y1, box.x2, box.y2), np.float32)
        return edges * (across, down, across, down) - (left, top, left, top)

    whole = moved(Box(0, 0, width, height))
    fields = [(KINDS.index(each.kind) + 1, moved(each.box)) for each in screen.fields]
    field_cells = _cells(fields, 1, whole, [moved(box) for box in screen.editors])
    icon_cells = _cells([(1, moved(box)) for box in screen.icons or ()], 0.55, whole, [])
    icon_cells[1:3] *= screen.icons is not None
    return planes_of(_restyled(pixels, rng)), field_cells, icon_cells


def _somewhere(screen: Screen, rng: random.Random) -> tuple[int, int]:
    """Mostly on a control, and else on some other ink."""
    boxes = rng.choices(([each.box for each in screen.fields], screen.icons, []), (40, 25, 35))[0]
    if not boxes:
        y, x = screen.inked[rng.randrange(len(screen.inked))].tolist()
        return x, y
    box = rng.choice(boxes)
    return rng.randint(box.x1, box.x2), rng.randint(box.y1, box.y2)


def _restyled(pixels: NDArray[Any], rng: random.Random) -> NDArray[Any]:
    shades = (np.arange(256) / 255) ** (rng.uniform(0.6, 1.6) if rng.random() < 0.5 else 1)
    if rng.random() < 0.3:
        gain = rng.uniform(0.55, 1)
        shades = gain * shades + (1 - gain) * rng.random()
    if rng.random() < 0.15:
        shades = 1 - 0.85 * shades
    pixels = cv2.LUT(pixels, np.rint(255 * shades).astype(np.uint8))
    if rng.random() < 0.3:
        pixels = cv2.transform(pixels, np.eye(3)[rng.choices(range(3), k=3)])
    if rng.random() < 0.18:
        jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 92)))
        pixels = cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR)
    return pixels


def _cells(
    things: Sequence[tuple[int, Floats]], core: float, whole: Floats, unknown: Sequence[Floats]
) -> Floats:
    """A thing has the cells within that share of its size. Those just beyond may go either way."""
    cells = np.zeros((7, ROWS // CELL, COLUMNS // CELL), np.float32)
    x, y = np.meshgrid(*(np.arange(CELL / 2, size, CELL) for size in (COLUMNS, ROWS)))

    def within(edges: Floats, share: float, more: float) -> NDArray[np.bool_]:
        middle, half = (edges[:2] + edges[2:]) / 2, (edges[2:] - edges[:2]) / 2
        reach = np.maximum(share * half - 1, CELL / 2) + more
        return (abs(x - middle[0]) <= reach[0]) & (abs(y - middle[1]) <= reach[1])

    cells[1] = within(whole, 1, CELL)
    seen = [(k, e) for k, e in things if e[2] > 0 < e[3] and e[0] < COLUMNS and e[1] < ROWS]
    for edges in unknown:
        cells[1, within(edges, 1, 2)] = 0
    for _, edges in seen:
        cells[1, within(edges, core, 3)] = 0
    for kind, edges in seen:
        sides = np.stack((x - edges[0], y - edges[1], edges[2] - x, edges[3] - y))
        near, own = within(edges, core, 3) & (cells[0] == 0), within(edges, core, 0)
        # A large control must not outweigh a small one.
        weight = np.clip(5 / np.sqrt(max(own.sum(), 1)), 0.3, 2)
        cells[3:, near | own] = np.minimum(sides, FARTHEST)[:, near | own]
        cells[2, near] = weight / 4
        cells[:3, own] = np.array([[kind], [weight], [weight]])
    return cells
