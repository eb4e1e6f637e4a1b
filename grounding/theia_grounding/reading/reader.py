"""Finds text and controls in an image, on a CPU."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from theia_grounding.icons import IconReader
from theia_grounding.icons.vocabulary import concepts_for
from theia_grounding.language.labels import key_of
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.matching import Scene, choose_in
from theia_grounding.matching.roles import FIELDS
from theia_grounding.reading import pointing
from theia_grounding.reading.focus import focused_box
from theia_grounding.reading.frames import FrameMap
from theia_grounding.reading.layout import find_controls
from theia_grounding.reading.lines import Line
from theia_grounding.reading.page import Page
from theia_grounding.reading.pictures import with_icons, word_boxes
from theia_grounding.reading.pixels import grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import ShapeFinder, Shapes, find_shapes
from theia_grounding.reading.texts import SMALLEST_TEXT, Mark, links_in, marks_of
from theia_grounding.types import Box, Control, Hit, Image, Reading, Source, Text

_KNOWN_BY_ICON = re.compile("search|address|url", re.IGNORECASE)
_SQUARE = 1.3
_LONGEST_LABEL = 26
"""In heights of the line: about fifty letters."""


@dataclass(frozen=True, slots=True)
class _Look:
    image: Image
    page: Page
    controls: list[Control]

    def with_icons(self, reader: IconReader) -> list[Control]:
        icons = reader.find(self.image, word_boxes(self.page))
        return with_icons(self.controls, icons, self.page)


class PixelReader:
    """Not thread-safe. `threads` is how many the recogniser uses; 0 means one for each core."""

    def __init__(self, threads: int = 0) -> None:
        self._recogniser = Recogniser(threads)
        self._shapes = ShapeFinder()
        self._icons = IconReader()
        # Its own, so that a neighbourhood does not displace the last whole image.
        self._icons_nearby = IconReader()

    @property
    def cache_hits(self) -> int:
        """Lines of text that did not have to be recognised again."""
        return self._recogniser.hits

    @property
    def cache_misses(self) -> int:
        return self._recogniser.misses

    def read(self, image: Image) -> Reading:
        look = self._look(image, self._shapes.find(grey_of(image.pixels)), lambda _: True)
        found = look.with_icons(self._icons)
        icons = [control for control in found if control.role in {"icon", "image"}]

        def is_icon(control: Control) -> bool:
            shape = len(control.name) <= 1 and control.role not in FIELDS | {"icon", "image"}
            return shape and any(icon.box.contains(*control.box.center) for icon in icons)

        marks = sorted(look.page.texts, key=lambda mark: (mark.box.y2 // 8, mark.box.x1))
        controls = [control for control in found if not is_icon(control)]
        return Reading(
            tuple(Text(mark.text, mark.box, mark.confidence) for mark in marks),
            tuple(sorted(controls, key=lambda control: (control.box.y1, control.box.x1))),
        )

    def locate(self, image: Image, descriptions: Sequence[str]) -> list[Hit]:
        """Reads what could be one of the labels first, and the rest only if one is not found."""
        shapes = self._shapes.find(grey_of(image.pixels))
        queries = [query for description in descriptions for query in understand(description)]
        likely = _could_matter(queries, shapes)
        pictured = any(map(_may_be_icon, queries))
        hits = self._choose(self._look(image, shapes, likely), descriptions, pictured)
        again = [d for d, hit in zip(descriptions, hits, strict=True) if _may_be_in_prose(d, hit)]
        if again and not all(likely(line) for line in shapes.lines if _is_long(line)):
            look = self._look(image, shapes, lambda line: likely(line) or _is_long(line))
            better = dict(zip(again, self._choose(look, again, pictured), strict=True))
            hits = [better.get(d, hit) for d, hit in zip(descriptions, hits, strict=True)]
        return hits

    def control_at(self, image: Image, x: int, y: int) -> Control | None:
        """What a click there would hit, with its whole label. Reads only the neighbourhood."""
        area = pointing.neighbourhood(x, y, image.bounds)
        if area is None:
            return None
        part, x, y = image.crop(area), x - area.x1, y - area.y1
        shapes = find_shapes(grey_of(part.pixels))
        look = self._look(part, shapes, pointing.lines_around(shapes, x, y).__contains__)
        control = pointing.control_under(look.page, look.controls, x, y)
        if control is None or (len(control.name) <= 2 and control.role not in FIELDS):
            control = pointing.icon_under(look.with_icons(self._icons_nearby), x, y) or control
        control = control or pointing.row_label(look.page, look.controls, x, y)
        return control and replace(control, box=control.box.shift(area.x1, area.y1))

    def focused_field(self, image: Image) -> Control | None:
        """The field that shows a focus ring or a caret, when only one does."""
        shapes = self._shapes.find(grey_of(image.pixels))
        page = Page(shapes, [Mark(line.box, line.pieces) for line in shapes.lines])
        low = [f.box for f in page.frames if f.box.width > 2 * f.box.height >= 2.4 * page.unit]
        ringed = focused_box(image.pixels, page, low)
        field = ringed and self.control_at(image, ringed.center[0], ringed.y1 + round(page.unit))
        return field if field and field.role in FIELDS else None

    def _look(self, image: Image, shapes: Shapes, wanted: Callable[[Line], bool]) -> _Look:
        lines = [ln for ln in shapes.lines if ln.box.height >= SMALLEST_TEXT and wanted(ln)]
        read = dict(
            zip(lines, self._recogniser.read(shapes.grey, [ln.box for ln in lines]), strict=True)
        )
        marks = [m for ln in shapes.lines for m in marks_of(ln, read.get(ln), shapes.grey)]
        page = Page(shapes, marks)
        links = [
            Control("link", link.text, link.box, confidence=link.confidence)
            for line, words in read.items()
            for link in links_in(line, words, image.pixels)
        ]
        return _Look(image, page, find_controls(page) + links)

    def _choose(self, look: _Look, descriptions: Sequence[str], pictured: bool) -> list[Hit]:
        controls = look.with_icons(self._icons) if pictured else look.controls
        scene = Scene(controls, look.image.bounds)
        return [_sourced(choose_in(scene, each), each) for each in descriptions]


def _sourced(hit: Hit, description: str) -> Hit:
    if hit.control and hit.control.role != "icon":
        return replace(hit, source="ocr", tried=("ocr",))
    tried: tuple[Source, ...] = ("ocr", "icon")
    if not any(map(_may_be_icon, understand(description))):
        tried = ("ocr",)
    return replace(hit, source="icon" if hit.control else None, tried=tried)


def _may_be_icon(query: Query) -> bool:
    """Search and address bars count, being known by the icons beside them."""
    anchors = (q for relation in query.relations for q in understand(relation.anchor))
    labels = (query.label, *(anchor.label for anchor in anchors))
    by_icon = query.kind == "icon" or _KNOWN_BY_ICON.search(query.label) is not None
    return by_icon or any(map(concepts_for, labels))


def _is_long(line: Line) -> bool:
    return line.box.width > _LONGEST_LABEL * line.box.height


def _could_matter(queries: Sequence[Query], shapes: Shapes) -> Callable[[Line], bool]:
    """Leaves out prose, and lone characters unless a label is that short."""
    names = [query.label for query in queries] + [r.anchor for q in queries for r in q.relations]
    short = any(0 < len(key_of(name)) <= 3 for name in names)
    holder_of = FrameMap(shapes.frames, shapes.grey.shape).holder_of
    ticks = [box for box, _ in shapes.toggles]

    def could_matter(line: Line) -> bool:
        box = line.box
        if box.width < _SQUARE * box.height:
            # A lone character at the start of a field is its content.
            frame = None if short else holder_of(box)
            return short or (frame is not None and _starts(frame.box, box))
        if not _is_long(line) or box.y2 < 8 * box.height:  # The top is where an address is.
            return True
        ticked = any(tick.grow(box.height).contains(box.x1, box.center[1]) for tick in ticks)
        frame = holder_of(box)
        return ticked or (frame is not None and frame.box.height < 4 * box.height)

    return could_matter


def _starts(frame: Box, box: Box) -> bool:
    return (
        frame.width > 2 * frame.height > 2 * (box.x1 - frame.x1) and frame.height < 4 * box.height
    )


def _may_be_in_prose(description: str, hit: Hit) -> bool:
    return hit.status == "not_found" and any(
        query.kind not in ("field", "combo", "button", "icon", "tab", "menu")
        for query in understand(description)[-1:]
    )
