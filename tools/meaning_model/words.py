"""Learns a vector for each word, so that a text's meaning is the sum of its words'."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from theia_grounding.meaning import uses
from theia_grounding.meaning.vectors import FILE, Vectors, words_in
from tools.meaning_model import corpus, teacher

_COMMON_WORDS, _WIDTH = 14_000, 128
_STEPS, _BATCH, _RATE = 1200, 256, 0.005
_SHARPNESS, _PAIRS_WEIGHT = 10, 0.5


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
    table = torch.nn.EmbeddingBag.from_pretrained(start, freeze=False, mode="sum", sparse=True)
    rows = {word: row for row, word in enumerate(words)}
    known = {
        text: [rows[word] for word in words_in(text, rows) if word in rows]
        for text in (*texts, *(text for pair in used for text in pair))
    }

    def summed(batch: Sequence[str]) -> torch.Tensor:
        offsets = torch.tensor([0, *(len(known[text]) for text in batch[:-1])]).cumsum(0)
        each = torch.tensor([row for text in batch for row in known[text]])
        return functional.normalize(table(each, offsets))

    pairs = [*tips, *used]
    optimiser = torch.optim.SparseAdam(table.parameters(), _RATE)
    for step in range(_STEPS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / _STEPS)
        drawn = torch.randint(len(texts), (_BATCH,))
        likeness = (summed([texts[n] for n in drawn]) * targets[len(words) + drawn]).sum(1)
        labels, said = zip(*(pairs[n] for n in torch.randperm(len(pairs))[:_BATCH]), strict=True)
        choices = _SHARPNESS * summed(said) @ summed(labels).T
        mistaken = functional.cross_entropy(choices, torch.arange(_BATCH))
        optimiser.zero_grad()
        (_PAIRS_WEIGHT * mistaken - likeness.mean()).backward()
        optimiser.step()
    _save(words, table.weight.detach().numpy())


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


def _save(words: Sequence[str], vectors: Vectors) -> None:
    scales = np.abs(vectors).max(axis=1) / 31  # Six bits lose nothing, and compress better.
    rounded = np.round(vectors / scales[:, None]).astype(np.int8)
    listed = np.frombuffer(" ".join(words).encode(), np.uint8)
    np.savez_compressed(FILE, words=listed, vectors=rounded, scales=scales)
