"""Reads the state of a control that was made out from pixels. None where that cannot be told."""

from rapidfuzz import fuzz

from theia_daemon.finding.drawn import ink, marks, selection
from theia_daemon.finding.field_pixels import inside, read_field
from theia_daemon.finding.inspector import Inspector
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_grounding.language.labels import key_of
from theia_grounding.matching.captions import in_row
from theia_grounding.types import Box, Text
from theia_native.desktop import Window
from theia_native.elements import Element
from theia_native.geometry import Rect
from theia_native.labels import is_called

_ACROSS, _AROUND = 480, 90
_ALIKE = 80


class PixelStates:
    """Of one element, from one look at it."""

    def __init__(
        self, surface: Surface, inspector: Inspector, window: Window | None, element: Element
    ) -> None:
        box = element.box
        assert box is not None
        area = Rect(
            box.x - _ACROSS, box.y - _AROUND, box.width + 2 * _ACROSS, box.height + 2 * _AROUND
        )
        is_held = window and window.client.contains(box.center)
        self._frame: Frame = inspector.look(
            (window and is_held and area.intersect(window.client)) or area
        )
        self._inspector, self._element, self._rect = inspector, element, box
        self._box = self._frame.to_pixels(box)
        over = surface.window_at(box.center)
        # What lies over it has states of its own.
        self._is_hidden = bool(
            over and window and over.id != window.id and over.purpose != "tooltip"
        )

    def tick(self) -> marks.Tick | None:
        pixels, role = self._frame.pixels, self._element.role
        if self._is_hidden:
            return None
        if role == "switch":
            return marks.switch_in(pixels, self._box)
        if role in ("checkbox", "radio"):
            return marks.tick_in(pixels, self._box)
        return marks.tick_before(pixels, self._box) if role in ("text", "label") else None

    def fold(self) -> tuple[marks.Fold, Rect] | None:
        """With its mark."""
        words = self._own_words()
        found = words and marks.fold_before(self._frame.pixels, words.box, self._texts())
        return (found[0], self._frame.to_desktop(found[1])) if found else None

    def arrow(self) -> Rect | None:
        """The one that opens its list."""
        arrow = marks.arrow_of(self._frame.pixels, self._box)
        return self._frame.to_desktop(arrow) if arrow else None

    def is_selected(self) -> bool | None:
        if tick := self.tick():
            return tick == "checked"
        if (words := self._own_words()) is None:
            return None
        pixels = self._frame.pixels
        for strip in selection.strips(self._texts()):
            if words.box in strip and (tab := selection.open_tab(pixels, strip)):
                return tab == words.box
        is_row = self._element.role != "button" and selection.is_highlighted(pixels, words.box)
        return is_row or None

    def has_steppers(self) -> bool:
        return marks.has_steppers(self._frame.pixels, self._box)

    def text(self) -> str | None:
        """All that a field shows."""
        return None if self._is_hidden else self._read(self._frame.to_pixels(inside(self._rect)))

    def shows(self, text: str) -> bool:
        """A drop-down also shows its arrow, and may have grown to fit."""
        if self._element.role != "combobox":
            read = self.text()
        elif (words := self._words()) and not is_called(words.text, text):
            read = self._read(words.box.grow(1))
        else:
            return words is not None
        return read is not None and is_called(read, text)

    def _read(self, box: Box) -> str | None:
        part = self._frame.to_desktop(ink.on_one_ground(self._frame.pixels, box))
        read = read_field(self._inspector, self._frame.part(part))
        return read.text if read.confidence > 0 else None

    def _own_words(self) -> Text | None:
        """None if the page has moved, and others have come to its place."""
        words, names = self._words(), (self._element.name, self._element.value or "")
        is_own = words and any(fuzz.ratio(key_of(words.text), key_of(n)) >= _ALIKE for n in names)
        return words if is_own else None

    def _texts(self) -> list[Text]:
        return list(self._inspector.read(self._frame.image))

    def _words(self) -> Text | None:
        """The first on it. A single sign is an icon or an arrow."""

        def is_on(box: Box) -> bool:
            return in_row(box, self._box) and self._box.intersect(box) is not None

        texts = (t for t in self._texts() if is_on(t.box) and any(map(str.isalnum, t.text)))
        return None if self._is_hidden else min(texts, key=lambda t: t.box.x1, default=None)
