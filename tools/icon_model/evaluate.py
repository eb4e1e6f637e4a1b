"""Compares the network with nearest-neighbour matching, on icon sets that neither has seen."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from theia_grounding.icons.glyph import Floats
from theia_grounding.icons.reader import MIN_CONFIDENCE
from tools.icon_model.samples import CLASSES, SCALE, Samples, template

OTHER = len(CLASSES) - 1
ERROR_RATES = (0.02, 0.05)

Guesses = tuple[NDArray[np.intp], Floats]


def report(model: Path, known: Samples, unseen: Samples) -> None:
    """Prints the share of a concept's pictures named rightly, at equal rates of wrong names."""
    glyphs = (unseen.glyphs / SCALE).astype(np.float32)
    chances = onnxruntime.InferenceSession(model).run(None, {"glyphs": glyphs})[0]
    network = chances.argmax(axis=1), chances.max(axis=1)
    methods = {
        "template": _nearest(template, known, glyphs),
        "gradients": _nearest(_gradients, known, glyphs),
        "network": network,
    }
    for name, guesses in methods.items():
        curve = [_rates(guesses, unseen, bar) for bar in np.linspace(0, 1, 401)]
        best = [max(r for r, wrong in curve if wrong <= limit) for limit in ERROR_RATES]
        print(name, *(f"{r:.0%} at {e:.0%} wrong;" for r, e in zip(best, ERROR_RATES, strict=True)))
    right, wrong = _rates(network, unseen, MIN_CONFIDENCE)
    print(f"network as shipped: {right:.0%} at {wrong:.1%} wrong")


def _rates(guesses: Guesses, samples: Samples, bar: float) -> tuple[float, float]:
    classes, scores = guesses
    named = (scores > bar) & (classes != OTHER)
    right = samples.allowed[np.arange(len(classes)), classes]
    return (named & right).sum() / (~samples.allowed[:, OTHER]).sum(), (named & ~right).mean()


def _nearest(describe: Callable[[Floats], Floats], known: Samples, glyphs: Floats) -> Guesses:
    library = np.stack([describe((glyph / SCALE).astype(np.float32)) for glyph in known.glyphs])
    likeness = np.stack([describe(glyph) for glyph in glyphs]) @ library.T
    return known.allowed.argmax(axis=1)[likeness.argmax(axis=1)], likeness.max(axis=1)


def _gradients(glyph: Floats) -> Floats:
    """Histograms of edge direction in a grid of cells."""
    dy, dx = np.gradient(glyph[0])
    direction, size = np.arctan2(dy, dx) % np.pi, np.hypot(dx, dy)
    bins = [size * np.cos(direction - turn * np.pi / 8) ** 16 for turn in range(8)]
    cells = [cv2.resize(plane, (6, 6), interpolation=cv2.INTER_AREA) for plane in bins]
    features = np.sqrt(np.ravel(cells))
    return np.asarray(features / max(float(np.linalg.norm(features)), 1e-6), np.float32)
