"""Learns a vector for each word, and how its neighbours change it."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from theia_grounding.meaning import uses
from theia_grounding.meaning.vectors import EFFECT, FILE, Vectors, words_in
from tools.meaning_model import corpus, teacher

_COMMON_WORDS, _WIDTH, _HIDDEN = 14_000, 128, 384
_STEPS, _BATCH, _RATE = 2000, 384, 0.004
_SHARPNESS, _PAIRS_WEIGHT = 14, 0.5


class _Blender(torch.nn.Module):
    """As `vectors.blend`, for the words of many texts at once."""

    def __init__(self) -> None:
        super().__init__()
        self.context = torch.nn.Parameter(0.1 * torch.randn(3 * _WIDTH, _HIDDEN))
        self.shift = torch.nn.Parameter(torch.zeros(_HIDDEN))
        self.effects = torch.nn.Parameter(torch.zeros(_HIDDEN, 1 + _WIDTH))

    def forward(self, words: torch.Tensor, owners: torch.Tensor, count: int) -> torch.Tensor:
        own = functional.normalize(words)
        before, after = (own.roll(n, 0) * (owners.roll(n) == owners)[:, None] for n in (1, -1))
        hidden = (torch.cat((before, own, after), dim=1) @ self.context + self.shift).relu()
        effects = functional.dropout(hidden, 0.15) @ self.effects * EFFECT
        changed = words * (1 + effects[:, :1]) + effects[:, 1:]
        return functional.normalize(torch.zeros(count, _WIDTH).index_add(0, owners, changed))


def train(work: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    tips = sorted(corpus.tooltips(work))
    texts = sorted(corpus.messages(work) | {text for pair in tips for text in pair})
    counts = Counter(word for text in texts for word in text.split())
    used = [
        (name, use) for names, all_ in uses.table() for name in names for use in (*all_, *names)
    ]
    used += corpus.synonyms() + corpus.purposes()
    own = {word for pair in used for word in words_in(" ".join(pair))}
    words = sorted(
        {*teacher.common_words(_COMMON_WORDS), *own, *(w for w in counts if counts[w] > 1)}
    )
    taught = _taught([*words, *texts], work)
    taught -= taught[len(words) :].mean(axis=0)
    axes = np.linalg.svd(taught[::4], full_matrices=False)[2][:_WIDTH]
    targets = functional.normalize(torch.from_numpy(taught @ axes.T))
    # Frequent words start short, as they tell little.
    lengths = torch.tensor([1 / (1 + 300 * counts[w] / counts.total()) for w in words])
    start = targets[: len(words)] * lengths[:, None]
    table = torch.nn.Embedding.from_pretrained(start, freeze=False, sparse=True)
    rows = {word: row for row, word in enumerate(words)}
    known = {
        text: [rows[word] for word in words_in(text, rows) if word in rows]
        for text in (*texts, *(text for pair in used for text in pair))
    }

    blender = _Blender()

    def blended(batch: Sequence[str]) -> torch.Tensor:
        each = torch.tensor([row for text in batch for row in known[text]])
        owners = torch.tensor([n for n, text in enumerate(batch) for _ in known[text]])
        return blender(table(each), owners, len(batch))

    pairs = [*tips, *used]
    optimisers = (
        torch.optim.SparseAdam(table.parameters()),
        torch.optim.AdamW(blender.parameters(), weight_decay=0.05, fused=True),
    )
    for step in range(_STEPS):
        drawn = torch.randint(len(texts), (_BATCH // 3,))
        likeness = (blended([texts[n] for n in drawn]) * targets[len(words) + drawn]).sum(1)
        labels, said = zip(*(pairs[n] for n in torch.randperm(len(pairs))[:_BATCH]), strict=True)
        choices = _SHARPNESS * blended(said) @ blended(labels).T
        mistaken = functional.cross_entropy(choices, torch.arange(_BATCH))
        (_PAIRS_WEIGHT * mistaken - likeness.mean()).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
            optimiser.step()
            optimiser.zero_grad()
    _save(words, table.weight.detach().numpy(), blender)


def _taught(texts: Sequence[str], work: Path) -> Vectors:
    """The teacher is the slow part, so its answers are kept."""
    kept, answers = work / "taught.npz", {}
    if kept.exists():
        with np.load(kept) as stored:
            answers = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
    if new := sorted(set(texts) - answers.keys()):
        answers |= zip(new, teacher.embedded(new), strict=True)
        np.savez(kept, texts=list(answers), vectors=list(answers.values()))
    return np.array([answers[text] for text in texts])


def _save(words: Sequence[str], vectors: Vectors, blender: _Blender) -> None:
    scales = np.abs(vectors).max(axis=1) / 31  # Six bits lose nothing, and compress better.
    rounded = np.round(vectors / scales[:, None]).astype(np.int8)
    listed = np.frombuffer(" ".join(words).encode(), np.uint8)
    halved = {name: each.half().numpy() for name, each in blender.state_dict().items()}
    np.savez_compressed(FILE, words=listed, vectors=rounded, scales=scales, **halved)
