"""Fits the ranking's networks. theia_grounding.meaning.ranking runs them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import dropout
from torch.nn.utils.rnn import pad_sequence

from theia_grounding.meaning.vectors import Vectors

VOTERS, HIDDEN = 3, 64
_EPOCHS, _BATCH, _RATE, _DECAY = 12, 64, 0.006, 0.03
_WITHOUT_TARGET = 0.1
"""The weight of a refused case with its target taken away, which makes a hard absent one."""


@dataclass(frozen=True)
class Example:
    rows: Vectors
    right: NDArray[np.bool_]
    was_refused: bool


def fitted(examples: Sequence[Example]) -> dict[str, Vectors]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    every = np.concatenate([each.rows for each in examples], dtype=np.float32)
    mean, spread = every.mean(axis=0), every.std(axis=0) + 0.05
    ordered = sorted(examples, key=lambda each: len(each.rows))
    batches = [
        _batch(ordered[n : n + _BATCH], mean, spread) for n in range(0, len(ordered), _BATCH)
    ]
    shapes = {
        "inner": (len(mean), HIDDEN), "shift": (1, HIDDEN), "outer": (HIDDEN, 1),
        "direct": (len(mean), 1), "bias": (1, 1),
    }  # fmt: skip
    w = {name: 0.05 * torch.randn(VOTERS, *shape) for name, shape in shapes.items()}
    w["bias"] -= 4
    optimiser = torch.optim.AdamW([each.requires_grad_() for each in w.values()], 0, fused=True)
    optimiser.param_groups[0]["weight_decay"] = _DECAY
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, _EPOCHS * len(batches))
    for _ in range(_EPOCHS):
        for number in torch.randperm(len(batches)):
            optimiser.zero_grad()
            _loss(w, *batches[number]).backward()
            optimiser.step()
            schedule.step()
    scales = {"mean": mean, "spread": spread, "least": every.min(0), "most": every.max(0)}
    return {name: each.detach().numpy() for name, each in w.items()} | scales


def _batch(examples: Sequence[Example], mean: Vectors, spread: Vectors) -> tuple[Tensor, ...]:
    def padded(parts: list[NDArray[np.generic]]) -> Tensor:
        return pad_sequence(list(map(torch.from_numpy, parts)), batch_first=True)

    return (
        padded([(each.rows - mean) / spread for each in examples]),
        padded([np.ones_like(each.right) for each in examples]),
        padded([each.right for each in examples]),
        torch.tensor([each.was_refused and bool(each.right.any()) for each in examples]),
    )


def _loss(
    w: dict[str, Tensor], rows: Tensor, present: Tensor, right: Tensor, is_missed: Tensor
) -> Tensor:
    flat = dropout(rows.flatten(0, 1), 0.03)
    hidden = (flat @ w["inner"] + w["shift"]).relu()
    scores = (hidden @ w["outer"] + flat @ w["direct"] + w["bias"]).view(VOTERS, *present.shape)

    def total(of: Tensor) -> Tensor:
        return scores.masked_fill(~of, -1e4).logsumexp(2)

    nothing = torch.zeros(1)
    missed = total(present).logaddexp(nothing) - total(right).where(right.any(1), nothing)
    taken_away = total(present & ~right).logaddexp(nothing) * is_missed
    return (missed + _WITHOUT_TARGET * taken_away).mean()
