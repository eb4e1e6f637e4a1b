"""Marks cut from the dev screenshots, and what a model that looked at them took each for."""

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.icons.glyph import Floats, glyph
from tools.icon_model.scenes import PAD, compressed, cropped

SCREENSHOTS = Path(__file__).parents[2] / "benchmarks/cases/dev/images"
LABELS = Path(__file__).with_name("real.jsonl")


@dataclass(frozen=True)
class Cutting:
    image: str
    classes: tuple[str, ...]
    pixels: NDArray[np.uint8]
    """BGR, with PAD pixels of the screen around it."""

    def varied(self, rng: random.Random) -> Floats | None:
        """At another scale, in other colours."""
        height, width = self.pixels.shape[:2]
        down = rng.uniform(0.8, 1.5) if rng.random() < 0.7 else 1
        across = down * (rng.uniform(0.85, 1.18) if rng.random() < 0.5 else 1)
        move = np.array([[across, 0, rng.random() - 0.5], [0, down, rng.random() - 0.5]])
        size = (round(width * across), round(height * down))
        pixels = self.pixels
        if (across, down) != (1, 1):
            moved = cv2.warpAffine(pixels, move, size, borderMode=cv2.BORDER_REPLICATE)
            pixels = np.asarray(moved, np.uint8)
        if rng.random() < 0.5:
            pixels = pixels[..., rng.choices(range(3), k=3)]
        shaded = (255 * (pixels / 255) ** rng.uniform(0.6, 1.6)).astype(np.uint8)
        x, y = round(PAD * across), round(PAD * down)
        return glyph(cropped(rng, compressed(rng, shaded), [x, y, size[0] - x, size[1] - y]))


def cuttings() -> Iterator[Cutting]:
    for screen in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        pixels = cv2.imread(str(SCREENSHOTS / screen["image"]))
        padded = np.pad(np.asarray(pixels), ((PAD, PAD), (PAD, PAD), (0, 0)), "edge")
        for classes, boxes in screen["marks"].items():
            for x1, y1, x2, y2 in boxes:
                around = padded[y1 : y2 + 2 * PAD, x1 : x2 + 2 * PAD].copy()
                yield Cutting(screen["image"], tuple(classes.split("|")), around)
