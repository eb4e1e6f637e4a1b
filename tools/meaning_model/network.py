"""Fits a ranking's networks. theia_grounding.meaning.ranking runs them."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pad_sequence

from theia_grounding.meaning.ranking import Ranking
from theia_grounding.meaning.vectors import Vectors

VOTERS, HIDDEN, SENSES = 3, 96, 12
_FOLDS = 3
_BATCH, _RATE, _DECAY = 64, 0.006, 0.2
_FEWEST_APPLICATIONS, _WORDS_PENALTY = 16, 0.002
"""A word that few applications' descriptions have would stand for their screens."""
_WITHOUT_TARGET = 0.1
"""The weight of a refused case with its target taken away, which makes a hard absent one."""


@dataclass(frozen=True)
class Example:
    rows: Vectors
    right: NDArray[np.bool_]
    application: str
    words: tuple[str, ...] = ()
    was_refused: bool = False


def cross_validated(
    examples: Sequence[Example], epochs: int, more: Sequence[Example] = ()
) -> Iterator[tuple[Example, list[float]]]:
    """The chances of each, by a ranking that knows nothing of its application."""

    def fold_of(each: Example) -> int:
        return zlib.crc32(each.application.encode()) % _FOLDS

    for fold in range(_FOLDS):
        ranking = fitted([each for each in (*examples, *more) if fold_of(each) != fold], epochs)
        unseen = (each for each in examples if fold_of(each) == fold)
        yield from ((each, ranking.chances(each.rows, each.words)) for each in unseen)


def fitted(examples: Sequence[Example], epochs: int) -> Ranking:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    every = np.concatenate([each.rows for each in examples], dtype=np.float32)
    mean, spread = every.mean(axis=0), every.std(axis=0) + 0.05
    uses = Counter(word for word, _ in {(w, e.application) for e in examples for w in e.words})
    words = sorted(word for word, count in uses.items() if count >= _FEWEST_APPLICATIONS)
    ordered = sorted(examples, key=lambda each: len(each.rows))
    batches = [
        _batch(ordered[n : n + _BATCH], mean, spread, words) for n in range(0, len(ordered), _BATCH)
    ]
    shapes = {
        "inner": (len(mean), HIDDEN), "shift": (1, HIDDEN), "outer": (HIDDEN, 1),
        "meanings": (len(words), SENSES), "told": (SENSES, HIDDEN), "asked": (len(mean), SENSES),
        "direct": (len(mean), 1), "bias": (1, 1),
    }  # fmt: skip
    w = {name: 0.05 * torch.randn(VOTERS, *shape) for name, shape in shapes.items()}
    w["bias"] -= 4
    optimiser = torch.optim.AdamW([each.requires_grad_() for each in w.values()], 0, fused=True)
    optimiser.param_groups[0]["weight_decay"] = _DECAY
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, epochs * len(batches))
    for _ in range(epochs):
        for number in torch.randperm(len(batches)):
            optimiser.zero_grad()
            _loss(w, *batches[number]).backward()
            optimiser.step()
            schedule.step()
    scales = {"mean": mean, "spread": spread, "least": every.min(0), "most": every.max(0)}
    weights = {name: each.detach().numpy() for name, each in w.items()} | scales
    return Ranking(weights, {word: row for row, word in enumerate(words)})


def _batch(
    examples: Sequence[Example], mean: Vectors, spread: Vectors, words: Sequence[str]
) -> tuple[Tensor, ...]:
    def padded(parts: list[NDArray[np.generic]]) -> Tensor:
        return pad_sequence(list(map(torch.from_numpy, parts)), batch_first=True)

    return (
        padded([(each.rows - mean) / spread for each in examples]),
        padded([np.array([word in each.words for word in words], "f") for each in examples]),
        padded([np.ones_like(each.right) for each in examples]),
        padded([each.right for each in examples]),
        torch.tensor([each.was_refused and bool(each.right.any()) for each in examples]),
    )


def _loss(
    w: dict[str, Tensor],
    rows: Tensor,
    words: Tensor,
    present: Tensor,
    right: Tensor,
    is_missed: Tensor,
) -> Tensor:
    flat, shape = dropout(rows.flatten(0, 1), 0.05), (VOTERS, *present.shape, -1)
    said = (dropout(words, 0.25) @ w["meanings"])[:, :, None]
    told = (said[:, :, 0] @ w["told"] + w["shift"])[:, :, None]
    hidden = ((flat @ w["inner"]).view(shape) + told).relu().flatten(1, 2)
    scores = (hidden @ w["outer"] + flat @ w["direct"] + w["bias"]).view(shape)[..., 0]
    scores = scores + ((flat @ w["asked"]).view(shape) * said).sum(3)

    def total(of: Tensor) -> Tensor:
        return scores.masked_fill(~of, -1e4).logsumexp(2)

    nothing = torch.zeros(1)
    missed = total(present).logaddexp(nothing) - total(right).where(right.any(1), nothing)
    taken_away = total(present & ~right).logaddexp(nothing) * is_missed
    size = (w["meanings"].square().sum() + w["asked"].square().sum()) / VOTERS
    return (missed + _WITHOUT_TARGET * taken_away).mean() + _WORDS_PENALTY * size
