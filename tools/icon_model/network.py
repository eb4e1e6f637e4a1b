"""The network, its training and its export."""

import json
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from theia_grounding.icons.glyph import SIDE
from tools.icon_model.samples import CLASSES, SCALE, Samples

BATCH = 128
PEAK_RATE = 4e-3
SMOOTHING = 0.03
# Output channels and stride of each convolution.
LAYERS = ((16, 1), (32, 2), (40, 1), (72, 2), (72, 1), (128, 2))
HIDDEN = 256


def _network() -> nn.Sequential:
    steps: list[nn.Module] = []
    channels, side = 3, SIDE
    for width, stride in LAYERS:
        steps += [
            nn.Conv2d(channels, width, 3, stride, 1, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(inplace=True),
        ]
        channels, side = width, side // stride
    return nn.Sequential(
        *steps,
        nn.Flatten(),
        nn.Linear(channels * side * side, HIDDEN, bias=False),
        nn.BatchNorm1d(HIDDEN),
        nn.ReLU(inplace=True),
        nn.Dropout(0.2),
        nn.Linear(HIDDEN, len(CLASSES)),
    )


def _loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """Any allowed class is a right answer."""
    scores = logits.log_softmax(dim=1)
    right = scores.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    return -((1 - SMOOTHING) * right + SMOOTHING * scores.mean(dim=1)).mean()


def train(samples: Samples, epochs: int) -> nn.Sequential:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    glyphs, allowed = torch.from_numpy(samples.glyphs), torch.from_numpy(samples.allowed)
    network = _network()
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    batches = len(glyphs) // BATCH
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, total_steps=epochs * batches, pct_start=0.1
    )
    for epoch in range(epochs):
        total = 0.0
        for rows in torch.randperm(len(glyphs))[: batches * BATCH].view(batches, BATCH):
            batch = (glyphs[rows] / SCALE).contiguous(memory_format=torch.channels_last)
            loss = _loss(network(batch), allowed[rows])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / batches:.3f}", flush=True)
    return network.eval()


def export(network: nn.Sequential, path: Path) -> None:
    """Writes an ONNX file that gives probabilities and carries its own class names."""
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(dim=1)).eval(),
        (torch.zeros(1, 3, SIDE, SIDE),),
        path,
        input_names=["glyphs"],
        output_names=["chances"],
        dynamic_axes={"glyphs": {0: "count"}, "chances": {0: "count"}},
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"classes": json.dumps(CLASSES)})
    onnx.save(model, path)
