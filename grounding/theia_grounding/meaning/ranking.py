"""The chance that each of several things is the one. What is left over is that none is."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from theia_grounding.meaning.vectors import Vectors

FILE = Path(__file__).with_name("ranking.npz")


@dataclass(frozen=True)
class Ranking:
    """Several small networks, which vote."""

    weights: dict[str, Vectors]
    words: dict[str, int]
    """Those that bear on how the measures count, such as "empty" or "lower", with their rows."""

    def chances(self, rows: Vectors, words: Iterable[str] = ()) -> list[float]:
        """From a row of measures for each, and the words that ask for one. NaN is unknown."""
        if not len(rows):
            return []
        w, known = self.weights, sorted({self.words[each] for each in words if each in self.words})
        said = w["meanings"][:, known].sum(axis=1, keepdims=True)
        # Beyond what it was fitted to, a network's answer means nothing.
        scaled = np.nan_to_num((rows.clip(w["least"], w["most"]) - w["mean"]) / w["spread"])
        hidden = np.maximum(scaled @ w["inner"] + said @ w["told"] + w["shift"], 0)
        direct = w["direct"] + w["asked"] @ said.transpose(0, 2, 1)
        odds = np.exp((hidden @ w["outer"] + scaled @ direct + w["bias"])[..., 0], dtype=np.float64)
        return list((odds / (1 + odds.sum(axis=1, keepdims=True))).mean(axis=0).tolist())

    def save(self, file: Path) -> None:
        halved = {name: each.astype(np.float16) for name, each in self.weights.items()}
        words = np.frombuffer(" ".join(self.words).encode(), np.uint8)
        np.savez_compressed(file, allow_pickle=False, words=words, **halved)


@cache
def ranking_in(file: Path) -> Ranking:
    with np.load(file) as stored:
        words = stored["words"].tobytes().decode().split()
        weights = {name: stored[name].astype(np.float32) for name in stored if name != "words"}
    return Ranking(weights, {word: row for row, word in enumerate(words)})
