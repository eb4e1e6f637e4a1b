"""Finds and names the icons in an image."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from theia_grounding.icons.context import in_company, outermost, without_stacks
from theia_grounding.icons.glyph import MARGIN, glyph
from theia_grounding.icons.proposals import Proposer
from theia_grounding.icons.spotted import is_borne_out, missed, snapped
from theia_grounding.icons.vocabulary import NO_ICON, UNKNOWN
from theia_grounding.networks import load_network
from theia_grounding.priority import give_way_if_asked
from theia_grounding.roles import Spot
from theia_grounding.texture import Texture
from theia_grounding.types import Box, Control, Image
from theia_native.cache import Cache

MODEL = Path(__file__).with_name("icons.onnx")
MIN_CONFIDENCE = 0.6
MAX_SIDE = 160
"""Anything larger is a panel or a photograph, even at 2x."""
_REMEMBERED_CROPS = 8192
_SURELY_THERE = 0.85
_GUESSES, _LIKELY_NO_ICON = 8, 0.6

Guesses = tuple[tuple[str, float], ...]
"""Concepts and their chances, the likeliest first. Empty for what is no icon."""


class IconReader:
    """Not thread-safe."""

    def __init__(self, model: Path = MODEL) -> None:
        self._session, metadata = load_network(model)
        self._classes: list[str] = json.loads(metadata["classes"])
        self._proposer = Proposer()
        self._known: Cache[tuple[int, int], Guesses] = Cache(_REMEMBERED_CROPS)

    def find(self, image: Image, spots: Sequence[Spot], words: Sequence[Box] = ()) -> list[Control]:
        """Icons named after their concepts, or UNKNOWN where unsure.

        A proposal's box is the more exact. The detector finds icons that touch other ink, and
        only its surest count among the `words`.
        """
        spots = [spot for spot in spots if spot.kind == "icon"]
        proposed = self._proposer.propose(image)
        icons = self._among(without_stacks(proposed), image, words)
        icons = [icon for icon in icons if is_borne_out(icon, spots)]
        for spot in missed(spots, icons):
            icon = self._icon(image, snapped(spot.box, proposed))
            if spot.chance >= _SURELY_THERE or (icon.likenesses and _outside([spot.box], words)):
                icons.append(icon)
        return in_company(icons)

    def _among(self, proposed: list[Box], image: Image, words: Sequence[Box]) -> list[Control]:
        texture = Texture(cv2.cvtColor(image.pixels, cv2.COLOR_BGRA2GRAY))
        boxes = [box for box in _outside(proposed, words) if not texture.holds(box)]
        guessed = [icon for box in boxes if (icon := self._icon(image, box)).likenesses]
        named = outermost([icon for icon in guessed if icon.name != UNKNOWN], proposed)
        others = [
            replace(each, name=UNKNOWN, confidence=1.0)
            for each in guessed
            if not any(each.box.intersect(icon.box) for icon in named)
        ]
        return [*named, *(outermost(others, [each.box for each in others]) if others else ())]

    def _icon(self, image: Image, box: Box) -> Control:
        guesses = self._guesses(image, box)
        is_sure = guesses and guesses[0][1] >= MIN_CONFIDENCE
        name, chance = guesses[0] if is_sure else (UNKNOWN, 1.0)
        return Control("icon", name, box, confidence=chance, source="icon", likenesses=guesses)

    def _guesses(self, image: Image, box: Box) -> Guesses:
        if (crop := _crop(image, box)) is None:
            return ()
        key = (crop.shape[0], xxh3_64_intdigest(crop.data))
        if (known := self._known.get(key)) is None:
            give_way_if_asked()
            known = self._guess(crop)
            self._known.put(key, known)
        return known

    def _guess(self, crop: NDArray[np.uint8]) -> Guesses:
        if (shown := glyph(crop)) is None:
            return ()
        chances = self._session.run(None, {"glyphs": shown[None]})[0][0]
        if chances[self._classes.index(NO_ICON)] > _LIKELY_NO_ICON:
            return ()
        likeliest = ((self._classes[n], float(chances[n])) for n in np.argsort(-chances)[:_GUESSES])
        return tuple(guess for guess in likeliest if guess[0] not in (UNKNOWN, NO_ICON))


def _outside(boxes: list[Box], words: Sequence[Box]) -> list[Box]:
    edges = np.array([(w.x1, w.y1, w.x2, w.y2) for w in words]).reshape(-1, 4)
    centres = np.array([box.center for box in boxes]).reshape(-1, 1, 2)
    inside = np.all((edges[:, :2] <= centres) & (centres < edges[:, 2:]), axis=2)
    return list(compress(boxes, np.sum(inside, axis=1) == 0))


def _crop(image: Image, box: Box) -> NDArray[np.uint8] | None:
    """BGR with a margin, which repeats the image's edge where there is no room for one."""
    visible = box.intersect(image.bounds)
    if visible is None or max(visible.width, visible.height) > MAX_SIDE:
        return None
    x1, y1 = max(visible.x1 - MARGIN, 0), max(visible.y1 - MARGIN, 0)
    crop = image.pixels[y1 : visible.y2 + MARGIN, x1 : visible.x2 + MARGIN]
    top, left = y1 - visible.y1 + MARGIN, x1 - visible.x1 + MARGIN
    bottom = visible.height + 2 * MARGIN - top - crop.shape[0]
    right = visible.width + 2 * MARGIN - left - crop.shape[1]
    bgr = cv2.cvtColor(crop, cv2.COLOR_BGRA2BGR)
    return np.asarray(cv2.copyMakeBorder(bgr, top, bottom, left, right, cv2.BORDER_REPLICATE))
