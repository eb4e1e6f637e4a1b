"""The bound on requests that an engine holds at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from theia_grounding.types import GroundingError


class Admission:
    def __init__(self, engine: str, limit: int) -> None:
        self._engine, self._limit = engine, limit
        self._lock = threading.Lock()
        self.depth = 0

    @contextmanager
    def enter(self) -> Iterator[None]:
        with self._lock:
            if self.depth >= self._limit:
                raise GroundingError(
                    "busy",
                    f"The {self._engine} engine already holds {self.depth} requests.",
                    "Try again shortly, or raise engine_queue_size.",
                )
            self.depth += 1
        try:
            yield
        finally:
            with self._lock:
                self.depth -= 1
