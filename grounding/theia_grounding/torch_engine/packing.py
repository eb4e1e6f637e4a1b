"""Lays out the tokens of many questions in one sequence, and says which slots each may see.

The cache holds the image's prefix once, then every question's tokens in order of arrival, each
marked with its owner. Nothing is copied for a question or padded to the longest one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from theia_grounding.torch_engine.stream import BLOCK, MASK, Stream

_EVERYONE = -1
_NO_SLOT = -1
# Few lengths mean few CUDA graphs, and the masked kernel wants a multiple of 16.
_SLOT_STRIDE = 256


class _Entry(NamedTuple):
    token: int
    position: int
    slot: int
    owner: int
    last_visible: int
    hidden: int = _NO_SLOT


class Shape(NamedTuple):
    """All that a recorded step depends on."""

    entries: int
    reads: int
    slots: int

    def unpack(self, packed: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Tokens, positions, slots, the slots that each token sees, and the entries to read."""
        sizes = [len(_Entry._fields) * self.entries, self.reads, self.slots]
        table, reads, owners = packed.split_with_sizes(sizes)
        tokens, positions, slots, owner, last_visible, hidden = table.view(-1, self.entries)
        slot = torch.arange(self.slots, device=packed.device)
        owned = (owners == _EVERYONE) | (owners == owner[:, None])
        visible = owned & (slot <= last_visible[:, None]) & (slot != hidden[:, None])
        return tokens, positions, slots, visible, reads


@dataclass(slots=True)
class _Lane:
    stream: Stream
    prompt: list[int]
    cached: int = 0
    """How many of its tokens, prompt included, are in the cache."""


def _padded(count: int) -> int:
    """The next of 6, 8, 12, 16, 24, 32..."""
    power = 1 << (max(count, BLOCK) - 1).bit_length()
    return power * 3 // 4 if count <= power * 3 // 4 else power


class Packer:
    def __init__(self, prefix: int, prompts: list[list[int]], streams: list[Stream]) -> None:
        self._prefix = prefix
        self._owners = [_EVERYONE] * prefix
        self._lanes = [_Lane(*pair) for pair in zip(streams, prompts, strict=True)]
        self._entries: list[_Entry] = []
        self._share_opening(prompts)

    def next_step(self) -> tuple[Shape, Tensor]:
        """The step that predicts, for each active stream in turn, a block or one token."""
        active = [(n, lane) for n, lane in enumerate(self._lanes) if lane.stream.active]
        newest = [self._catch_up(owner, lane) for owner, lane in active]
        kept = len(self._owners)
        reads: list[int] = []
        for (_, lane), index in zip(active, newest, strict=True):
            reads += self._add_block(self._entries[index]) if lane.stream.parallel else [index]
        step = self._pack(reads)
        # Blocks and padding are scratch: the next step writes over them.
        del self._owners[kept:]
        self._entries.clear()
        return step

    def _share_opening(self, prompts: list[list[int]]) -> None:
        """The words with which all prompts start are computed once."""
        openings = [prompt[:-1] for prompt in prompts]
        for position, tokens in enumerate(zip(*openings, strict=False), self._prefix):
            if len(set(tokens)) > 1:
                break
            self._add(tokens[0], position, _EVERYONE)
        for lane in self._lanes:
            lane.cached = len(self._entries)

    def _catch_up(self, owner: int, lane: _Lane) -> int:
        tokens = lane.prompt + lane.stream.tokens
        for index in range(lane.cached, len(tokens)):
            self._add(tokens[index], self._prefix + index, owner)
        lane.cached = len(tokens)
        return len(self._entries) - 1

    def _add(self, token: int, position: int, owner: int) -> None:
        slot = len(self._owners)
        self._entries.append(_Entry(token, position, slot, owner, last_visible=slot))
        self._owners.append(owner)

    def _add_block(self, newest: _Entry) -> range:
        """A copy of the newest token and five masks, which see each other but not the original."""
        first, start = len(self._entries), len(self._owners)
        last = start + BLOCK - 1
        self._entries += [
            _Entry(token, newest.position + n, start + n, newest.owner, last, hidden=newest.slot)
            for n, token in enumerate([newest.token, *[MASK] * (BLOCK - 1)])
        ]
        self._owners += [newest.owner] * BLOCK
        return range(first, first + BLOCK)

    def _pack(self, reads: Sequence[int]) -> tuple[Shape, Tensor]:
        # Padding comes after every real slot, so no real token sees it.
        for _ in range(_padded(len(self._entries)) - len(self._entries)):
            self._add(MASK, 0, _EVERYONE)
        used = len(self._owners)
        shape = Shape(len(self._entries), _padded(len(reads)), used + -used % _SLOT_STRIDE)
        columns = np.array(self._entries).T.ravel()
        lists = [_fill(reads, shape.reads), _fill(self._owners, shape.slots)]
        return shape, torch.from_numpy(np.concatenate([columns, *lists], dtype=np.int64))


def _fill(values: Sequence[int], length: int) -> list[int]:
    return [*values, *[0] * (length - len(values))]
