"""The network, its training and its export."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from theia_grounding.roles.view import COLUMNS, ROWS
from tools.role_model.samples import UNKNOWN, Sample

BATCH = 96
PEAK_RATE = 5e-3
SMOOTHING = 0.02
# Output channels, kernel and stride of each convolution.
LAYERS = ((16, 4, 2), (32, 3, 2), (48, 3, 2), (48, 3, 1), (64, 3, 2))
HIDDEN = 96


class Network(nn.Module):
    """Views and the sizes of their boxes in; scores for each role, checked and disabled out."""

    def __init__(self, roles: Sequence[str]) -> None:
        super().__init__()
        self.roles = roles
        steps: list[nn.Module] = []
        channels, places = 3, ROWS * COLUMNS
        for width, kernel, stride in LAYERS:
            steps += [
                nn.Conv2d(channels, width, kernel, stride, 1, bias=False),
                nn.BatchNorm2d(width),
                nn.ReLU(inplace=True),
            ]
            channels, places = width, places // stride**2
        self.looks = nn.Sequential(*steps, nn.Flatten(), nn.Linear(channels * places, HIDDEN))
        self.sizes = nn.Sequential(nn.Linear(2, 32), nn.ReLU(), nn.Linear(32, HIDDEN))
        self.scores = nn.Sequential(
            nn.BatchNorm1d(HIDDEN), nn.ReLU(), nn.Dropout(0.1), nn.Linear(HIDDEN, len(roles) + 2)
        )

    def forward(self, views: Tensor, sizes: Tensor) -> Tensor:
        grey = views[:, None].float()
        # A border may differ from its ground by three shades, so steps are shown amplified too.
        padded = nn.functional.pad(grey, (1, 0, 1, 0), mode="replicate")
        steps = (grey - padded[:, :, 1:, :-1], grey - padded[:, :, :-1, 1:])
        planes = torch.cat((grey / 128 - 1, *(step / (step.abs() + 12) for step in steps)), dim=1)
        return self.scores(self.looks(planes) + self.sizes((sizes / 24).log()))


class _Chances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, views: Tensor, sizes: Tensor) -> Tensor:
        scores = self.network(views, sizes)
        return torch.cat((scores[:, :-2].softmax(dim=1), scores[:, -2:].sigmoid()), dim=1)


def _varied(views: Tensor, sizes: Tensor) -> tuple[Tensor, Tensor]:
    """In another theme, a little off centre, and at another scale."""
    count = len(views)
    gain = torch.empty(count, 1, 1).uniform_(0.65, 1.15)
    gain[torch.rand(count) < 0.12] *= -1
    shaded = (
        (views.float() - 128) * gain
        + 128
        + (1 - gain.abs()) * 127 * (2 * torch.rand(count, 1, 1) - 1)
    )
    x, y = torch.randint(3, (2,)).tolist() if torch.rand(()) < 0.6 else (1, 1)
    padded = nn.functional.pad(shaded.clamp(0, 255), (1, 1, 1, 1), mode="replicate")
    scale = (0.15 * torch.randn(count, 1) + 0.05 * torch.randn(count, 2)).exp()
    return padded[:, y : y + ROWS, x : x + COLUMNS], sizes * scale


def _loss(scores: Tensor, allowed: Tensor, states: Tensor) -> Tensor:
    """Any allowed role is a right answer."""
    roles = scores[:, :-2].log_softmax(dim=1)
    right = roles.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)
    state_loss = nn.functional.binary_cross_entropy_with_logits(
        scores[:, -2:], states.clamp(min=0), (states != UNKNOWN).float()
    )
    return state_loss - ((1 - SMOOTHING) * right + SMOOTHING * roles.mean(dim=1)).mean()


def train(network: Network, samples: Sequence[Sample], steps: int) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    views = torch.from_numpy(np.stack([each.view for each in samples]))
    sizes = torch.tensor([(each.box.width, each.box.height) for each in samples]).float()
    allowed = torch.tensor([[r in each.truth.roles for r in network.roles] for each in samples])
    states = torch.tensor([(each.truth.checked, each.truth.disabled) for each in samples]).float()
    network.train().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, steps, pct_start=0.1)
    rounds = range(steps * BATCH // len(samples) + 1)
    order = torch.cat([torch.randperm(len(samples)) for _ in rounds])[: steps * BATCH]
    recent = 0.0
    for step, rows in enumerate(order.view(steps, BATCH), 1):
        loss = _loss(network(*_varied(views[rows], sizes[rows])), allowed[rows], states[rows])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        recent += loss.item()
        if step % 250 == 0:
            print(f"step {step}: loss {recent / 250:.3f}", flush=True)
            recent = 0.0
    network.eval()


def export(network: Network, path: Path) -> None:
    """Writes an ONNX file that gives probabilities and carries its own roles."""
    torch.onnx.export(
        _Chances(network).eval(),
        (torch.zeros(1, ROWS, COLUMNS, dtype=torch.uint8), torch.ones(1, 2)),
        path,
        input_names=["views", "sizes"],
        output_names=["chances"],
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"roles": json.dumps(network.roles)})
    onnx.save(model, path)
