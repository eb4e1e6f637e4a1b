"""Milliseconds by phase."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager


class Timing(dict[str, float]):
    def add(self, phases: Mapping[str, float]) -> None:
        for name, milliseconds in phases.items():
            self[name] = round(self.get(name, 0.0) + milliseconds, 3)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.add({name: (time.perf_counter() - started) * 1000})
