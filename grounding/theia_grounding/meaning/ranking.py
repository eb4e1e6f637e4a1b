"""The chance that each control is the one that is meant. What is left over is that none is."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from theia_grounding.meaning.vectors import Vectors

FILE = Path(__file__).with_name("ranking.npz")


def chances(rows: Vectors, weights: dict[str, Vectors] | None = None) -> list[float]:
    """From a row of measures for each. Several small networks vote."""
    if not len(rows):
        return []
    w = weights or _weights()
    # Beyond what it was fitted to, a network's answer means nothing.
    scaled = (rows.clip(w["least"], w["most"]) - w["mean"]) / w["spread"]
    hidden = np.maximum(scaled @ w["inner"] + w["shift"], 0)
    scores = (hidden @ w["outer"] + scaled @ w["direct"] + w["bias"])[..., 0]
    odds = np.exp(scores.astype(np.float64))
    return list((odds / (1 + odds.sum(axis=1, keepdims=True))).mean(axis=0).tolist())


@cache
def _weights() -> dict[str, Vectors]:
    with np.load(FILE) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
