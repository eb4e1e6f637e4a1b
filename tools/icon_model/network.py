"""The network, its training and its export."""

import json
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from theia_grounding.icons.glyph import SIDE
from tools.icon_model.samples import CLASSES, SCALE, Samples

BATCH = 128
ROUND = 400
"""In batches."""
SMOOTHING = 0.03
# Output channels and stride of each convolution.
LAYERS = ((24, 1), (48, 2), (64, 1), (128, 2), (128, 1), (192, 2))
HIDDEN = 320


def untrained() -> nn.Sequential:
    torch.manual_seed(0)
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


def train(network: nn.Sequential, draw: Callable[[int], Samples], rounds: int, rate: float) -> None:
    """Each round has samples of its own, since one costs less to draw than to learn from."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network.train().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=rounds * ROUND, pct_start=0.1
    )
    for number in range(rounds):
        samples, total = draw(ROUND * BATCH), 0.0
        glyphs, allowed = torch.from_numpy(samples.glyphs), torch.from_numpy(samples.allowed)
        for rows in torch.randperm(len(glyphs)).tensor_split(ROUND):
            batch = (glyphs[rows] / SCALE).contiguous(memory_format=torch.channels_last)
            loss = _loss(network(batch), allowed[rows])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"round {number + 1}: loss {total / ROUND:.3f}", flush=True)
    network.eval()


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
    _halve(model.graph)
    onnx.helper.set_model_props(model, {"classes": json.dumps(CLASSES)})
    onnx.save(model, path)


def _halve(graph: onnx.GraphProto) -> None:
    """Stores the weights in 16 bits. They are widened once, when the file is loaded."""
    for stored in graph.initializer:
        name, weights = stored.name, onnx.numpy_helper.to_array(stored)
        stored.CopyFrom(onnx.numpy_helper.from_array(weights.astype("float16"), f"{name}.half"))
        widen = onnx.helper.make_node("Cast", [stored.name], [name], to=onnx.TensorProto.FLOAT)
        graph.node.insert(0, widen)
