"""The ladder: each target stops at the first step that is sure of its answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from theia_grounding import matching
from theia_grounding.engines.ocr import OcrEngine
from theia_grounding.engines.search import ModelSearch
from theia_grounding.timing import Timing
from theia_grounding.types import Control, GroundingError, Hit, Image, Located, LocateOptions

Tree = Callable[[], Sequence[Control] | None]
Step = Callable[[Sequence[str]], Located | None]
"""Answers each description, or gives None when the step does not apply."""

_NEAR_MATCHES = 5


class Steps:
    """The ways to search one image."""

    def __init__(
        self, image: Image, options: LocateOptions, tree: Tree | None, ocr: OcrEngine
    ) -> None:
        self._image, self._options, self._tree, self._ocr = image, options, tree, ocr
        self.timing = Timing()

    @cached_property
    def _tree_controls(self) -> Sequence[Control] | None:
        return None if self._tree is None else self._tree()

    def accessibility(self, descriptions: Sequence[str]) -> Located | None:
        if self._tree is None:
            return None
        with self.timing.phase("accessibility"):
            if (controls := self._tree_controls) is None:
                return None
            scene = matching.Scene(controls, self._image.bounds)
            hits = [matching.choose_in(scene, text) for text in descriptions]
        return Located(tuple(map(_credit_tree, hits)))

    def ocr(self, descriptions: Sequence[str]) -> Located:
        with self.timing.phase("ocr"):
            return self._ocr.locate(self._image, descriptions)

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
    near = list(earlier.candidates)
    for candidate in later.candidates:
        if not any(_is_same_control(candidate, known) for known in near):
            near.append(candidate)
    reasons = (later.reason,) if later.status == "error" else (earlier.reason, later.reason)
    reason = " ".join(dict.fromkeys(filter(None, reasons)))
    return replace(later, tried=tried, candidates=tuple(near[:_NEAR_MATCHES]), reason=reason)


def _is_same_control(one: Control, other: Control) -> bool:
    return other.box.contains(*one.box.center) and one.name.casefold() in other.name.casefold()
