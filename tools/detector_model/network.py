"""The detector, its training and its export."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from theia_grounding.roles.detector import KINDS, TILE
from tools.detector_model.crops import Batch
from tools.muon import Muon

PEAK_RATE = 4e-3
SIDE_UNIT = 16


def _layer(given: int, made: int, stride: int = 1, kernel: tuple[int, int] = (3, 3)) -> nn.Module:
    padding = (kernel[0] - stride + 1) // 2, (kernel[1] - stride + 1) // 2
    convolution = nn.Conv2d(given, made, kernel, stride, padding, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(made), nn.ReLU(inplace=True))


class _Residual(nn.Sequential):
    def forward(self, given: Tensor) -> Tensor:
        return given + super().forward(given)


class Network(nn.Module):
    """Planes in. For each cell, scores and the way to each side: of a field, and of an icon."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(4, 24, 4, (4, 4)), _layer(24, 48, 2))
        self.middle = nn.Sequential(
            _layer(48, 64, 2), _Residual(_layer(64, 64)), _Residual(_layer(64, 64))
        )
        # Wide, since a long field is told by its ends.
        self.coarse = nn.Sequential(
            _layer(64, 96, 2),
            _Residual(_layer(96, 96, kernel=(1, 9))),
            _Residual(_layer(96, 96)),
            _Residual(_layer(96, 96, kernel=(1, 9))),
            _layer(96, 64, kernel=(1, 1)),
        )
        self.blend = _layer(64, 48)
        self.scores = nn.Sequential(_layer(48, 32), nn.Conv2d(32, len(KINDS) + 10, 1))
        self.scores[-1].bias.data[[0, len(KINDS) + 5]] = torch.tensor((4.0, -4.0))  # Mostly none.

    def forward(self, planes: Tensor) -> list[Tensor]:
        fine = self.fine(planes.float())
        middle = self.middle(fine)
        middle = self.blend(middle + functional.interpolate(self.coarse(middle), scale_factor=2))
        scores = self.scores(fine + functional.interpolate(middle, scale_factor=2))
        return scores.split((len(KINDS) + 1, 4, 1, 4), dim=1)


class _Chances(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, planes: Tensor) -> tuple[Tensor, ...]:
        fields, field_sides, icons, icon_sides = self.network(planes)
        chances = fields.softmax(dim=1)[:, 1:]
        return chances, field_sides * SIDE_UNIT, icons.sigmoid(), icon_sides * SIDE_UNIT


def _loss(network: Network, batch: Batch) -> Tensor:
    planes, fields, icons = map(torch.from_numpy, batch)
    scores = network(planes.contiguous(memory_format=torch.channels_last))
    errors = (
        functional.cross_entropy(scores[0], fields[:, 0].long(), reduction="none"),
        functional.binary_cross_entropy_with_logits(scores[2][:, 0], icons[:, 0], reduction="none"),
    )
    total = torch.zeros(())
    for error, sides, truth in zip(errors, scores[1::2], (fields, icons), strict=True):
        off = functional.smooth_l1_loss(sides, truth[:, 3:] / SIDE_UNIT, reduction="none", beta=0.1)
        total = total + (error * truth[:, 1]).sum() + (off.mean(dim=1) * truth[:, 2]).sum()
    return total / len(planes)


def trained(draw: Callable[[], Batch], steps: int) -> Network:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    network = Network().to(memory_format=torch.channels_last)
    optimiser = Muon(network)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, PEAK_RATE, steps, pct_start=0.04, anneal_strategy="linear"
    )
    recent = 0.0
    for step in range(1, steps + 1):
        loss = _loss(network, draw())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        recent += loss.item()
        if step % 500 == 0:
            print(f"step {step}: loss {recent / 500:.1f}", flush=True)
            recent = 0.0
    return network


def export(network: Network, path: Path) -> None:
    torch.onnx.export(
        _Chances(network).eval(),
        (torch.zeros(1, 4, 2 * TILE, 2 * TILE, dtype=torch.uint8),),
        path,
        input_names=["planes"],
        dynamic_axes={"planes": {2: "height", 3: "width"}},
        opset_version=17,
        dynamo=False,
    )
