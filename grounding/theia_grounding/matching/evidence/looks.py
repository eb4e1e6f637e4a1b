"""How a control's picture and colour compare with what a description says of them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from theia_grounding.icons.vocabulary import concepts_for, phrases_of
from theia_grounding.language.clues import Clues
from theia_grounding.language.lexicon import COLOURS
from theia_grounding.language.pictures import pictures_for
from theia_grounding.language.sentences import understand
from theia_grounding.matching.colours import share_of
from theia_grounding.matching.scene import Scene, is_picture, is_unknown
from theia_grounding.meaning.likeness import Offer, text_of
from theia_grounding.meaning.vectors import Vectors
from theia_grounding.types import Control

_LONGEST_PHRASE = 3
_NOTHING = np.zeros(7, np.float32)


class Looks:
    def __init__(self, clues: Clues, scene: Scene) -> None:
        self._clues, self._scene = clues, scene
        self._named = _concepts_in(clues)
        self._read = {c for q in understand(clues.description) for c in pictures_for(q.label)}
        parts = (clues.naming, 1 - 2 * clues.placing, 1 - 2 * (clues.naming + clues.placing))
        self._texts = np.array([text_of(clues.words_by(part)).whole for part in parts])
        own = clues.words_by(1 - clues.placing).split()
        self._hues = {COLOURS[word] for word in own if word in COLOURS}
        pictures = [scene.controls[number] for number in scene.pictures]
        guessed = {concept for each in pictures for concept, _ in each.likenesses}
        of = {concept: self._measures_of(concept) for concept in guessed}
        self._pictures = {
            each.box: sum((chance * of[concept] for concept, chance in each.likenesses), _NOTHING)
            for each in pictures
        }
        self._adornments = [c.box for c in scene.controls if c.role == "image" and is_picture(c)]
        self._best = np.max([_NOTHING, *self._pictures.values()], axis=0)

    def promise(self, control: Control) -> float:
        return float(self._picture(control)[:5].max())

    def measures(self, control: Control) -> list[float]:
        picture, image = self._picture(control), self._scene.image
        shares = [share_of(hue, control.box, image) for hue in self._hues - {"grey"} if image]
        tinted = 1 - share_of("grey", control.box, image) if image and self._hues else 0
        return [
            *picture,
            *np.log10(picture[:3] + 0.01),
            *(self._best - picture)[:5],
            bool(self._read),
            max((each[0] for each in self._named.values()), default=0),
            is_unknown(control),
            control.role == "image",
            float(picture[:5].max()) * (not is_picture(control)),
            sum(chance for _, chance in control.likenesses),
            np.log(min(control.box.height, 48)),
            bool(shares),
            np.sqrt(max(shares, default=0)),
            bool(shares) and min(shares) < 0.02,
            ("grey" in self._hues and not shares) * (1 - 3 * tinted),
        ]

    def _picture(self, control: Control) -> Vectors:
        """Its own, or the one that goes with its words."""
        if is_picture(control):
            return self._pictures[control.box]
        box, size = control.box, min(control.box.height, 16)
        reach = replace(box, x1=box.x1 - 2 * size, y1=box.y1 - 2 * size)
        held = (
            b for b in self._adornments if (reach if control.role == "text" else box).intersect(b)
        )
        return next((self._pictures[each] for each in held), _NOTHING)

    def _measures_of(self, concept: str) -> Vectors:
        as_name, as_reason, as_place = self._named.get(concept, (0, 0, 0))
        likes = (self._texts @ _vectors_of(concept).T).max(axis=1, initial=0) ** 2
        return np.array([concept in self._read, as_name, as_reason, *likes, as_place], np.float32)


def _concepts_in(clues: Clues) -> dict[str, Vectors]:
    """How far each is said as the target, in a reason, and as a landmark."""
    found: defaultdict[str, Vectors] = defaultdict(lambda: np.zeros(3, np.float32))
    parts = np.stack([clues.naming, (1 - clues.naming - clues.placing).clip(0), clues.placing])
    for length in range(1, _LONGEST_PHRASE + 1):
        for start in range(len(clues.words) - length + 1):
            span = range(start, start + length)
            words = " ".join(clues.words[at] for at in span)
            for concept in concepts_for(words):
                found[concept] = np.maximum(found[concept], parts[:, span].mean(axis=1))
    return found


@cache
def _vectors_of(concept: str) -> Vectors:
    texts = (*Offer(concept, "icon").uses, *map(text_of, phrases_of(concept)))
    return np.array([text.whole for text in texts])
