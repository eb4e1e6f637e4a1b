"""Finds text and controls in an image, on a CPU."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from theia_grounding.icons import IconReader
from theia_grounding.icons.vocabulary import concepts_for
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.matching import Scene, choose_in
from theia_grounding.matching.roles import FIELDS
from theia_grounding.reading import pointing
from theia_grounding.reading.focus import focused_box
from theia_grounding.reading.layout import find_controls
from theia_grounding.reading.lines import Line
from theia_grounding.reading.page import Page
from theia_grounding.reading.pictures import with_icons, word_boxes
from theia_grounding.reading.pixels import grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import ShapeFinder, Shapes, find_shapes
from theia_grounding.reading.skimmer import Skimmer
from theia_grounding.reading.texts import (
    SMALLEST_TEXT,
    Mark,
    links_in,
    marks_of,
    unread,
)
from theia_grounding.reading.transcript import Transcript
from theia_grounding.reading.triage import Triage, is_settled, may_be_in_prose
from theia_grounding.types import Control, Hit, Image, Reading, Source, Text

_MOST_THREADS = 8
_FEW = 2
_KNOWN_BY_ICON = re.compile("search|address|url", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Look:
    image: Image
    page: Page
    controls: list[Control]

    def with_icons(self, reader: IconReader) -> list[Control]:
        icons = reader.find(self.image, word_boxes(self.page))
        return with_icons(self.controls, icons, self.page)


class PixelReader:
    """Not thread-safe. `threads` is how many the recogniser uses; 0 is one a core, up to 8."""

    def __init__(self, threads: int = 0) -> None:
        pool = ThreadPoolExecutor(threads or min(os.cpu_count() or 1, _MOST_THREADS))
        self._skimmer, self._recogniser = Skimmer(pool), Recogniser(pool)
        self._shapes = ShapeFinder()
        self._icons = IconReader()
        # Its own, so that a neighbourhood does not displace the last whole image.
        self._icons_nearby = IconReader()

    @property
    def cache_hits(self) -> int:
        """Lines of text that did not have to be read again."""
        return self._skimmer.hits

    @property
    def cache_misses(self) -> int:
        return self._skimmer.misses

    def read(self, image: Image) -> Reading:
        shapes = self._shapes.find(grey_of(image.pixels))
        look = self._read_carefully(image, shapes, shapes.lines)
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
        """Reads no more of the image than it takes to answer."""
        shapes = self._shapes.find(grey_of(image.pixels))
        triage = Triage(descriptions, shapes)
        transcript = Transcript(shapes.grey, self._skimmer, self._recogniser, triage.expected)
        transcript.skim(triage.possible, triage.may_be_wanted)
        hits: dict[str, Hit] = {}
        if transcript.costly_doubts > _FEW:
            scene = Scene(self._look(image, shapes, transcript).controls, image.bounds)
            answers = {d: choose_in(scene, d) for d in descriptions}
            hits = {d: hit for d, hit in answers.items() if is_settled(d, hit)}
        if open_ := [d for d in descriptions if d not in hits]:
            transcript.resolve_doubts()
            hits |= self._choose(self._look(image, shapes, transcript), open_)
        if triage.prose and (open_ := [d for d in open_ if may_be_in_prose(d, hits[d])]):
            transcript.skim(triage.prose, triage.may_be_in)
            hits |= self._choose(self._look(image, shapes, transcript), open_)
        return [_sourced(hits[description], description) for description in descriptions]

    def control_at(self, image: Image, x: int, y: int) -> Control | None:
        """What a click there would hit, with its whole label. Reads only the neighbourhood."""
        area = pointing.neighbourhood(x, y, image.bounds)
        if area is None:
            return None
        part, x, y = image.crop(area), x - area.x1, y - area.y1
        shapes = find_shapes(grey_of(part.pixels))
        look = self._read_carefully(part, shapes, pointing.lines_around(shapes, x, y))
        control = pointing.control_under(look.page, look.controls, x, y)
        if control is None or (len(control.name) <= 2 and control.role not in FIELDS):
            control = (
                pointing.picture_label(look.page, look.controls, x, y)
                or pointing.icon_under(look.with_icons(self._icons_nearby), x, y)
                or control
            )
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

    def _read_carefully(self, image: Image, shapes: Shapes, lines: Iterable[Line]) -> _Look:
        transcript = Transcript(shapes.grey, self._skimmer, self._recogniser)
        transcript.skim({ln for ln in lines if ln.box.height >= SMALLEST_TEXT}, lambda *_: True)
        return self._look(image, shapes, transcript)

    def _look(self, image: Image, shapes: Shapes, transcript: Transcript) -> _Look:
        """Lines that are still in doubt take part in the layout as unknown words."""
        marks: list[Mark] = []
        links: list[Control] = []
        for line in shapes.lines:
            if words := transcript.words.get(line):
                marks += marks_of(line, words, shapes.grey)
                links += (
                    Control("link", link.text, link.box, confidence=link.confidence)
                    for link in links_in(line, words, image.pixels)
                )
            else:
                marks.append(unread(line, shapes.grey, as_words=line in transcript.doubtful))
        page = Page(shapes, marks)
        return _Look(image, page, find_controls(page) + links)

    def _choose(self, look: _Look, descriptions: Sequence[str]) -> dict[str, Hit]:
        pictured = any(_may_be_icon(query) for d in descriptions for query in understand(d))
        controls = look.with_icons(self._icons) if pictured else look.controls
        scene = Scene(controls, look.image.bounds)
        return {description: choose_in(scene, description) for description in descriptions}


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
