"""MoonViT and the projector: pixels in, one language-model input for each 28x28 cell out."""

import math
from dataclasses import dataclass

import numpy as np
import PIL.Image
import torch
from torch import Tensor
from torch.nn import functional

from theia_grounding.torch_engine.weights import Weights
from theia_grounding.types import Image

PATCH = 14
CELL = 2 * PATCH
MAX_PATCHES = 25_600
# MPS may hold every score at once, so it attends with this many queries at a time.
_MPS_QUERIES = 512


def resize(image: Image) -> Tensor:
    """RGB bytes as the model saw them in training: stretched to whole cells, not padded."""
    height, width = image.pixels.shape[:2]
    picture = PIL.Image.frombytes("RGB", (width, height), image.pixels.data, "raw", "BGRX")
    patches = (width // PATCH) * (height // PATCH)
    if patches > MAX_PATCHES:
        scale = math.sqrt(MAX_PATCHES / patches)
        width, height = int(width * scale), int(height * scale)
        picture = picture.resize((width, height), PIL.Image.Resampling.BICUBIC)
    size = (width + -width % CELL, height + -height % CELL)
    return torch.from_numpy(np.array(picture.resize(size, PIL.Image.Resampling.BICUBIC)))


def rotations(rows: int, columns: int, frequencies: Tensor) -> Tensor:
    """A unit complex number for each patch and pair of channels; pairs take x and y in turn."""
    ys, xs = (torch.arange(count, device=frequencies.device) for count in (rows, columns))
    y, x = torch.meshgrid(ys, xs, indexing="ij")
    angles = torch.stack([x[..., None] * frequencies, y[..., None] * frequencies], -1)
    return torch.complex(angles.cos(), angles.sin()).view(rows * columns, 1, 1, -1)


@dataclass(frozen=True, slots=True)
class _Norm:
    weight: Tensor
    bias: Tensor

    @classmethod
    def read(cls, weights: Weights, name: str) -> "_Norm":
        return cls(weights.tensor(f"{name}.weight"), weights.tensor(f"{name}.bias"))

    def __call__(self, x: Tensor) -> Tensor:
        return functional.layer_norm(x, self.weight.shape, self.weight, self.bias)


class _Block:
    def __init__(self, weights: Weights, name: str) -> None:
        self._heads: int = weights.file.setting("vit.n_heads")
        self._attention_norm = _Norm.read(weights, f"{name}.norm0")
        self._qkv = weights.linear(f"{name}.wqkv")
        self._out = weights.linear(f"{name}.wo")
        self._mlp_norm = _Norm.read(weights, f"{name}.norm1")
        self._up = weights.linear(f"{name}.fc0")
        self._down = weights.linear(f"{name}.fc1")

    def __call__(self, x: Tensor, turns: Tensor) -> Tensor:
        x = x + self._out(self._attend(self._attention_norm(x), turns))
        return x + self._down(functional.gelu(self._up(self._mlp_norm(x)), approximate="tanh"))

    def _attend(self, x: Tensor, turns: Tensor) -> Tensor:
        qkv = self._qkv(x).view(len(x), 3, self._heads, -1)
        pairs = torch.view_as_complex(torch.unflatten(qkv[:, :2].float(), -1, (-1, 2)))
        qkv[:, :2] = torch.view_as_real(pairs.mul_(turns)).flatten(-2)
        # The fused kernels take only four dimensions: batch, head, token, channel.
        query, key, value = qkv.permute(1, 2, 0, 3).chunk(3)
        parts = query.chunk(math.ceil(len(x) / _MPS_QUERIES) if x.is_mps else 1, 2)
        mixed = [functional.scaled_dot_product_attention(part, key, value) for part in parts]
        return torch.cat([part[0].transpose(0, 1) for part in mixed]).flatten(1)


class Vision:
    def __init__(self, weights: Weights) -> None:
        setting = weights.file.setting
        self._patch = weights.linear("vit.patch_embed")
        self._places = weights.tensor("vit.pos_emb.weight").permute(2, 0, 1)[None]
        self._blocks = [_Block(weights, f"vit.blk.{n}") for n in range(setting("vit.n_layers"))]
        self._final_norm = _Norm.read(weights, "vit.final_norm")
        self._cell_norm = _Norm.read(weights, "proj.0")
        self._project = weights.linear("proj.1"), weights.linear("proj.3")
        width = setting("vit.head_dim")
        exponents = torch.arange(0, width, 4, device=weights.device) / -width
        self._frequencies: Tensor = setting("vit.rope_theta", 10_000.0) ** exponents

    def __call__(self, rgb: Tensor) -> Tensor:
        rows, columns = rgb.shape[0] // PATCH, rgb.shape[1] // PATCH
        x = self._embed(rgb.to(self._places.device), rows, columns)
        turns = rotations(rows, columns, self._frequencies)
        for block in self._blocks:
            x = block(x, turns)
        grid = self._final_norm(x).view(rows // 2, 2, columns // 2, 2, -1)
        cells = grid.transpose(1, 2).reshape(rows * columns // 4, -1)
        first, second = self._project
        return second(functional.gelu(first(self._cell_norm(cells))))

    def _embed(self, rgb: Tensor, rows: int, columns: int) -> Tensor:
        dtype = self._places.dtype
        patches = rgb.view(rows, PATCH, columns, PATCH, 3).permute(0, 2, 4, 1, 3)
        values = (patches.reshape(rows * columns, -1) / 127.5 - 1).to(dtype)
        places = functional.interpolate(self._places.float(), (rows, columns), mode="bicubic")
        return self._patch(values).add_(places[0].flatten(1).T.to(dtype))
