"""Finds text and controls in an image, on a CPU."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import replace

from theia_grounding.icons import IconReader
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.matching.scene import is_unknown
from theia_grounding.reading import pointing
from theia_grounding.reading.focus import focused_box
from theia_grounding.reading.line_reader import LineReader
from theia_grounding.reading.lines import Line
from theia_grounding.reading.page import Page, text_height
from theia_grounding.reading.page_layout import PageLayout
from theia_grounding.reading.pixels import Plane, grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.search import Search
from theia_grounding.reading.shapes import ShapeFinder, Shapes, find_shapes
from theia_grounding.reading.skimmer import Skimmer
from theia_grounding.reading.texts import SMALLEST_TEXT, Mark
from theia_grounding.reading.transcript import Transcript
from theia_grounding.types import Control, Hit, Image, Reading, Text
from theia_native.roles import BUTTONS, Roles

_PICTURES: Roles = frozenset({"icon", "image"})


class PixelReader:
    """Not thread-safe. `threads` is how many read text."""

    def __init__(
        self, threads: int, other_scripts: Callable[[Executor], LineReader] | None = None
    ) -> None:
        pool = ThreadPoolExecutor(threads)
        self._other_scripts = other_scripts(pool) if other_scripts else None
        self._skimmer, self.recogniser = Skimmer(pool), Recogniser(pool)
        self._shapes = ShapeFinder()
        self._icons = IconReader()
        # Its own, so that a neighbourhood does not displace the last whole image.
        self._icons_nearby = IconReader()
        self._search = Search(pool, self._shapes, self._transcribe, self._icons, self._icons_nearby)

    @property
    def cache_hits(self) -> int:
        """Lines of text that did not have to be read again."""
        return self._skimmer.hits

    @property
    def cache_misses(self) -> int:
        return self._skimmer.misses

    def read(self, image: Image) -> Reading:
        shapes = self._shapes.find(grey_of(image.pixels))
        layout = self._read_carefully(image, shapes, shapes.lines)
        found = layout.with_icons(self._icons)
        icons = [c for c in found if c.role in _PICTURES and not is_unknown(c)]

        def is_icon(control: Control) -> bool:
            shape = len(control.name) <= 1 and control.role not in FIELDS_AND_COMBOS | _PICTURES
            return shape and any(icon.box.contains(*control.box.center) for icon in icons)

        marks = sorted(layout.page.texts, key=lambda mark: (mark.box.y2 // 8, mark.box.x1))
        controls = [
            control for control in found if not is_icon(control) and not is_unknown(control)
        ]
        return Reading(
            tuple(Text(mark.text, mark.box, mark.confidence, mark.letters) for mark in marks),
            tuple(sorted(controls, key=lambda control: (control.box.y1, control.box.x1))),
        )

    def locate(self, image: Image, descriptions: Sequence[str]) -> list[Hit]:
        return self._search.locate(image, descriptions)

    def control_at(self, image: Image, x: int, y: int) -> Control | None:
        """What a click there would hit, with its whole label. Reads only the neighbourhood."""
        return self._control_at(image, x, y, is_field=False)

    def _control_at(self, image: Image, x: int, y: int, *, is_field: bool) -> Control | None:
        area = pointing.neighbourhood(x, y, image.bounds)
        if area is None:
            return None
        part, x, y = image.crop(area), x - area.x1, y - area.y1
        shapes = find_shapes(grey_of(part.pixels))
        layout = self._read_carefully(part, shapes, pointing.lines_around(shapes, x, y))
        control = pointing.control_under(layout.page, layout.controls, x, y)
        if control and not is_field:
            control = pointing.words_on(control, layout.page, part) or control
        if control is None or (len(control.name) <= 2 and control.role not in FIELDS_AND_COMBOS):
            control = (
                pointing.picture_label(layout.page, layout.controls, x, y)
                or pointing.icon_under(layout.with_icons(self._icons_nearby), x, y)
                or control
            )
        control = control or pointing.row_label(layout.page, layout.controls, x, y)
        return control and replace(control, box=control.box.shift(area.x1, area.y1))

    def focused_field(self, image: Image) -> Control | None:
        """The field that shows a focus ring or a caret, when only one does."""
        shapes = self._shapes.find(grey_of(image.pixels))
        page = Page(shapes, [Mark(line.box, line.pieces) for line in shapes.lines])
        low = [r.box for r in page.rectangles if r.box.width > 2 * r.box.height >= 2.4 * page.unit]
        ringed = focused_box(image.pixels, page, low)
        field = ringed and self._control_at(
            image, ringed.center[0], ringed.y1 + round(page.unit), is_field=True
        )
        return field if field and field.role in FIELDS_AND_COMBOS else None

    def framed_controls(self, image: Image) -> list[Control]:
        """The buttons, tabs and one-line fields with a frame. Reads only the words inside them."""
        shapes = self._shapes.find(grey_of(image.pixels))
        low = [r.box for r in shapes.rectangles if r.box.height <= 6 * text_height(shapes)]
        inside = [line for line in shapes.lines if any(b.contains(*line.box.center) for b in low)]
        controls = self._read_carefully(image, shapes, inside).controls
        return [each for each in controls if each.role in BUTTONS | FIELDS_AND_COMBOS | {"tab"}]

    def _transcribe(self, grey: Plane, expected: Collection[str] = ()) -> Transcript:
        return Transcript(grey, self._skimmer, self.recogniser, expected, self._other_scripts)

    def _read_carefully(self, image: Image, shapes: Shapes, lines: Iterable[Line]) -> PageLayout:
        transcript = self._transcribe(shapes.grey)
        transcript.read_all({line for line in lines if line.box.height >= SMALLEST_TEXT})
        return PageLayout(image, shapes, transcript)
