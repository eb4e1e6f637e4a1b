"""Screens with their fields and icons: those of the dev cases, model-labelled, and drawn ones."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.roles.detector import KINDS
from theia_grounding.types import Box

LABELS = Path(__file__).with_name("real.jsonl")
DEV = Path(__file__).parents[2] / "benchmarks/cases/dev/images"


@dataclass(frozen=True)
class Field:
    kind: str
    box: Box
    caption: str


@dataclass(frozen=True)
class Screen:
    name: str
    pixels: NDArray[np.uint8]
    """BGR."""
    fields: list[Field]
    icons: list[Box] | None
    """None where they are not known."""
    editors: list[Box]
    """A blank part of one looks like any other blank, so nothing is learned from them."""

    @cached_property
    def inked(self) -> NDArray[np.intp]:
        """The rows and columns of some edges."""
        green = self.pixels[::4, ::4, 1]
        return 4 * np.argwhere(cv2.absdiff(green[:, 1:], green[:, :-1]) > 12)

    def unscaled(self) -> "Screen":
        """As the detector is shown it."""
        if "-2x" not in self.name:
            return self

        def half(box: Box) -> Box:
            return Box(box.x1 // 2, box.y1 // 2, box.x2 // 2, box.y2 // 2)

        return Screen(
            self.name,
            cv2.resize(self.pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            [Field(each.kind, half(each.box), each.caption) for each in self.fields],
            self.icons and list(map(half, self.icons)),
            list(map(half, self.editors)),
        )


def real_screens() -> Iterator[Screen]:
    for screen in map(json.loads, LABELS.read_text("utf-8").splitlines()):
        fields = [Field(kind, Box(*box), caption) for kind, box, caption in screen["fields"]]
        icons, editors = ([Box(*box) for box in screen[key]] for key in ("icons", "editors"))
        yield Screen(screen["image"], cv2.imread(DEV / screen["image"]), fields, icons, editors)


def drawn_screens(folder: Path) -> Iterator[Screen]:
    """Only pages say where their icons are."""
    for file in sorted(folder.glob("*x-*.json")):
        pixels, controls = cv2.imread(file.with_suffix(".png")), json.loads(file.read_text())
        bounds = Box(0, 0, *pixels.shape[1::-1])
        shown = [(c, box) for c in controls if (box := Box(*map(int, c["box"])).intersect(bounds))]
        fields = [
            Field(kind, box, c.get("caption", ""))
            for c, box in shown
            if (kind := c["role"].replace("password", "textbox")) in KINDS
        ]
        icons = [ink for c, box in shown if c["role"] == "icon" and (ink := _ink(pixels, box))]
        yield Screen(file.stem, pixels, fields, icons if "page" in file.stem else None, [])


def _ink(pixels: NDArray[Any], box: Box) -> Box | None:
    part = pixels[box.y1 : box.y2, box.x1 : box.x2, 1].astype(int)
    x, y, width, height = cv2.boundingRect((abs(part - part[0, 0]) > 20).view(np.uint8))
    return Box(x, y, x + width, y + height).shift(box.x1, box.y1) if width else None
