"""An image laid out as controls, from as much of it as has been read."""

from __future__ import annotations

from theia_grounding.icons import IconReader
from theia_grounding.reading.icon_controls import swatches, with_icons, word_boxes
from theia_grounding.reading.layout import find_controls
from theia_grounding.reading.links import links_in
from theia_grounding.reading.page import Page
from theia_grounding.reading.shapes import Shapes
from theia_grounding.reading.texts import Mark, marks_of, unread
from theia_grounding.reading.transcript import Transcript
from theia_grounding.roles import detect
from theia_grounding.types import Control, Image


class PageLayout:
    """Lines that are still in doubt take part in the layout as unknown words."""

    def __init__(
        self, image: Image, shapes: Shapes, transcript: Transcript, *, detects: bool = True
    ) -> None:
        marks: list[Mark] = []
        links: list[Control] = []
        for line in shapes.lines:
            if words := transcript.words.get(line):
                marks += marks_of(line, words, shapes.grey)
                links += links_in(line, words, image.pixels)
            else:
                marks.append(unread(line, shapes.grey, as_words=line in transcript.doubtful))
        self._image = image
        self.page = Page(shapes, marks)
        self._spots = detect(image.pixels, self.page.unit) if detects else []
        self.controls = find_controls(self.page, self._spots) + links

    def with_icons(self, reader: IconReader) -> list[Control]:
        icons = reader.find(self._image, self._spots, word_boxes(self.page))
        return with_icons(self.controls, icons, self.page) + list(swatches(self._spots))
