"""Replays steps of a recurring shape as CUDA graphs.

A decoding step launches some 700 small kernels, and launching them costs more than running them.
"""

import logging
from collections.abc import Callable, Hashable

import torch
from torch import Tensor

log = logging.getLogger(__name__)

Step = Callable[[Tensor], Tensor]
Record = Callable[[Step, Tensor], Step]
"""Takes a step and an example of its input; gives a replay for any input of that shape."""
_MAX_SHAPES = 64


def cuda_recorder() -> Record:
    # Graphs may share memory, since they run one at a time and each result is read at once.
    pool = torch.cuda.graph_pool_handle()
    side = torch.cuda.Stream()  # type: ignore[no-untyped-call]

    def record(step: Step, example: Tensor) -> Step:
        fixed = example.cuda()
        graph = torch.cuda.CUDAGraph()
        side.wait_stream(torch.cuda.current_stream())
        # This outer block also restores the stream, which a failed capture leaves switched.
        with torch.cuda.stream(side):
            step(fixed)  # Libraries set themselves up on a stream's first use, outside a capture.
            with torch.cuda.graph(graph, pool=pool, stream=side):
                result = step(fixed)

        def replay(inputs: Tensor) -> Tensor:
            fixed.copy_(inputs)
            graph.replay()
            return result

        return replay

    return record


class Replays:
    """Steps must be safe to run twice, and must keep to the same buffers until `forget`."""

    def __init__(self, new_recorder: Callable[[], Record] | None) -> None:
        self._new_recorder = new_recorder
        self._record: Record | None = None
        self._replays: dict[Hashable, Step | None] = {}

    def forget(self) -> None:
        self._replays.clear()
        self._record = None  # A memory pool cannot be used again after its last graph has gone.

    def run(self, shape: Hashable, step: Step, inputs: Tensor) -> Tensor:
        if self._new_recorder is None:
            return step(inputs)
        if shape not in self._replays:
            if len(self._replays) == _MAX_SHAPES:
                self.forget()
            # Recording costs about three steps, so it waits for the shape to come again.
            self._replays[shape] = None
        elif self._replays[shape] is None:
            try:
                self._record = self._record or self._new_recorder()
                self._replays[shape] = self._record(step, inputs)
            except RuntimeError as error:
                log.warning("Decoding without CUDA graphs, as recording one failed: %s", error)
                self._new_recorder = None
                self.forget()
        return (self._replays.get(shape) or step)(inputs)
