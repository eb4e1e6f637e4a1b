"""Answers descriptions from pixels, reading no more of an image than it takes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Executor, wait
from dataclasses import dataclass, replace

from theia_grounding.icons import IconReader
from theia_grounding.matching import Scene, choose_in, may_be_icon, reviewed, settled
from theia_grounding.reading.changes import REMEMBERED_SIZES, changes
from theia_grounding.reading.page_layout import PageLayout
from theia_grounding.reading.patches import may_be_stale, patched
from theia_grounding.reading.pixels import Plane, grey_of
from theia_grounding.reading.shapes import ShapeFinder, find_shapes
from theia_grounding.reading.transcript import Transcript
from theia_grounding.reading.triage import Triage, is_settled, may_be_in_prose, names_a_button
from theia_grounding.roles import detect_ahead
from theia_grounding.types import Box, Control, Hit, Image, Source
from theia_native.cache import Cache

_FEW_DOUBTS = 2


@dataclass(frozen=True, slots=True)
class _Answers:
    grey: Plane
    controls: list[Control]
    hits: dict[str, Hit]


class Search:
    def __init__(
        self,
        pool: Executor,
        shapes: ShapeFinder,
        transcribe: Callable[[Plane, Collection[str]], Transcript],
        icons: IconReader,
        icons_nearby: IconReader,
    ) -> None:
        self._pool, self._shapes, self._transcribe = pool, shapes, transcribe
        self._icons, self._icons_nearby = icons, icons_nearby
        self._last: Cache[Box, _Answers] = Cache(REMEMBERED_SIZES)

    def locate(self, image: Image, descriptions: Sequence[str]) -> list[Hit]:
        grey, last = grey_of(image.pixels), self._last.get(image.bounds)
        hits = last and self._confirmed(last, image, grey, descriptions)
        if not hits:
            last = self._search(image, grey, descriptions)
            self._last.put(image.bounds, last)
            hits = last.hits
        return [_sourced(hits[description], description) for description in descriptions]

    def _search(self, image: Image, grey: Plane, descriptions: Sequence[str]) -> _Answers:
        """Each round reads more, and runs only if the one before left a description open."""
        detects = not all(map(names_a_button, descriptions))
        # If this search gives way, the next image overwrites the pixels.
        detected = [self._pool.submit(detect_ahead, image.pixels.copy())] if detects else []
        shapes = self._shapes.find(grey)
        triage = Triage(descriptions, shapes)
        transcript = self._transcribe(grey, triage.expected)
        transcript.skim(triage.possible, triage.may_be_wanted)
        wait(detected)
        controls: list[Control] = []
        hits: dict[str, Hit] = {}
        if not (has_doubts := transcript.costly_doubts > _FEW_DOUBTS):
            transcript.resolve_doubts()
        if has_doubts or not detects:
            controls = PageLayout(image, shapes, transcript, detects=detects).controls
            answers = _answered(descriptions, controls, image)
            hits = {
                d: hit
                for d, hit in answers.items()
                if is_settled(d, hit)
                and (detects or (hit.control and hit.control.role == "button"))
            }
        if open_ := [d for d in descriptions if d not in hits]:
            transcript.resolve_doubts()
            controls = _controls_for(open_, PageLayout(image, shapes, transcript), self._icons)
            hits |= _answered(open_, controls, image)
        if any(may_be_in_prose(d, hits[d]) for d in open_) and transcript.skim(
            triage.prose, triage.may_be_in
        ):
            controls = _controls_for(open_, PageLayout(image, shapes, transcript), self._icons)
            hits |= _answered([d for d in open_ if hits[d].status == "not_found"], controls, image)
        return _Answers(grey, controls, hits)

    def _confirmed(
        self, last: _Answers, image: Image, grey: Plane, descriptions: Sequence[str]
    ) -> dict[str, Hit] | None:
        """The last answers again, if a look at only what has changed leaves each as it was."""
        changed = changes(last.grey, grey) if last.hits.keys() >= set(descriptions) else None
        if changed is None:
            return None
        open_ = [d for d in descriptions if not is_settled(d, last.hits[d])]

        def controls_in(area: Box) -> list[Control]:
            part = image.crop(area)
            shapes = find_shapes(grey_of(part.pixels))
            triage = Triage(descriptions, shapes)
            transcript = self._transcribe(shapes.grey, triage.expected)
            # The rest of the part is only there to give the new controls their names.
            news = [change.shift(-area.x1, -area.y1) for change in changed]
            transcript.skim(triage.possible | triage.prose, triage.may_be_wanted)
            if open_:
                transcript.resolve_doubts(within=news)
            return _controls_for(open_, PageLayout(part, shapes, transcript), self._icons_nearby)

        controls = patched(last.controls, changed, image.bounds, controls_in)
        if controls is None:
            return None
        hits = _answered(descriptions, controls, image)
        stand = (_stands(d, last.hits[d], hit, changed) for d, hit in hits.items())
        return hits if all(stand) else None


def _controls_for(
    descriptions: Sequence[str], layout: PageLayout, icons: IconReader
) -> list[Control]:
    return layout.with_icons(icons) if any(map(may_be_icon, descriptions)) else layout.controls


def _answered(descriptions: Sequence[str], controls: list[Control], image: Image) -> dict[str, Hit]:
    scene = Scene(controls, image.bounds, image)
    return {text: reviewed(scene, text, choose_in(scene, text)) for text in descriptions}


def _stands(description: str, old: Hit, new: Hit, changed: Sequence[Box]) -> bool:
    old, new = settled(old, description), settled(new, description)
    if old.control is None or new.control is None:
        return old.status == new.status
    return new.control.box == old.control.box and not may_be_stale(new.control, changed)


def _sourced(hit: Hit, description: str) -> Hit:
    if hit.control and hit.control.source == "ocr":
        return replace(hit, source="ocr", tried=("ocr",))
    tried: tuple[Source, ...] = ("ocr", "icon")
    if not may_be_icon(description):
        tried = ("ocr",)
    return replace(hit, source="icon" if hit.control else None, tried=tried)
