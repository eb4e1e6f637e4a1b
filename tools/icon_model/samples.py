"""Draws training and test samples from the pictures."""

import random
from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.icons.glyph import SIDE, Floats
from tools.icon_model.drawn import DRAWN, SCRAPS
from tools.icon_model.scenes import Stage
from tools.icon_model.sets import LABELS, Picture

CLASSES = (*(name for name in LABELS if name != "skip"), "")
"""The last one is "other"."""
SCALE = 127
OTHER_ICON_SHARE = 0.24
SCRAP_SHARE = 0.06
LOOKALIKE = 0.9
DESKTOP_WEIGHT = 2.0
DRAWN_WEIGHT = 5.0
MIRROR_CHANCE = 0.3
MIRROR_PAIRS = (
    ("left arrow", "right arrow"), ("left chevron", "right chevron"), ("undo", "redo"),
    ("align left", "align right"), ("next track", "previous track"), ("rewind", "fast forward"),
    ("first", "last"), ("rotate left", "rotate right"),
)  # fmt: skip
EITHER_WAY = (
    "search", "zoom in", "zoom out", "settings", "wrench", "sliders", "copy", "paste", "cut",
    "delete", "attach", "link", "comment", "image", "chart", "new document", "print", "save",
    "pin", "tag", "key", "unlock", "people", "home", "fullscreen", "align center", "folder",
)  # fmt: skip
MIRRORED = (
    dict(MIRROR_PAIRS) | {b: a for a, b in MIRROR_PAIRS} | {name: name for name in EITHER_WAY}
)


@dataclass(frozen=True)
class Samples:
    glyphs: NDArray[np.int8]
    """Times SCALE."""
    allowed: NDArray[np.bool_]
    """Samples x classes: the answers that count as right."""


def stages(pictures: list[Picture]) -> list[Stage]:
    """Leaves out blank pictures, and "others" that are a concept's picture under a new name."""
    plain = [(stage, stage.plain()) for stage in map(Stage, pictures) if not stage.blank]
    usable = [(stage, template(seen)) for stage, seen in plain if seen is not None]
    named = np.stack([shape for stage, shape in usable if stage.picture.concepts])
    likeness = (np.stack([shape for _, shape in usable]) @ named.T).max(axis=1)
    return [
        stage
        for (stage, _), closest in zip(usable, likeness, strict=True)
        if stage.picture.concepts or closest < LOOKALIKE or stage.picture.source is SCRAPS
    ]


def template(glyph: Floats) -> Floats:
    """A vector whose dot product with another is the correlation of their brightness."""
    shape = cv2.resize(glyph[0], (16, 16), interpolation=cv2.INTER_AREA).ravel()
    shape -= shape.mean()
    return np.asarray(shape / max(float(np.linalg.norm(shape)), 1e-6), np.float32)


def draw(cast: list[Stage], count: int, rng: random.Random) -> Samples:
    glyphs = np.empty((count, 3, SIDE, SIDE), np.int8)
    allowed = np.zeros((count, len(CLASSES)), np.bool_)
    filled = 0
    for stage in rng.choices(cast, _weights([stage.picture for stage in cast]), k=count):
        if (seen := stage.varied(rng)) is None:
            continue
        names = stage.picture.concepts or ("",)
        if all(name in MIRRORED for name in names) and rng.random() < MIRROR_CHANCE:
            seen, names = seen[..., ::-1], tuple(MIRRORED[name] for name in names)
        glyphs[filled] = np.rint(seen * SCALE)
        allowed[filled, [CLASSES.index(name) for name in names]] = True
        filled += 1
    return Samples(glyphs[:filled], allowed[:filled])


def _weights(pictures: list[Picture]) -> list[float]:
    """A set's many sizes of one concept count as one drawing, and desktop themes count double."""
    copies = Counter((p.source.name, p.concepts) for p in pictures)
    weights = np.array([DESKTOP_WEIGHT if p.source.deb else 1.0 for p in pictures])
    named = np.array([bool(p.concepts) for p in pictures])
    scrap = np.array([p.source is SCRAPS for p in pictures])
    weights[[p.source is DRAWN for p in pictures]] = DRAWN_WEIGHT
    weights[named] /= [copies[p.source.name, p.concepts] ** 0.7 for p in pictures if p.concepts]
    for group, share in (
        (named, 1 - OTHER_ICON_SHARE - SCRAP_SHARE),
        (scrap, SCRAP_SHARE),
        (~named & ~scrap, OTHER_ICON_SHARE),
    ):
        weights[group] *= share / weights[group].sum()
    return [float(weight) for weight in weights]
