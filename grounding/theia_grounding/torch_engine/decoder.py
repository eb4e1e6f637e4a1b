"""Decodes many questions together. A step is one copy to the device and one small copy back."""

from functools import partial
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional

from theia_grounding.torch_engine.language import Language
from theia_grounding.torch_engine.packing import Packer, Shape
from theia_grounding.torch_engine.replay import Replays
from theia_grounding.torch_engine.stream import (
    BLOCK,
    COORDINATES,
    RANKED,
    WATCHED,
    Prediction,
    Stream,
)
from theia_grounding.types import GroundingError

# Coordinates within this many thousandths of the best count as the same place.
_NEAR = 10
_CACHE_STRIDE = 2048


class Decoder:
    def __init__(self, language: Language, replays: Replays) -> None:
        self._language = language
        self._replays = replays
        self._cache = language.new_cache(0)
        self._watched = torch.tensor(WATCHED, device=language.device)
        self._thousandths = torch.arange(len(COORDINATES), device=language.device)

    def release(self) -> None:
        self._replays.forget()
        self._cache = self._language.new_cache(0)

    def run(self, prefix: Tensor, prompts: list[list[int]], streams: list[Stream]) -> None:
        length = prefix.shape[3]
        self._reserve(length)
        self._cache[:, :, :, :length] = prefix
        packer = Packer(length, prompts, streams)
        while active := [stream for stream in streams if stream.active]:
            shape, packed = packer.next_step()
            self._reserve(shape.slots)
            summary = self._replays.run(shape, partial(self._step, shape), packed).cpu()
            if summary.isnan().any():
                raise GroundingError(
                    "engine_failed",
                    f"The model's numbers are not finite in {self._language.dtype}.",
                    "Download the model again with `theia model pull`, or choose another device.",
                )
            predictions = map(_prediction, summary.tolist())
            for stream in active:
                stream.accept(list(islice(predictions, BLOCK if stream.parallel else 1)))

    def _reserve(self, slots: int) -> None:
        held = self._cache.shape[3]
        if slots > held:
            self._replays.forget()  # They point into the old cache.
            self._cache = functional.pad(self._cache, (0, 0, 0, slots - held + _CACHE_STRIDE))

    def _step(self, shape: Shape, packed: Tensor) -> Tensor:
        """Fit for a CUDA graph: no size or branch depends on a value, and nothing is read back."""
        tokens, positions, slots, visible, reads = shape.unpack(packed.to(self._cache.device))
        cache = self._cache[:, :, :, : shape.slots]
        hidden = self._language.extend(tokens, positions, slots, visible, cache)
        return self._summarise(self._language.logits(hidden[reads]))

    def _summarise(self, logits: Tensor) -> Tensor:
        logits = logits.float()
        ranked = logits.topk(RANKED).indices
        chances = logits.softmax(-1)
        coordinates = chances[:, COORDINATES.start : COORDINATES.stop]
        near = (self._thousandths - coordinates.argmax(-1, keepdim=True)).abs() <= _NEAR
        certainty = (coordinates * near).sum(-1, keepdim=True).clamp_(max=1)
        # Token numbers are exact in float32, so everything travels in one tensor.
        columns = [ranked.float(), chances.gather(1, ranked), chances[:, self._watched], certainty]
        return torch.cat(columns, 1)


def _prediction(row: list[float]) -> Prediction:
    ranked = [int(token) for token in row[:RANKED]]
    return Prediction(ranked, dict(zip([*ranked, *WATCHED], row[RANKED:-1], strict=True)), row[-1])
