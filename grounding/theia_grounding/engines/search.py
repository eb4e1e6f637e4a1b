"""Finding targets with any vision model: pixel budget, modes, the zoomed look and the cache."""

import logging
import time
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import TypeVar

from theia_grounding.config import GroundingConfig
from theia_grounding.engines.one_pass import Sorted, TrackRecord, sort_by_label
from theia_grounding.engines.views import LabelledBox, View, distinct
from theia_grounding.engines.vision import ImageQuestions, Traits, VisionEngine
from theia_grounding.model import Detection, Question
from theia_grounding.timing import Timing
from theia_grounding.types import Box, GroundingError, Hit, Image, Located, LocateOptions
from theia_native.cache import Cache

_log = logging.getLogger(__name__)
_Value = TypeVar("_Value")

_SMALLEST_BUDGET = 336 * 336
_SHORTAGE_LASTS = 600.0
_ONE_PASS_TOKENS = 256
_ZOOM_BELOW_SCALE = 0.9


class ModelSearch:
    """One engine, and what is kept between its requests."""

    def __init__(self, engine: VisionEngine, config: GroundingConfig) -> None:
        self.engine = engine
        self.config = config
        self.results: Cache[Hashable, tuple[Detection, ...]] = Cache(config.result_cache_size)
        self.record = TrackRecord()
        self._shortage = (0, 0.0)  # The budget after running out of memory, and until when.

    def locate(self, image: Image, descriptions: Sequence[str], options: LocateOptions) -> Located:
        """After running out of memory, tries again with half the pixels."""
        timing = Timing()
        with timing.phase("model_load"):
            traits = self.engine.traits()
        while True:
            ceiling, until = self._shortage
            if time.monotonic() < until:
                traits = replace(traits, max_pixels=min(traits.max_pixels, ceiling))
            attempt = _Attempt(self, traits, image, options, timing)
            try:
                return attempt.run(descriptions)
            except GroundingError as error:
                smaller = attempt.pixels_shown // 2
                if error.code != "out_of_memory" or smaller < _SMALLEST_BUDGET:
                    raise
                _log.warning("%s ran out of memory; trying %d pixels", self.engine.name, smaller)
                self._shortage = (smaller, time.monotonic() + _SHORTAGE_LASTS)


def _either(given: _Value | None, default: _Value) -> _Value:
    return default if given is None else given


class _Attempt:
    """One request, under one pixel budget."""

    def __init__(
        self,
        search: ModelSearch,
        traits: Traits,
        image: Image,
        options: LocateOptions,
        timing: Timing,
    ) -> None:
        config = search.config
        self._search, self._traits, self._image, self._timing = search, traits, image, timing
        self._mode = options.mode
        self._strategy = config.strategy if options.strategy == "auto" else options.strategy
        self._output_type = options.output_type or config.output_type
        self._generation_mode = options.generation_mode or config.generation_mode
        self._tokens = options.max_new_tokens or config.max_new_tokens
        self._zoom_side = options.refine_max_side or config.refine_max_side
        self._pad = _either(options.refine_pad, config.refine_pad)
        self._radius = options.point_refine_radius or config.point_refine_radius
        self._whole = self._fit(
            image.bounds, options.max_side or config.max_side or traits.default_side
        )
        self.pixels_shown = 0
        """Of the largest view in the latest pass; 0 while every answer came from the cache."""

    def run(self, descriptions: Sequence[str]) -> Located:
        unique = tuple(dict.fromkeys(descriptions))
        with self._timing.phase("model"):
            mode_used, found = self._first_look(unique)
            hits = {text: self._hit(each) for text, each in zip(unique, found.groups, strict=True)}
        if self._wants_zoom():
            with self._timing.phase("refine"):
                hits |= self._zoom(hits)
        ordered = tuple(hits[text] for text in descriptions)
        return Located(ordered, mode_used, found.valid, not self.pixels_shown, dict(self._timing))

    def _first_look(self, descriptions: tuple[str, ...]) -> tuple[str, Sorted]:
        if self._mode == "exact" or len(descriptions) == 1 or not self._traits.one_pass:
            return "exact", self._exact(descriptions)
        if self._mode == "one_pass":
            return "one_pass", self._one_pass(descriptions)
        record = self._search.record
        if record.is_earned(descriptions):
            joined = self._one_pass(descriptions)
            if joined.valid:
                return "one_pass_adaptive", joined
            record.fail(descriptions)
            return "exact_fallback", self._exact(descriptions)
        exact = self._exact(descriptions)
        if record.is_paused(descriptions) or self._trial_agrees(descriptions, exact):
            record.advance(descriptions)
        else:
            record.fail(descriptions)
        return "exact_adaptive", exact

    def _trial_agrees(self, descriptions: tuple[str, ...], exact: Sorted) -> bool:
        if any(len(each) != 1 for each in exact.groups):
            return False
        joined = self._one_pass(descriptions)
        pairs = zip(exact.groups, joined.groups, strict=True)
        return joined.valid and all(alone[0].agrees_with(among[0]) for alone, among in pairs)

    def _exact(self, descriptions: Sequence[str]) -> Sorted:
        asks = [(self._whole, Question((text,), self._output_type)) for text in descriptions]
        return Sorted([distinct(each) for each in self._ask(asks, self._tokens)], valid=True)

    def _one_pass(self, descriptions: tuple[str, ...]) -> Sorted:
        tokens = max(self._tokens, min(self._tokens * len(descriptions), _ONE_PASS_TOKENS))
        (boxes,) = self._ask([(self._whole, Question(descriptions))], tokens)
        found = sort_by_label(descriptions, boxes)
        # Two labels on one place: at least one of them is wrong, and nothing says which.
        firsts = [group[0] for group in found.groups if group]
        groups = [
            [] if len(group) == 1 and sum(map(group[0].agrees_with, firsts)) > 1 else group
            for group in found.groups
        ]
        return Sorted(groups, found.valid)

    def _hit(self, boxes: Sequence[LabelledBox]) -> Hit:
        name = self._search.engine.name
        if not boxes:
            return Hit("not_found", tried=(name,), reason="The model found nothing.")
        if len(boxes) > 1:
            rivals = tuple(each.as_control(name) for each in boxes)
            reason = f"The model found {len(rivals)} places."
            return Hit("ambiguous", source=name, candidates=rivals, tried=(name,), reason=reason)
        return Hit("found", boxes[0].as_control(name), name, boxes[0].confidence, tried=(name,))

    def _wants_zoom(self) -> bool:
        if self._strategy == "auto":
            return self._whole.scale < _ZOOM_BELOW_SCALE
        return self._strategy != "direct"

    def _zoom(self, hits: dict[str, Hit]) -> dict[str, Hit]:
        """Ask again about a crop of the full-resolution image around each first answer."""
        firsts = {text: hit.control for text, hit in hits.items() if hit.control is not None}
        asks = [
            (self._zoomed_view(first.box), Question((text,), self._output_type))
            for text, first in firsts.items()
        ]
        refined = {}
        for (text, first), seen in zip(firsts.items(), self._ask(asks, self._tokens), strict=True):
            # A crop may lack the context that told look-alikes apart; the first look had it.
            same = [each for each in seen if first.box.grow(4).contains(*each.box.center)]
            refined[text] = self._hit(same[:1] or distinct(seen))
            if not seen:
                reason = "The model withdrew its answer on a closer look."
                refined[text] = replace(refined[text], candidates=(first,), reason=reason)
        return refined

    def _zoomed_view(self, box: Box) -> View:
        x, y = box.center
        padded, around = box.grow(self._pad), Box(x, y, x, y).grow(self._radius)
        region = {"point_refine": around, "auto": around.union(padded)}.get(self._strategy, padded)
        visible = region.intersect(self._image.bounds)
        assert visible is not None
        return self._fit(visible, self._zoom_side)

    def _fit(self, region: Box, max_side: int) -> View:
        return View.fit(region, max_side, self._traits.max_pixels, self._traits.grid)

    def _ask(self, asks: Sequence[tuple[View, Question]], tokens: int) -> list[list[LabelledBox]]:
        known = {ask: self._search.results.get(self._key(*ask, tokens)) for ask in asks}
        missing: dict[View, list[Question]] = {}
        for (view, question), detections in known.items():
            if detections is None:
                missing.setdefault(view, []).append(question)
        if missing:
            known |= self._ask_engine(missing, tokens)
        return [
            [
                LabelledBox(each.label, box, each.confidence)
                for each in known[view, question] or ()
                if (box := view.to_image(each)) is not None
            ]
            for view, question in asks
        ]

    def _ask_engine(
        self, questions: dict[View, list[Question]], tokens: int
    ) -> dict[tuple[View, Question], tuple[Detection, ...]]:
        self.pixels_shown = max(view.width * view.height for view in questions)
        requests = [
            ImageQuestions(view.render(self._image), tuple(each))
            for view, each in questions.items()
        ]
        answered = self._search.engine.ask(requests, self._generation_mode, tokens)
        found = {}
        for view, answers in zip(questions, answered, strict=True):
            self._timing.add({f"model_{name}": ms for name, ms in answers.timing.items()})
            for question, detections in zip(questions[view], answers.detections, strict=True):
                found[view, question] = detections
                self._search.results.put(self._key(view, question, tokens), detections)
        return found

    def _key(self, view: View, question: Question, tokens: int) -> Hashable:
        return self._traits.identity, self._image.key, view, question, self._generation_mode, tokens
