"""Measures the network on icon sets that it has not seen."""

from pathlib import Path

import numpy as np
import onnxruntime

from theia_grounding.icons.reader import MIN_CONFIDENCE
from theia_grounding.icons.vocabulary import NO_ICON, UNKNOWN
from tools.icon_model.samples import CLASSES, SCALE, Samples


def report(model: Path, unseen: Samples) -> None:
    glyphs = (unseen.glyphs / SCALE).astype(np.float32)
    chances = onnxruntime.InferenceSession(model).run(None, {"glyphs": glyphs})[0]
    is_concept = ~np.isin(CLASSES, (UNKNOWN, NO_ICON))
    best = chances.argmax(axis=1)
    named = (chances.max(axis=1) >= MIN_CONFIDENCE) & is_concept[best]
    right = unseen.allowed[np.arange(len(best)), best]
    share = (named & right).sum() / unseen.allowed[:, is_concept].any(axis=1).sum()
    print(f"{share:.0%} of its concepts' pictures are named rightly", end=", ")
    print(f"and {(named & ~right).mean():.1%} of all pictures wrongly")
