"""Words inside a document as a target: the word "brown", or the second "brown fox"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from theia_daemon.finding.trees import ancestors
from theia_daemon.finding.word_pixels import find_drawn
from theia_daemon.problems import ProblemError, covered
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_grounding.types import Image, Reading
from theia_native.desktop import Window
from theia_native.elements import Element, Tree
from theia_native.geometry import Rect
from theia_native.labels import is_called
from theia_native.roles import Roles
from theia_native.text_runs import find_spans

_ORDINALS = (
    "last", "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth",
)  # fmt: skip
_QUOTE = re.compile(
    rf"(?:the\s+)?(?:(?P<nth>{'|'.join(_ORDINALS)})\s+)?(?:(?P<kind>words?|phrase)\s+)?"
    r"""(?:["“](?P<double>[^"”]+)["”]|['‘](?P<single>.+)['’])(?:\s+in\s+(?P<within>.+))?""",
    re.IGNORECASE,
)
_HOLD_TEXT: Roles = frozenset({"document", "textbox", "terminal"})
_MOST_PLACED = 200


@dataclass(frozen=True)
class Quote:
    words: str
    index: int | None
    within: str | None
    is_explicit: bool

    def is_meant(self, labels: Sequence[str]) -> bool:
        """A mere quotation is first of all the label of a control."""
        return self.is_explicit or not any(is_called(label, self.words) for label in labels)


def quote_in(description: str) -> Quote | None:
    match = _QUOTE.fullmatch(description.strip())
    if match is None or not (words := match["double"] or match["single"]).strip():
        return None
    index = _ORDINALS.index(match["nth"].lower()) - 1 if match["nth"] else None
    return Quote(words, index, match["within"], match["kind"] is not None)


def in_tree(
    surface: Surface, window: Window, tree: Tree, area: Rect | None, quote: Quote
) -> Element | None:
    """Without a box while it is scrolled away."""
    places = []
    for holder in _holders(tree, quote):
        for run in (surface.elements.find_text(holder.handle, quote.words) or ())[:_MOST_PLACED]:
            place = surface.elements.refresh(window, run.parts[0])
            if place.extent is None:  # GTK 4 does not say where they are.
                continue
            if area is None or area.contains(place.extent.center):
                places.append(replace(place, parent=run.holder))
    if quote.index is None:
        places = [place for place in places if place.box] or places
    chosen = _one_of(places, quote)
    if chosen and chosen.box:
        path = [e.handle for e in surface.elements.path_at(window, chosen.box.center) or ()]
        is_other = path and chosen.parent not in path and _is_control(tree, path[0])
        if is_other:
            raise covered("Another element of the window lies over those words.")
    return chosen


def _is_control(tree: Tree, handle: str) -> bool:
    """A hit test may stop at a container, which proves nothing."""
    return not any(e.handle == handle and e.role in ("document", "window") for e in tree.elements)


def _holders(tree: Tree, quote: Quote) -> Iterator[Element]:
    """A document comes before the bars and fields around it."""
    shown = [e for e in tree.elements if e.box]
    has_document = any(e.role == "document" for e in shown)
    for element in shown:
        if has_document and element.role != "document":
            continue
        is_label = element.role == "label" and find_spans(element.name, quote.words)
        above = (
            ancestors(tree.elements, element) if is_label or element.role in _HOLD_TEXT else None
        )
        if above is not None and not any(each.role in _HOLD_TEXT for each in above):
            yield element


def in_pixels(frame: Frame, read: Callable[[Image], Reading], quote: Quote) -> Element | None:
    runs = find_drawn(frame, read(frame.image).texts, quote.words)
    places = [Element("", "text", "", run.lines[0] if run.lines else None) for run in runs]
    chosen = _one_of(places, quote)
    return chosen if chosen and chosen.box else None


def _one_of(places: Sequence[Element], quote: Quote) -> Element | None:
    if quote.index is None and len(places) > 1:
        raise ProblemError(
            "ambiguous",
            f"Those words are there {len(places)} times.",
            'Quote more of them, or say which: the second word "...".',
        )
    return places[quote.index or 0] if len(places) > max(quote.index or 0, 0) else None


def not_found() -> ProblemError:
    return ProblemError(
        "target_not_found",
        "Those words were not found, as whole words.",
        "Read the text. Without a tree, scroll them into view.",
    )
