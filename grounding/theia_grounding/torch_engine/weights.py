"""Brings stored tensors onto a device, without a float32 copy of the whole model."""

import math
from concurrent.futures import Executor
from dataclasses import dataclass

import torch
from gguf.constants import GGMLQuantizationType
from gguf.quants import dequantize
from torch import Tensor
from torch.nn import functional

from theia_grounding.torch_engine.model_file import ModelFile, Stored, unusable

_FLOATS = {
    GGMLQuantizationType.F32: torch.float32,
    GGMLQuantizationType.F16: torch.float16,
    GGMLQuantizationType.BF16: torch.bfloat16,
}
# Numbers widened to float32 at a time: few enough to stay in the processor's cache.
_SLICE = 1 << 20


@dataclass(frozen=True, slots=True)
class Linear:
    weight: Tensor
    bias: Tensor | None = None

    def __call__(self, x: Tensor) -> Tensor:
        if self.weight.dtype == x.dtype:
            return functional.linear(x, self.weight, self.bias)
        # Most CPUs multiply 16-bit floats very slowly, so there they are for storage only.
        height = min(len(self.weight), max(1, _SLICE // self.weight.shape[1]))
        # Allocated once, since fresh pages cost as much as the arithmetic.
        wide, y = x.new_empty(height, x.shape[1]), x.new_empty(len(x), len(self.weight))
        for top in range(0, len(self.weight), height):
            part = self.weight[top : top + height]
            y[:, top : top + height].addmm_(x, wide[: len(part)].copy_(part).T, beta=0)
        return y if self.bias is None else y.add_(self.bias)


@dataclass(frozen=True, slots=True)
class Weights:
    file: ModelFile
    device: torch.device
    dtype: torch.dtype
    """What the model computes in."""
    threads: Executor

    def tensor(self, name: str) -> Tensor:
        """On a CPU, a float32 tensor is the file's own pages and costs no copy."""
        return self._read([name], self.dtype).view(self.file.tensor(name).shape)

    def linear(self, *names: str) -> Linear:
        """Several layers that take the same input become one, with their outputs side by side."""
        matrices = [f"{name}.weight" for name in names]
        storage = self.dtype
        if self.device.type == "cpu":
            storage = _FLOATS.get(self.file.tensor(matrices[0]).kind, torch.float16)
        weight = self._read(matrices, storage)
        if f"{names[0]}.bias" not in self.file.tensors:
            return Linear(weight)
        return Linear(weight, torch.cat([self.tensor(f"{name}.bias") for name in names]))

    def _read(self, names: list[str], dtype: torch.dtype) -> Tensor:
        """The tensors one above the other, as a matrix."""
        parts = [self.file.tensor(name) for name in names]
        if len(parts) == 1 and _FLOATS.get(parts[0].kind) == dtype:
            return torch.from_numpy(parts[0].rows).view(dtype).to(self.device)
        heights = [part.shape[0] for part in parts]
        matrix = torch.empty(sum(heights), math.prod(parts[0].shape[1:]), dtype=dtype)
        for part, into in zip(parts, matrix.split_with_sizes(heights), strict=True):
            self._unpack(part, into)
        return matrix.to(self.device)

    def _unpack(self, stored: Stored, into: Tensor) -> None:
        if stored.kind in _FLOATS:
            into.copy_(torch.from_numpy(stored.rows).view(_FLOATS[stored.kind]))
            return
        height = max(1, _SLICE // into.shape[1])

        def unpack_slice(top: int) -> None:
            # As one long row, since gguf would work through a matrix sixteen rows at a time.
            values = dequantize(stored.rows[top : top + height].reshape(1, -1), stored.kind)
            into[top : top + height].view(1, -1).copy_(torch.from_numpy(values))

        try:
            list(self.threads.map(unpack_slice, range(0, len(into), height)))
        except NotImplementedError as error:
            raise unusable(self.file.path, f"gguf cannot unpack {stored.kind.name}") from error
