"""The network, its training and its export."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from theia_grounding.reading.skimmer import FOREIGN, HEIGHT, STEP
from tools.skim_model.drawing import DrawnLine, as_seen
from tools.skim_model.phrases import ALPHABET

CHARACTERS = ALPHABET + FOREIGN
"""Class 0 is CTC's blank, and these follow it."""
BATCH = 48
PEAK_RATE = 4e-3
WIDE = 128
_SORTED_TOGETHER = 100 * BATCH


def _layer(
    inputs: int, outputs: int, size: tuple[int, int], stride: tuple[int, int], rows: int
) -> nn.Module:
    """`rows` is the padding above and below."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (rows, size[1] // 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Network(nn.Module):
    """Strips of bytes in, and scores by strip, place and class out."""

    def __init__(self) -> None:
        super().__init__()
        self.columns = nn.Sequential(
            _layer(1, 32, (4, 5), (2, 2), 1),
            _layer(32, 48, (3, 3), (2, 1), 1),
            _layer(48, 80, (3, 3), (2, 2), 1),
            _layer(80, WIDE, (2, 3), (1, 1), 0),
        )
        self.context = nn.ModuleList(_layer(WIDE, WIDE, (1, 3), (1, 1), 0) for _ in range(3))
        # Two places for each column, so that "ll" has room for a blank between its letters.
        self.scores = nn.Linear(WIDE, 2 * (len(CHARACTERS) + 1))

    def forward(self, strips: Tensor) -> Tensor:
        features = self.columns(strips[:, None].float() / 255)
        for layer in self.context:
            features = features + layer(features)
        scores: Tensor = self.scores(features[:, :, 0].transpose(1, 2))
        return scores.reshape(scores.shape[0], -1, len(CHARACTERS) + 1)


def _batches(lines: Sequence[DrawnLine], rng: random.Random) -> Iterator[tuple[Tensor, list[str]]]:
    """Lines of like width go together, so that little is padding."""
    shuffled = rng.sample(lines, len(lines))
    for start in range(0, len(shuffled), _SORTED_TOGETHER):
        seen = [(as_seen(ln, rng), ln.text) for ln in shuffled[start : start + _SORTED_TOGETHER]]
        seen.sort(key=lambda pair: pair[0].shape[1])
        firsts = range(0, len(seen) - BATCH + 1, BATCH)
        for first in rng.sample(firsts, len(firsts)):
            batch = seen[first : first + BATCH]
            strips = np.zeros((BATCH, HEIGHT, batch[-1][0].shape[1]), np.uint8)
            for row, (strip, _) in zip(strips, batch, strict=True):
                row[:, : strip.shape[1]] = strip
            yield torch.from_numpy(strips), [text for _, text in batch]


def _loss(scores: Tensor, texts: Sequence[str]) -> Tensor:
    return nn.functional.ctc_loss(
        scores.log_softmax(dim=2).transpose(0, 1),
        torch.tensor([CHARACTERS.index(character) + 1 for text in texts for character in text]),
        torch.full((len(texts),), scores.shape[1]),
        torch.tensor([len(text) for text in texts]),
        zero_infinity=True,
    )


def train(lines: Sequence[DrawnLine], epochs: int, rng: random.Random) -> Network:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = Network()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, total_steps=epochs * len(lines) // BATCH, pct_start=0.08
    )
    recent = 0.0
    batches = (batch for _ in range(epochs) for batch in _batches(lines, rng))
    for step, (strips, texts) in enumerate(batches, 1):
        loss = _loss(network(strips), texts)
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        recent += loss.item()
        if step % 500 == 0:
            print(f"step {step}: loss {recent / 500:.3f}", flush=True)
            recent = 0.0
    return network.eval()


def export(network: Network, path: Path) -> None:
    """Writes an ONNX file that gives probabilities and carries its own alphabet."""
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(dim=2)).eval(),
        (torch.zeros(1, HEIGHT, 32 * STEP, dtype=torch.uint8),),
        path,
        input_names=["strips"],
        output_names=["chances"],
        dynamic_axes={"strips": {2: "width"}, "chances": {1: "places"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"characters": CHARACTERS})
    onnx.save(model, path)
