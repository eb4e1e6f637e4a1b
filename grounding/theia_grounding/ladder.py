"""The ladder: each target stops at the first step that is sure of its answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from theia_grounding import front, matching
from theia_grounding.engines.ocr import OcrEngine
from theia_grounding.engines.search import ModelSearch
from theia_grounding.language.sentences import understand
from theia_grounding.language.wishes import wish_in
from theia_grounding.matching.browsers import page_area, yields_to_page
from theia_grounding.matching.names import goes_by_content
from theia_grounding.timing import Timing
from theia_grounding.types import Box, Control, GroundingError, Hit, Image, Located, LocateOptions
from theia_native import roles

Tree = Callable[[], Sequence[Control] | None]
Menus = Callable[[], Sequence[Box]]
"""Where the open menus and lists are, the topmost first."""
Step = Callable[[Sequence[str]], Located | None]
"""Answers each description, or gives None when the step does not apply."""

_NEAR_MATCHES = 5
_SHOWING_A_NAME = roles.INTERACTIVE | {"label", "heading"}


class Steps:
    """The ways to search one image."""

    def __init__(
        self, image: Image, options: LocateOptions, tree: Tree | None, ocr: OcrEngine
    ) -> None:
        self._image, self._options, self._tree, self._ocr = image, options, tree, ocr
        self._read: dict[str, Hit] = {}
        self.timing = Timing()

    @cached_property
    def _tree_controls(self) -> Sequence[Control] | None:
        return None if self._tree is None else self._tree()

    @cached_property
    def _scene(self) -> matching.Scene | None:
        """None without a tree, and for a backend that goes by pixels alone."""
        uses_tree = self._options.backend in ("auto", "accessibility")
        controls = self._tree_controls if uses_tree else None
        return (
            None if controls is None else matching.Scene(controls, self._image.bounds, self._image)
        )

    def accessibility(self, descriptions: Sequence[str]) -> Located | None:
        if self._tree is None:
            return None
        with self.timing.phase("accessibility"):
            if (scene := self._scene) is None:
                return None
            hits = [matching.choose_in(scene, text) for text in descriptions]
        return Located(tuple(map(_credit_tree, hits)))

    def ocr(self, descriptions: Sequence[str]) -> Located:
        with self.timing.phase("ocr"):
            located = self._ocr.locate(self._image, descriptions)
        ranked = map(self._as_ranked, descriptions, located.hits)
        hits = map(self._unless_content, descriptions, ranked)
        located = replace(located, hits=tuple(map(self._unless_prose, descriptions, hits)))
        self._read = dict(zip(descriptions, located.hits, strict=True))
        return located

    def meaning(self, descriptions: Sequence[str]) -> Located | None:
        """For what no name fits, in the tree or in the pixels."""
        if not self._options.by_meaning:
            return None
        with self.timing.phase("meaning"):
            hits = tuple(matching.by_meaning(self._suggested(text), text) for text in descriptions)
        return Located(hits, cached=True)

    def _suggested(self, description: str) -> Hit:
        read, scene = self._read.get(description, Hit("not_found")), self._scene
        if scene is None:
            return Hit("not_found", candidates=read.candidates)
        known = matching.suggest(scene, description, matching.choose_in(scene, description))
        # Of what the tree names, it knows better than pixels whether it is a control, and which.
        # But it cannot see looks.
        named = [c.box for c in scene.controls if c.name and c.role in _SHOWING_A_NAME]
        seen = [c for c in read.candidates if c.role == "icon" and c.confidence >= matching.SURE]
        others = (c for c in read.candidates if not any(b.contains(*c.box.center) for b in named))
        rest = (c for c in known.candidates if not any(c.box.contains(*s.box.center) for s in seen))
        near = list(dict.fromkeys((*seen, *rest, *others)))
        if wish_in(description).may_decide or any(c.confidence >= matching.SURE for c in near):
            near.sort(key=lambda control: -control.confidence)
        return Hit("not_found", candidates=tuple(near))

    def _as_ranked(self, description: str, hit: Hit) -> Hit:
        """A wait takes neither the ranking's choice, nor its doubt for a control that is gone."""
        if self._options.by_meaning:
            return matching.settled(hit, description)
        if hit.withdrawn is None:
            return hit
        rivals = (each for each in hit.candidates if each.box != hit.withdrawn.box)
        return replace(hit, status="ambiguous", candidates=(hit.withdrawn, *rivals))

    def _unless_prose(self, description: str, hit: Hit) -> Hit:
        """To pixels, any words may be a link. The tree knows that these are part of a sentence."""
        read = hit.control
        if read is None or read.role != "text" or self._scene is None:
            return hit
        there = [c for c in self._scene.controls if c.box.contains(*read.box.center)]
        words = len(read.name.split())
        is_prose = any(c.role == "label" and len(c.name.split()) > words for c in there)
        asks_control = any(query.kind in ("link", "button") for query in understand(description))
        if is_prose and asks_control and all(c.role not in roles.INTERACTIVE for c in there):
            reason = "those words are part of a sentence, and no control"
            return Hit("not_found", candidates=(read,), tried=hit.tried, reason=reason)
        return hit

    def _unless_content(self, description: str, hit: Hit) -> Hit:
        """Pixels can take a field's content for its prompt, where the tree knows better."""
        read = hit.control
        if read is None or read.role not in roles.FIELDS or self._scene is None:
            return hit
        fields = (c for c in self._scene.controls if c.role in roles.FIELDS)
        there = (field for field in fields if field.box.contains(*read.box.center))
        if not any(goes_by_content(description, field, read) for field in there):
            return hit
        reason = "that is what a field holds, and not its name"
        return Hit("not_found", candidates=(read,), tried=hit.tried, reason=reason)

    def in_front(self, description: str, hit: Hit, menus: Sequence[Box]) -> Hit:
        """The hit, unless an open menu or a browser's page has a control of that very name."""
        areas = [area for menu in menus if (area := menu.intersect(self._image.bounds))]
        scene = self._scene
        if scene and yields_to_page(description, hit, scene) and (page := page_area(scene)):
            areas.append(page)
        for area in areas if hit.status != "error" else ():
            if preferred := front.preferring(area, description, hit, self._search_in):
                return preferred
        return hit

    def _search_in(self, description: str, area: Box) -> Hit | None:
        """By pixels where the tree is silent, as about Qt's context menus."""
        known = front.within(area, self._scene.controls) if self._scene else []
        if any(control.role in roles.INTERACTIVE and control.name for control in known):
            return _credit_tree(matching.choose(description, known, self._image.bounds))
        if self._options.backend == "accessibility":
            return None
        with self.timing.phase("ocr"):
            (hit,) = self._ocr.locate(self._image.crop(area), [description]).hits
        return front.shifted(hit, area)

    def model(self, descriptions: Sequence[str], search: ModelSearch, *, check: bool) -> Located:
        located = search.locate(self._image, descriptions, self._options)
        self.timing.add(located.timing)
        if not check or all(hit.control is None for hit in located.hits):
            return located
        with self.timing.phase("cross_check"):
            controls = [*(self._tree_controls or ()), *self._ocr.read(self._image).controls]
            hits = tuple(
                cross_check(text, hit, controls, search.config.model_min_confidence)
                for text, hit in zip(descriptions, located.hits, strict=True)
            )
        return replace(located, hits=hits)


def _credit_tree(hit: Hit) -> Hit:
    hit = replace(hit, tried=("accessibility",))
    return hit if hit.status == "not_found" else replace(hit, source="accessibility")


def cross_check(description: str, hit: Hit, controls: Sequence[Control], floor: float) -> Hit:
    """Models answer for absent targets too, so their word alone does not earn a click."""
    if hit.control is None:
        return hit
    if hit.confidence is not None and hit.confidence < floor:
        reason = f"The model's confidence, {hit.confidence:.2f}, is below {floor:g}."
    elif matching.contradicts(description, hit.control.box, controls):
        reason = "The model pointed at something that is labelled otherwise."
    else:
        return hit
    return Hit("not_found", candidates=(hit.control,), tried=hit.tried, reason=reason)


def climb(descriptions: Sequence[str], steps: Sequence[Step]) -> Located:
    """A step's failure is raised, unless that would lose answers: then the rest are errors."""
    hits = [Hit("not_found")] * len(descriptions)
    last, cached = Located(()), True
    for step in steps:
        pending = [index for index, hit in enumerate(hits) if hit.status == "not_found"]
        if not pending:
            break
        try:
            located = step([descriptions[index] for index in pending])
        except GroundingError as error:
            if len(pending) == len(hits) or error.code == "busy":
                raise
            failure = Hit("error", reason=f"{error.message} {error.remedy}")
            located = Located((failure,) * len(pending))
        if located is not None:
            last, cached = located, cached and located.cached
            for index, hit in zip(pending, located.hits, strict=True):
                hits[index] = _merge(hits[index], hit)
    return replace(last, hits=tuple(hits), cached=cached)


def _merge(earlier: Hit, later: Hit) -> Hit:
    tried = tuple(dict.fromkeys(earlier.tried + later.tried))
    if later.status in ("found", "ambiguous"):
        return replace(later, tried=tried)
    # Those that were ranked by meaning take in the ones before them.
    is_ranked = any(control.found_by for control in later.candidates)
    first, second = (later, earlier) if is_ranked else (earlier, later)
    near = list(first.candidates)
    for candidate in second.candidates:
        if is_ranked and not candidate.found_by:
            continue
        if not any(_is_same_control(candidate, known) for known in near):
            near.append(candidate)
    reasons = (later.reason,) if later.status == "error" else (earlier.reason, later.reason)
    reason = " ".join(dict.fromkeys(filter(None, reasons)))
    return replace(later, tried=tried, candidates=tuple(near[:_NEAR_MATCHES]), reason=reason)


def _is_same_control(one: Control, other: Control) -> bool:
    return other.box.contains(*one.box.center) and one.name.casefold() in other.name.casefold()
