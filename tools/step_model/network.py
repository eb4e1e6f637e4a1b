"""The network, its training and its export."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from theia_grounding.language.tagger import ACTIONS, LAYERS, TAGS, signs_of
from theia_grounding.meaning.vectors import FILE, known_words, unit, word_vectors, words_in
from tools.step_model.steps import Step, parsed, varied

USES = FILE.with_name("uses.txt")
BATCH = 32
PEAK_RATE = 6e-3
WIDTH = 64
_MOST_SIGNS = 10
_FORGOTTEN = {"name": 0.25}
"""How often a word is hidden, as an unknown one would be. Others: a third as often."""


class Network(nn.Module):
    def __init__(self, written: Sequence[str]) -> None:
        super().__init__()
        counts = Counter(s for line in written for t in parsed(line).tokens for s in signs_of(t))
        own = [sign for sign, count in counts.items() if count > 2 and sign]
        # A rare word has no vector of its own, only what is made of its meaning.
        rare = {*counts, *words_in(USES.read_text("utf-8"))}.intersection(known_words()) - {*own}
        self.names = ["", *own, *sorted(rare)]
        self.rows = {sign: row for row, sign in enumerate(self.names)}
        self.own = nn.Parameter(0.1 * torch.randn(len(self.names), WIDTH))
        self.has_own = torch.tensor([[0 < row <= len(own)] for row in self.rows.values()])
        meanings = [unit(word_vectors(s * (" " not in s)).sum(axis=0)) for s in self.names]
        self.meanings = torch.from_numpy(np.stack(meanings))
        self.from_meaning = nn.Linear(self.meanings.shape[1], WIDTH, bias=False)
        self.memory = nn.GRU(
            WIDTH, WIDTH, LAYERS, batch_first=True, bidirectional=True, dropout=0.2
        )
        self.drop = nn.Dropout(0.2)
        self.tags = nn.Linear(2 * WIDTH, len(TAGS))
        self.actions = nn.Linear(2 * WIDTH, len(ACTIONS))

    def vectors(self, rows: Tensor) -> Tensor:
        return self.own[rows] * self.has_own[rows] + self.from_meaning(self.meanings[rows])

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        used, places = rows.unique(return_inverse=True)
        x = nn.functional.embedding_bag(places.flatten(0, 1), self.vectors(used), mode="sum")
        x = self.drop(self.memory(self.drop(x.view(*rows.shape[:2], -1)))[0])
        return self.tags(x), self.actions(x.amax(dim=1))


def _rows(step: Step, network: Network, rng: random.Random) -> list[list[int]]:
    rows = []
    for token, tag in zip(step.tokens, step.tags, strict=True):
        signs = signs_of(token)[rng.random() < _FORGOTTEN.get(tag, 0.08) :]
        rows.append([*(network.rows.get(sign, 0) for sign in signs), *[0] * _MOST_SIGNS])
    return [row[:_MOST_SIGNS] for row in rows]


def _batches(steps: Iterable[Step]) -> Iterator[list[Step]]:
    """Each is of one length, so that nothing is padded."""
    waiting = defaultdict(list)
    for step in steps:
        waiting[length := len(step.tokens)].append(step)
        if len(waiting[length]) == BATCH:
            yield waiting.pop(length)


def train(network: Network, written: Sequence[str], steps: int) -> None:
    rng = random.Random(0)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps, pct_start=0.1)
    for batch in islice(_batches(varied(written, rng)), steps):
        tags, actions = network(torch.tensor([_rows(step, network, rng) for step in batch]))
        right = torch.tensor([TAGS.index(tag) for step in batch for tag in step.tags])
        done = torch.tensor([ACTIONS.index(step.action) for step in batch])
        loss = nn.functional.cross_entropy(tags.flatten(0, 1), right, reduction="sum") / BATCH
        optimiser.zero_grad()
        (loss + nn.functional.cross_entropy(actions, done)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimiser.step()
        schedule.step()


def export(network: Network, path: Path) -> None:
    weights = {name: each for name, each in network.state_dict().items() if "." in name}
    weights["signs.weight"] = network.vectors(torch.arange(1, len(network.names))).detach()
    del weights["from_meaning.weight"]
    signs = np.frombuffer("\n".join(network.names[1:]).encode(), np.uint8)
    np.savez_compressed(path, signs=signs, **{n: w.half().numpy() for n, w in weights.items()})
