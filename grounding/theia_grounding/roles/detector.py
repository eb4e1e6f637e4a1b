"""Finds fields and icons in a whole image, framed or not, with one pass of a small network.

tools/detector_model trains it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

from theia_grounding.networks import load_network
from theia_grounding.priority import give_way_if_asked
from theia_grounding.types import Box
from theia_native.cache import Cache

MODEL = Path(__file__).with_name("detector.onnx")
FieldKind = Literal["textbox", "combobox", "slider", "colour"]
KINDS: tuple[FieldKind, ...] = get_args(FieldKind)
_ICONS: tuple[Literal["icon"]] = ("icon",)
CELL, TILE = 8, 32
"""In pixels. It answers for each cell, and takes an image of whole tiles."""
TEXT_HEIGHT = 13
"""Larger text is a scaled screen's, which is shrunk."""
_FAINT = 0.25
_JOINED = 3 * CELL
"""Neighbours are of one control if together they say that it goes on for this far."""
_LEAP = 14
_BAND, _MARGIN = 34 * TILE, 3 * TILE
_REMEMBERED, _TALLEST_UNSCALED = 8, 1500
# A border may differ from its ground by three shades, so small steps are amplified.
_AMPLIFIED = (255 * np.arange(256) / (np.arange(256) + 10)).astype(np.uint8)

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Spot:
    kind: FieldKind | Literal["icon"]
    box: Box
    """Good to a few pixels."""
    chance: float


_known: Cache[int, list[Spot]] = Cache(_REMEMBERED)


def detect(pixels: NDArray[np.uint8], text_height: float) -> list[Spot]:
    shrink = max(round(text_height / TEXT_HEIGHT), 1)
    key = xxh3_128_intdigest(np.ascontiguousarray(pixels).data, seed=len(pixels) << 8 | shrink)
    if (known := _known.get(key)) is None:
        known = list(_spots(pixels, shrink))
        _known.put(key, known)
    return known


def detect_ahead(pixels: NDArray[np.uint8]) -> None:
    """While the text's height is still being found. A tall screen is most likely a scaled one."""
    detect(pixels, TEXT_HEIGHT * (1 + (len(pixels) > _TALLEST_UNSCALED)))


def planes_of(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    """What the network is shown: shade, its steps across and down, and strength of colour."""
    blue, green, red, *_ = cv2.split(pixels)
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    padded = cv2.copyMakeBorder(grey, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    before = padded[1:, :-1], padded[:-1, 1:]
    steps = (cv2.LUT(cv2.absdiff(grey, each), _AMPLIFIED) for each in before)
    colour = cv2.max(cv2.absdiff(red, green), cv2.absdiff(blue, green))
    planes: NDArray[np.uint8] = np.array((grey, *steps, colour), np.uint8)
    planes[::3] >>= 1  # The steps tell the most.
    return planes


def _spots(pixels: NDArray[np.uint8], shrink: int) -> Iterator[Spot]:
    height, width = pixels.shape[:2]
    bounds, tile = Box(0, 0, width, height), TILE * shrink
    shown = cv2.copyMakeBorder(pixels, 0, -height % tile, 0, -width % tile, cv2.BORDER_REPLICATE)
    if shrink > 1:
        shown = cv2.resize(shown, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    bands = (_band(shown, top) for top in range(0, len(shown), _BAND))
    fields, field_sides, icons, icon_sides = map(np.hstack, zip(*bands, strict=True))
    for kinds, chances, sides in ((KINDS, fields, field_sides), (_ICONS, icons, icon_sides)):
        likely, edges = _runs(chances, sides)
        for number in _distinct(edges):
            if box := Box(*np.rint(shrink * edges[number]).astype(int).tolist()).intersect(bounds):
                yield Spot(kinds[likely[number].argmax()], box, float(likely[number].sum()))


def _band(pixels: NDArray[Any], top: int) -> list[Floats]:
    """What it says of some rows. A large image would take much memory at once."""
    give_way_if_asked()
    start = max(top - _MARGIN, 0)
    planes = planes_of(pixels[start : top + _BAND + _MARGIN])
    skipped = (top - start) // CELL
    answers = _session().run(None, {"planes": planes[None]})
    return [each[0, :, skipped : skipped + _BAND // CELL] for each in answers]


def _runs(chances: Floats, sides: Floats) -> tuple[Floats, Floats]:
    """The chances and the box of each row of cells that are of one control, the strongest first."""
    rows, columns = np.nonzero(chances.sum(axis=0) >= _FAINT)
    if not rows.size:
        return np.zeros((0, len(chances)), np.float32), np.zeros((0, 4), np.float32)
    own, (left, top, right, bottom) = chances[:, rows, columns], sides[:, rows, columns]
    x, y, weights = (columns + 0.5) * CELL, (rows + 0.5) * CELL, own.sum(axis=0) ** 2
    goes_on = (np.diff(rows) == 0) & (np.diff(columns) == 1) & (right[:-1] + left[1:] > _JOINED)
    # Within one control, its left side only gets further and its right side nearer.
    goes_on &= np.diff(right - left) < _LEAP
    starts = np.flatnonzero(np.append(True, ~goes_on))
    totals = np.add.reduceat(weights, starts)

    def mean(values: Floats) -> Floats:
        return np.asarray(np.add.reduceat(values * weights, starts, axis=-1) / totals)

    def by_nearest(edge: Floats, way: Floats) -> Floats:
        """A cell knows where a side is only if that is near."""
        nearness = np.exp(-2 * way / CELL)
        return mean(edge * nearness) / mean(nearness)

    x1, x2 = by_nearest(x - left, left), by_nearest(x + right, right)
    edges = np.stack((x1, mean(y - top), x2, mean(y + bottom)))
    order = np.argsort(-totals, kind="stable")
    return mean(own).T[order], edges.T[order]


def _distinct(edges: Floats) -> Iterator[int]:
    """Of boxes that hold each other's middles, the first."""
    middles = (edges[:, :2] + edges[:, 2:]) / 2
    is_left = np.ones(len(edges), bool)
    while is_left.any():
        yield (best := int(is_left.argmax()))
        is_left[best] = False
        is_left &= ~((edges[best, :2] <= middles) & (middles <= edges[best, 2:])).all(axis=1)
        is_left &= ~((edges[:, :2] <= middles[best]) & (middles[best] <= edges[:, 2:])).all(axis=1)


@cache
def _session() -> onnxruntime.InferenceSession:
    return load_network(MODEL)[0]
