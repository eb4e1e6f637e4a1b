"""Draws training and test samples from the pictures."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.icons.glyph import SIDE, Floats
from theia_grounding.icons.vocabulary import NO_ICON, UNKNOWN
from tools.icon_model.drawn import DRAWN, SCRAPS
from tools.icon_model.real import Cutting
from tools.icon_model.scenes import Stage
from tools.icon_model.sets import LABELS, Picture

CLASSES = (*(name for name in LABELS if name != "skip"), UNKNOWN, NO_ICON)
SCALE = 127
SHARES = {
    "named": 0.62, "unknown": 0.1, "scrap": 0.04,
    "real named": 0.16, "real unknown": 0.015, "real scrap": 0.065,
}  # fmt: skip
LOOKALIKE = 0.88
DESKTOP_WEIGHT = 2.0
DRAWN_WEIGHT = 5.0
MIRROR_CHANCE = 0.3
MIRROR_PAIRS = (
    ("left arrow", "right arrow"), ("left chevron", "right chevron"), ("undo", "redo"),
    ("align left", "align right"), ("next track", "previous track"), ("rewind", "fast forward"),
    ("first", "last"), ("rotate left", "rotate right"), ("reply", "mail forward"),
    ("double left chevron", "double right chevron"),
)  # fmt: skip
ONE_WAY = {
    "help", "log in", "log out", "jump", "history", "actual size", "sort ascending", "pdf",
    "sort descending", "external link", "word wrap", "import", "export", "check", "clear",
    "spelling", "bold", "italic", "superscript", "subscript", "font", "font size", "bullet list",
    "numbered list", "checklist", "increase indent", "decrease indent", "sum", "function",
    "square root", "paragraph mark", "send", "reply all", "play", "shuffle", "terminal", "tree",
    "step into", "step over", "step out", "volume", "muted", "translate", NO_ICON,
}  # fmt: skip
MIRRORED = (
    {name: name for name in CLASSES if name not in ONE_WAY}
    | dict(MIRROR_PAIRS)
    | {b: a for a, b in MIRROR_PAIRS}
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
    parts = np.array_split(np.stack([shape for _, shape in usable]), 20)
    likeness = np.concatenate([(part @ named.T).max(axis=1) for part in parts])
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


def draw(cast: Sequence[Stage | Cutting], count: int, rng: random.Random) -> Samples:
    glyphs = np.empty((count, 3, SIDE, SIDE), np.int8)
    allowed = np.zeros((count, len(CLASSES)), np.bool_)
    filled = 0
    for each in rng.choices(cast, _weights(cast), k=count):
        if (seen := each.varied(rng)) is None:
            continue
        names = _classes(each)
        if all(name in MIRRORED for name in names) and rng.random() < MIRROR_CHANCE:
            seen, names = seen[..., ::-1], tuple(MIRRORED[name] for name in names)
        glyphs[filled] = np.rint(seen * SCALE)
        allowed[filled, [CLASSES.index(name) for name in names]] = True
        filled += 1
    return Samples(glyphs[:filled], allowed[:filled])


def _classes(each: Stage | Cutting) -> tuple[str, ...]:
    if isinstance(each, Cutting):
        return each.classes
    return each.picture.concepts or (NO_ICON if each.picture.source is SCRAPS else UNKNOWN,)


def _group(each: Stage | Cutting) -> str:
    kind = {UNKNOWN: "unknown", NO_ICON: "scrap"}.get(_classes(each)[0], "named")
    return f"real {kind}" if isinstance(each, Cutting) else kind


def _weights(cast: Sequence[Stage | Cutting]) -> list[float]:
    """A set's many sizes of one concept count as one drawing, and desktop themes count double."""
    copies = Counter((s.picture.source.name, _classes(s)) for s in cast if isinstance(s, Stage))

    def weight(each: Stage | Cutting) -> float:
        if isinstance(each, Cutting):
            return 1.0
        source = each.picture.source
        own = DRAWN_WEIGHT if source is DRAWN else DESKTOP_WEIGHT if source.deb else 1.0
        return float(own / copies[source.name, _classes(each)] ** 0.7)

    weights, groups = np.array(list(map(weight, cast))), np.array(list(map(_group, cast)))
    for group in set(groups):
        weights[groups == group] *= SHARES[group] / weights[groups == group].sum()
    return list(weights.tolist())
