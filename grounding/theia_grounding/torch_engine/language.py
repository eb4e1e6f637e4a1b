"""Qwen2 over one flat cache of keys and values, which all questions about an image share."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from theia_grounding.torch_engine.weights import Weights

Rotate = Callable[[Tensor], Tensor]


class _Layer:
    def __init__(self, weights: Weights, name: str) -> None:
        setting = weights.file.setting
        self._heads: int = setting("lm.n_heads")
        self._epsilon: float = setting("lm.rms_norm_eps", 1e-6)
        self._attention_norm = weights.tensor(f"{name}.attn_norm.weight")
        self._qkv = weights.linear(f"{name}.attn_q", f"{name}.attn_k", f"{name}.attn_v")
        self._out = weights.linear(f"{name}.attn_o")
        self._mlp_norm = weights.tensor(f"{name}.ffn_norm.weight")
        self._gate_up = weights.linear(f"{name}.ffn_gate", f"{name}.ffn_up")
        self._down = weights.linear(f"{name}.ffn_down")

    def remember(self, x: Tensor, rotate: Rotate, cache: Tensor, slots: Tensor) -> Tensor:
        """Write the tokens' keys and values into their slots, and return their queries."""
        _, groups, _, width = cache.shape
        normed = functional.rms_norm(x, x.shape[1:], self._attention_norm, self._epsilon)
        qkv = self._qkv(normed).view(len(x), -1, width)
        qkv[:, :-groups] = rotate(qkv[:, :-groups])
        query, key_value = qkv[:, : self._heads], qkv[:, self._heads :]
        cache[:, :, slots] = key_value.view(len(x), 2, groups, width).permute(1, 2, 0, 3)
        return query.view(len(x), groups, -1, width).permute(1, 2, 0, 3)

    def finish(self, x: Tensor, query: Tensor, cache: Tensor, mask: Tensor | None) -> Tensor:
        # The heads of a group read one copy of its keys. `enable_gqa` would do the same, but
        # CUDA's memory-efficient kernel, the one that takes a mask, does not accept it.
        key, value = cache[:, :, None].expand(-1, -1, query.shape[1], -1, -1)
        mixed = functional.scaled_dot_product_attention(
            query, key, value, mask, is_causal=mask is None
        )
        x = x + self._out(mixed.permute(2, 0, 1, 3).flatten(1))
        normed = functional.rms_norm(x, x.shape[1:], self._mlp_norm, self._epsilon)
        gate, up = self._gate_up(normed).chunk(2, -1)
        return x + self._down(functional.silu(gate).mul_(up))


class Language:
    """A cache's dimensions are layer, key or value, group of heads, slot and channel."""

    def __init__(self, weights: Weights) -> None:
        setting = weights.file.setting
        self.device = weights.device
        self.dtype = weights.dtype
        self._embedding = weights.tensor("lm.tok_embd.weight")
        self._layers = [_Layer(weights, f"lm.blk.{n}") for n in range(setting("lm.n_layers"))]
        self._final_norm = weights.tensor("lm.output_norm.weight")
        self._epsilon: float = setting("lm.rms_norm_eps", 1e-6)
        untied = "lm.output.weight" in weights.file.tensors
        self._head = weights.linear("lm.output" if untied else "lm.tok_embd")
        self._groups: int = setting("lm.n_kv_heads")
        self._width: int = setting("lm.head_dim")
        exponents = torch.arange(0, self._width, 2, device=self.device) / -self._width
        self._frequencies: Tensor = setting("lm.rope_theta", 1e6) ** exponents

    def new_cache(self, slots: int) -> Tensor:
        # Zeros, because masking a slot does not hide a NaN in it.
        return self._final_norm.new_zeros(len(self._layers), 2, self._groups, slots, self._width)

    def embed(self, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens, self._embedding)

    def prefill(self, x: Tensor) -> Tensor:
        """The cache of a sequence from which no token is predicted."""
        cache = self.new_cache(len(x))
        slots = torch.arange(len(x), device=self.device)
        rotate = self._rotation(slots)
        for layer, held in zip(self._layers, cache, strict=True):
            query = layer.remember(x, rotate, held, slots)
            if layer is not self._layers[-1]:
                x = layer.finish(x, query, held, None)
        return cache

    def extend(
        self, tokens: Tensor, positions: Tensor, slots: Tensor, visible: Tensor, cache: Tensor
    ) -> Tensor:
        """Run tokens that each see their own choice of slots, and return their hidden states."""
        x = self.embed(tokens)
        rotate = self._rotation(positions)
        mask = torch.zeros_like(visible, dtype=self.dtype).masked_fill_(~visible, -torch.inf)
        for layer, held in zip(self._layers, cache, strict=True):
            x = layer.finish(x, layer.remember(x, rotate, held, slots), held, mask)
        return x

    def logits(self, x: Tensor) -> Tensor:
        return self._head(functional.rms_norm(x, x.shape[1:], self._final_norm, self._epsilon))

    def _rotation(self, positions: Tensor) -> Rotate:
        """Channel n turns with channel n + width / 2."""
        angles = positions[:, None, None] * self._frequencies
        cos = angles.cos().repeat(1, 1, 2).to(self.dtype)
        sin = torch.cat([-angles.sin(), angles.sin()], -1).to(self.dtype)
        return lambda x: torch.addcmul(x * cos, x.roll(self._width // 2, -1), sin)
