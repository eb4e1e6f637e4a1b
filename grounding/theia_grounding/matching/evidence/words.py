"""How the words of a description compare with those of a control, in spelling and in meaning."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from theia_grounding.language.clues import Clues
from theia_grounding.language.labels import lookalike_key, words_of
from theia_grounding.language.wishes import wish_in
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.roles import CAPTIONED, CAPTIONS
from theia_grounding.matching.scene import Scene, is_picture
from theia_grounding.meaning import likeness
from theia_grounding.meaning.likeness import Offer, nearness, text_of
from theia_grounding.meaning.vectors import Vectors
from theia_grounding.types import Control


@lru_cache(16_384)
def _stems(text: str) -> tuple[str, ...]:
    return tuple(lookalike_key(word.removesuffix("s") or word) for word in words_of(text))


class Words:
    def __init__(self, clues: Clues, scene: Scene) -> None:
        self._clues, self._scene = clues, scene
        self._stems = [stem for word in clues.words for stem in _stems(word)[:1] or ("",)]
        self._telling = np.array([text_of(w).weights.max(initial=0.7) for w in clues.words], "f")
        self._wish = wish_in(clues.description).words
        self._name = text_of(clues.words_by(clues.naming))
        self._reason = text_of(clues.words_by(1 - 2 * (clues.naming + clues.placing)))
        shown = (f"{c.name} {c.value}" for c in scene.controls if not is_picture(c))
        self._on_screen = self._said(*shown)
        self._elsewhere: Vectors = np.zeros(0, np.float32)

    def promise(self, control: Control, offer: Offer) -> float:
        loose = () if offer.name or is_picture(control) else _neighbours(control, self._scene)[:1]
        said = self._said(offer.name, control.value, *loose) * (not is_picture(control))
        return nearness(text_of(self._wish), offer) + self._share(said, self._clues.naming) / 2

    def among(self, offers: Sequence[Offer]) -> None:
        met = [likeness.met(text_of(self._wish), offer.label) for offer in offers]
        self._elsewhere = np.max(met, axis=0) if met else self._elsewhere

    def measures(self, control: Control, offer: Offer) -> list[float]:
        clues, is_written = self._clues, not is_picture(control)
        name = offer.name * is_written
        own = self._said(name, control.description, control.value)
        around = _neighbours(control, self._scene)
        known = np.maximum(own, self._said(*around))
        name_met = likeness.met(self._name, text_of(" ".join((name, *around))))
        names = clues.spelt * clues.naming
        return [
            *likeness.measures(self._wish, offer, self._elsewhere),
            nearness(self._name, offer),
            nearness(self._reason, offer),
            max((float(self._name.whole @ text_of(each).whole) for each in around), default=0),
            float(name_met.min(initial=1)),
            float(name_met.sum()) / max(len(name_met), 1),
            len(_stems(name)) > 0 and _stems(name)[0] in self._stems,
            min(len(_stems(name)), 6),
            *self._mention(name),
            *self._mention(control.value),
            *self._mention(control.description),
            *self._mention(around[0] if around else ""),
            self._share(own, clues.naming),
            self._share(known, clues.naming),
            self._share(known, clues.placing),
            min(float(names @ (1 - own)), 2),
            min(float(names @ (1 - known)), 2),
            min(float(names @ (1 - self._on_screen)), 2),
            min(float(clues.spelt * clues.placing @ (1 - self._on_screen)), 2),
            min(float(clues.naming * self._telling @ (1 - known)), 3),
            min(float(names.sum()), 2),
        ]

    def lacks_name(self, control: Control) -> bool:
        """Whether a word that is spelt as its name is neither on it nor by it."""
        around = _neighbours(control, self._scene)
        known = self._said(control.name, control.description, control.value, *around)
        return bool(self._clues.spelt_name @ (1 - known))

    def _span_of(self, text: str) -> slice | None:
        """Where the description has these very words."""
        shown = list(_stems(text))
        spans = (slice(at, at + len(shown)) for at in range(len(self._stems)))
        return next((span for span in spans if self._stems[span] == shown), None)

    def _said(self, *texts: str) -> Vectors:
        shown = {stem for text in texts for stem in _stems(text)}
        return np.array([stem in shown for stem in self._stems], np.float32)

    def _share(self, said: Vectors, part: Vectors) -> float:
        weights = part * self._telling
        return float(said @ weights / (weights.sum() + 0.1))

    def _mention(self, text: str) -> list[float]:
        """How much of the text is said, and whether as the target's name or as a landmark."""
        if not (shown := _stems(text)):
            return [0, 0, 0, 0, 0]
        share = sum(stem in self._stems for stem in shown) / len(shown)
        if (span := self._span_of(text) if share == 1 else None) is None:
            return [share, 0, 0, 0, 0]
        clues = self._clues
        parts = (clues.naming, clues.placing, clues.spelt)
        return [share, 1, *(float(part[span].mean()) for part in parts)]


def _neighbours(control: Control, scene: Scene) -> list[str]:
    """For what takes a caption: the words before it and after it, and those over it."""
    if control.role not in CAPTIONED | {"icon"}:
        return []
    box = control.box
    size = min(box.height, 40)
    words = (c for c in scene.controls if c.role in CAPTIONS and len(c.name) > 1)
    apart = [c for c in words if not c.box.intersect(box)]
    row = [c for c in apart if in_row(c.box, box)]
    before = sorted((c for c in row if c.box.x1 < box.x1), key=lambda c: -c.box.x2)
    after = [c for c in row if 0 <= c.box.x1 - box.x2 <= 2 * size]
    start = (before[0].box if before else box).x1
    over = [c for c in apart if 0 <= box.y1 - c.box.y2 <= 6 * size and c.box.x1 < box.x2]
    over = [c for c in over if c.box.x2 > start - size]
    over.sort(key=lambda c: -c.box.y2)
    return [each.name for each in (*before[:2], *after[:1], *over[:3])]
