"""Decides which lines to read for some descriptions, since reading is nearly all of the cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from theia_grounding.language import labels, lexicon
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.reading.frames import FrameMap
from theia_grounding.reading.lines import Line
from theia_grounding.reading.pixels import Plane, window
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import Shapes
from theia_grounding.reading.texts import SMALLEST_TEXT, UNKNOWN_WORDS, is_word_shaped
from theia_grounding.types import Box, Hit

_LONGEST_LABEL = 26
"""In heights of the line: about fifty letters."""
_LETTER_WIDTHS = (0.4, 1.0)
"""The least and the most that a letter takes on average, in heights of the line."""
_WORTH_A_GLIMPSE = 1.9
_FEW = 4
_EXACT = 0.96
_SENTENCE_STARTS = lexicon.DETERMINERS | lexicon.CLICK_VERBS
_ROLE_ENDINGS = frozenset({"button", "field", "checkbox", "icon", "dropdown"})


class Triage:
    """Ever larger sets of lines. Each is read only if the one before left a description open."""

    def __init__(self, descriptions: Sequence[str], shapes: Shapes, recogniser: Recogniser) -> None:
        self._shapes, self._recogniser = shapes, recogniser
        queries = [query for description in descriptions for query in understand(description)]
        anchors = [q for query in queries for r in query.relations for q in understand(r.anchor)]
        self._labels = {query.label for query in (*queries, *anchors) if query.label}
        self._short = any(len(labels.key_of(label)) <= 3 for label in self._labels)
        self._holder_of = FrameMap(shapes.frames, shapes.grey.shape).holder_of
        self.possible = {line for line in shapes.lines if self._may_be_label(line)}
        """Every line but prose, and lone characters unless a label is that short."""
        self.prose = {
            line for line in shapes.lines if _is_long(line.box) and line.box.height >= SMALLEST_TEXT
        } - self.possible

    def shortcuts(self) -> Iterator[set[Line]]:
        """The lines that share two first letters with a label, then one, then only its length."""
        grey = self._shapes.grey
        unread = {ln for ln in self.possible if not self._recogniser.knows(grey, ln.box)}
        if len(unread) <= _FEW:
            return
        bare = [label for label in self._labels if _is_bare(label)]
        keys = {labels.key_of(label) for label in bare} - {""}
        fitting = {line: [key for key in keys if _may_span(line.box, key)] for line in unread}
        sized = sorted((line for line in unread if fitting[line]), key=_place)
        capitalised = not any(label[0].islower() for label in bare)
        likely = [line for line in sized if not capitalised or _starts_tall(grey, line.box)]
        long = [line for line in likely if line.box.width > _WORTH_A_GLIMPSE * line.box.height]
        seen = dict(zip(long, self._recogniser.glimpse(grey, [ln.box for ln in long]), strict=True))

        def alike(letters: int) -> set[Line]:
            found = {
                line
                for line in likely
                if any(_begins(key, seen.get(line, ""), letters) for key in fitting[line])
            }
            # Whatever a glimpse made of it, a line of the same size may be the same label again.
            sizes = {
                (ln.box.width + d, ln.box.height) for ln in found if ln in seen for d in (-1, 0, 1)
            }
            return found | {ln for ln in sized if (ln.box.width, ln.box.height) in sizes}

        read = self.possible - unread
        for number, lines in enumerate((alike(2), alike(1), set(sized))):
            if number == 0 or not lines <= read:
                read = read | lines
                yield read

    def _may_be_label(self, line: Line) -> bool:
        box = line.box
        if box.height < SMALLEST_TEXT:
            return False
        if not is_word_shaped(box):
            # A lone character at the start of a field is its content.
            frame = None if self._short else self._holder_of(box)
            return self._short or (frame is not None and _starts(frame.box, box))
        if not _is_long(box) or box.y2 < 8 * box.height:  # The top is where an address is.
            return True
        frame = self._holder_of(box)
        if frame is not None and frame.box.height < 4 * box.height:
            return True
        ticks = (tick.grow(box.height) for tick, _ in self._shapes.toggles)
        return any(tick.contains(box.x1, box.center[1]) for tick in ticks)


def is_settled(description: str, hit: Hit) -> bool:
    """Whether a hit bears the very name that was asked for, so that no more need be read."""
    if hit.control is None or (hit.confidence or 0) < _EXACT:
        return False
    control = hit.control
    if UNKNOWN_WORDS in control.value + control.description + control.name:
        return False
    name = labels.key_of(control.name)
    keys = [labels.key_of(q.label) for q in understand(description) if _is_bare(q.label)]
    # "Database" does not settle "Open Database", which may be in a line that was passed over.
    return name != "" and name in keys and all(k.startswith(name) for k in keys[: keys.index(name)])


def may_be_in_prose(description: str, hit: Hit) -> bool:
    last: Sequence[Query] = understand(description)[-1:]
    controls = ("field", "combo", "button", "icon", "tab", "menu")
    return hit.status == "not_found" and any(query.kind not in controls for query in last)


def _is_bare(label: str) -> bool:
    """False for readings such as "the Save button", which are hardly ever a label as they stand."""
    words = labels.words_of(label)
    return len(words) <= 1 or not (
        set(words[:1]) & _SENTENCE_STARTS or set(words[-1:]) & _ROLE_ENDINGS
    )


def _may_span(box: Box, key: str) -> bool:
    least, most = _LETTER_WIDTHS
    letters = len(key) * (2 if labels.has_ideographs(key) else 1)
    return least * letters <= box.width / box.height <= most * (letters + 1.5)


def _begins(key: str, glimpse: str, letters: int) -> bool:
    """A glimpse that shows nothing rules nothing out. It holds only one ideograph whole."""
    seen = labels.key_of(glimpse)[: 1 if labels.has_ideographs(glimpse) else letters]
    return labels.lookalike_key(seen) == labels.lookalike_key(key[: len(seen)])


def _starts_tall(grey: Plane, box: Box) -> bool:
    """Whether a line may begin with a capital. Most words of a sentence do not."""
    size = box.height
    top = window(
        grey, Box(box.x1 - 1, box.y1 - 1, box.x1 + round(0.6 * size), box.y1 + 1 + size // 5)
    )
    return bool(np.ptp(top) > 0.3 * np.ptp(window(grey, box.grow(1))))


def _place(line: Line) -> tuple[int, int]:
    return line.box.y1, line.box.x1


def _is_long(box: Box) -> bool:
    return box.width > _LONGEST_LABEL * box.height


def _starts(frame: Box, box: Box) -> bool:
    wide = frame.width > 2 * frame.height
    return wide and box.x1 - frame.x1 < frame.height < 4 * box.height
