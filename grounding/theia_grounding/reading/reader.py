"""Finds text and controls in an image, on a CPU."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from theia_grounding.matching import choose
from theia_grounding.reading.pixels import grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import ShapeFinder
from theia_grounding.types import Control, Hit, Image, Reading, Text


class PixelReader:
    def __init__(self, threads: int = 0) -> None:
        self._recogniser = Recogniser(threads)
        self._shapes = ShapeFinder()

    @property
    def cache_hits(self) -> int:
        return self._recogniser.hits

    @property
    def cache_misses(self) -> int:
        return self._recogniser.misses

    def read(self, image: Image) -> Reading:
        shapes = self._shapes.find(grey_of(image.pixels))
        boxes = [line.box for line in shapes.lines if line.box.height >= 6]
        read = zip(boxes, self._recogniser.read(shapes.grey, boxes), strict=True)
        texts = [Text(w.text.strip(), box, w.confidence) for box, w in read if w.confidence > 0.7]
        controls = (Control("text", t.text, t.box, confidence=t.confidence) for t in texts)
        return Reading(tuple(texts), tuple(controls))

    def locate(self, image: Image, descriptions: Sequence[str]) -> list[Hit]:
        controls = self.read(image).controls
        hits = (choose(description, controls, image.bounds) for description in descriptions)
        return [replace(h, source="ocr" if h.control else None, tried=("ocr",)) for h in hits]

    def control_at(self, image: Image, x: int, y: int) -> Control | None:
        return next((c for c in self.read(image).controls if c.box.grow(6).contains(x, y)), None)

    def focused_field(self, image: Image) -> Control | None:
        return None
