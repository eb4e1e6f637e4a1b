"""Decides which lines are worth reading, and by which network, for some descriptions."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

from rapidfuzz import fuzz, process

from theia_grounding.language import labels, lexicon
from theia_grounding.language.clues import is_sentence
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.matching.names import SIGNS
from theia_grounding.reading.line_reader import Words
from theia_grounding.reading.lines import Line
from theia_grounding.reading.rectangles import RectangleMap
from theia_grounding.reading.shapes import Shapes
from theia_grounding.reading.skimmer import FOREIGN
from theia_grounding.reading.texts import SMALLEST_TEXT, UNKNOWN_WORDS, is_word_shaped
from theia_grounding.reading.transcript import SURE
from theia_grounding.types import Box, Hit

_LONGEST_LABEL = 26
"""In heights of the line: about fifty letters."""
_ALIKE, _ALIKE_IN_DOUBT = 85, 55
_EXACT, _BEYOND_DOUBT = 0.96, 0.99
_SENTENCE_STARTS = lexicon.DETERMINERS | lexicon.CLICK_VERBS
_ROLE_ENDINGS = frozenset({"button", "field", "checkbox", "icon", "dropdown"})


class Triage:
    def __init__(self, descriptions: Sequence[str], shapes: Shapes) -> None:
        self._shapes = shapes
        queries = [query for description in descriptions for query in understand(description)]
        anchors = [q for query in queries for r in query.relations for q in understand(r.anchor)]
        wanted = {query.label for query in (*queries, *anchors) if query.label}
        self._keys = [labels.lookalike_key(label) for label in wanted if _is_bare(label)]
        self.expected = {labels.key_of(label) for label in wanted}
        self._foreign = not all(key.isascii() for key in self._keys)
        self._shortest = min(
            (1 if key in SIGNS else len(key) for key in self.expected), default=inf
        )
        self._holder_of = RectangleMap(shapes.rectangles, shapes.grey.shape).holder_of
        self.possible = {line for line in shapes.lines if self._may_be_label(line)}
        """Every line but prose, and lone characters unless a label is that short."""
        self.prose = {
            line for line in shapes.lines if _is_long(line.box) and line.box.height >= SMALLEST_TEXT
        } - self.possible

    def may_be_wanted(self, line: Line, skimmed: Words) -> bool:
        """Whether a line may be one of the labels, and a second reading could change that."""
        is_word = len(skimmed.text) > 3 and skimmed.text.replace(" ", "").isalpha()
        if (
            is_word
            and skimmed.confidence >= _BEYOND_DOUBT
            and labels.key_of(skimmed.text) in self.expected
        ):
            return False
        if self._shortest == 1 and not is_word_shaped(line.box):
            return True
        key = labels.lookalike_key(skimmed.text.replace(FOREIGN, ""))
        least = _ALIKE if skimmed.confidence >= SURE else _ALIKE_IN_DOUBT
        match = process.extractOne(key, self._keys, scorer=fuzz.ratio, score_cutoff=least)
        return match is not None or (self._foreign and FOREIGN in skimmed.text)

    def may_be_in(self, _: Line, skimmed: Words) -> bool:
        """Whether a line of prose may hold one of the labels."""
        if FOREIGN * 2 in skimmed.text:
            return True
        key = labels.lookalike_key(skimmed.text)
        return any(fuzz.partial_ratio(label, key) >= _ALIKE for label in self._keys)

    def _may_be_label(self, line: Line) -> bool:
        box = line.box
        if box.height < SMALLEST_TEXT:
            return False
        if not is_word_shaped(box):
            if self._shortest <= 1 or (self._shortest <= 3 and box.width > box.height):
                return True
            if self._shortest <= 3 and self._follows_tick(box):
                return True
            # A lone character in a field is its content.
            rect = self._holder_of(box)
            return rect is not None and _may_be_field(rect.box, box)
        if not _is_long(box) or box.y2 < 8 * box.height:  # The top is where an address is.
            return True
        rect = self._holder_of(box)
        if rect is not None and rect.box.height < 4 * box.height:
            return True
        return self._follows_tick(box)

    def _follows_tick(self, box: Box) -> bool:
        ticks = (tick.grow(max(box.height, tick.height)) for tick, _ in self._shapes.toggles)
        return any(tick.contains(box.x1, box.center[1]) for tick in ticks)


def is_settled(description: str, hit: Hit) -> bool:
    """Whether a hit bears the very name that was asked for, so that no more need be read."""
    if hit.control is None or (hit.confidence or 0) < _EXACT:
        return False
    control = hit.control
    if UNKNOWN_WORDS in control.value + control.description + control.name:
        return False
    if control.role == "text" and any(query.kind == "link" for query in understand(description)):
        return False  # The same words may be a link in prose.
    name = labels.key_of(control.name)
    keys = [labels.key_of(q.label) for q in understand(description) if _is_bare(q.label)]
    # "Database" does not settle "Open Database", which may be in a line that was passed over.
    return name != "" and name in keys and all(k.startswith(name) for k in keys[: keys.index(name)])


def names_a_button(description: str) -> bool:
    """By its label alone. One with a frame is then found without the detector, or any icon."""
    buttons = [query for query in understand(description) if query.kind == "button"]
    is_bare = all(q == Query(q.label, "button", certainty=q.certainty) for q in buttons)
    return bool(buttons) and is_bare and not is_sentence(description)


def may_be_in_prose(description: str, hit: Hit) -> bool:
    last: Sequence[Query] = understand(description)[-1:]
    short = ("button", "icon", "tab", "menu")
    return hit.status == "not_found" and any(query.kind not in short for query in last)


def _is_bare(label: str) -> bool:
    """False for readings such as "the Save button", which are hardly ever a label as they stand."""
    words = labels.words_of(label)
    return len(words) <= 1 or not (
        set(words[:1]) & _SENTENCE_STARTS or set(words[-1:]) & _ROLE_ENDINGS
    )


def _is_long(box: Box) -> bool:
    return box.width > _LONGEST_LABEL * box.height


def _may_be_field(rect: Box, content: Box) -> bool:
    is_icon_button = rect.width < 1.2 * rect.height and abs(rect.center[0] - content.center[0]) < 4
    return rect.height < 5 * content.height and not is_icon_button
