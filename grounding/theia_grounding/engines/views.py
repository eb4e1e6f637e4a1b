"""The part of an image that a model is shown, and the one way back from its coordinates."""

import math
from dataclasses import dataclass

import numpy as np

from theia_grounding.model import Detection
from theia_grounding.types import Box, Control, Image, Source

_THINNEST_BOX = 3.0
_LONGEST_SIDE = 7140  # The end of LocateAnything's position table.


@dataclass(frozen=True, slots=True)
class View:
    region: Box
    width: int
    height: int
    """The size at which the region is shown."""

    @classmethod
    def fit(cls, region: Box, max_side: int, max_pixels: int, grid: int) -> "View":
        """The region at full resolution if the limits allow, or else shrunk onto the grid."""
        width, height, max_side = region.width, region.height, min(max_side, _LONGEST_SIDE)
        stretched = math.ceil(width / grid) * math.ceil(height / grid) * grid**2
        if max(width, height) <= max_side and stretched <= max_pixels:
            return cls(region, width, height)
        scale = min(1.0, max_side / max(width, height), math.sqrt(max_pixels / region.area))
        columns, rows = (max(1, int(side * scale / grid + 1e-9)) for side in (width, height))
        # A strip that is thinner than one cell still costs a whole row of them.
        cells = max(1, max_pixels // grid**2)
        return cls(region, min(columns, cells) * grid, min(rows, cells) * grid)

    @property
    def scale(self) -> float:
        return min(self.width / self.region.width, self.height / self.region.height)

    def render(self, image: Image) -> Image:
        if (self.width, self.height) == (self.region.width, self.region.height):
            return image if self.region == image.bounds else image.crop(self.region)
        from PIL import Image as Pillow

        size = (image.bounds.width, image.bounds.height)
        # The order of the channels does not matter to a resize.
        whole = Pillow.frombuffer("RGBX", size, image.pixels, "raw", "RGBX", 0, 1)
        corners = (self.region.x1, self.region.y1, self.region.x2, self.region.y2)
        shrunk = whole.resize((self.width, self.height), Pillow.Resampling.BICUBIC, corners)
        return Image.of(np.asarray(shrunk))

    def to_image(self, detection: Detection) -> Box | None:
        """None for a sliver, and for what lies outside the view. A point becomes one pixel."""
        x1, y1, x2, y2 = detection.box
        if not (0 <= (x1 + x2) / 2 <= self.width and 0 <= (y1 + y2) / 2 <= self.height):
            return None
        region = self.region
        across, down = region.width / self.width, region.height / self.height
        if (x1, y1) == (x2, y2):
            x, y = min(int(x1 * across), region.width - 1), min(int(y1 * down), region.height - 1)
            return Box(x, y, x + 1, y + 1).shift(region.x1, region.y1)
        if min(x2 - x1, y2 - y1) < _THINNEST_BOX:
            return None
        box = Box(round(x1 * across), round(y1 * down), round(x2 * across), round(y2 * down))
        return box.shift(region.x1, region.y1).intersect(region)


@dataclass(frozen=True, slots=True)
class LabelledBox:
    """A detection in the image's own pixels."""

    label: str
    box: Box
    confidence: float | None

    def as_control(self, source: Source) -> Control:
        """It has no name: a model's label only echoes the description."""
        confidence = 1.0 if self.confidence is None else self.confidence
        return Control("region", "", self.box, confidence=confidence, source=source)

    def agrees_with(self, other: "LabelledBox") -> bool:
        """Whether a click on either would land on the other. Points get a little room."""
        return self.box.grow(4).contains(*other.box.center) and other.box.grow(4).contains(
            *self.box.center
        )


def distinct(boxes: list[LabelledBox]) -> list[LabelledBox]:
    """Without the repeats that greedy decoding appends."""
    kept: list[LabelledBox] = []
    for each in boxes:
        if not any(each.agrees_with(earlier) for earlier in kept):
            kept.append(each)
    return kept
