"""Prometheus metrics. Every label comes from a fixed set, never from the screen or a caller."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = self._counter("requests", "HTTP requests.", "route", "method", "status")
        self.request_seconds = self._histogram("request", "Time to answer a request.", "route")
        self.phase_seconds = self._histogram("phase", "Time in one phase of the work.", "phase")
        self.groundings = self._counter("groundings", "Targets looked for.", "source", "result")
        self.actions = self._counter("actions", "Actions by outcome.", "action", "outcome")
        self.refusals = self._counter("policy_refusals", "Actions that the policy refused.", "code")

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self.phase_seconds.labels(name).observe(time.perf_counter() - started)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"theia_{name}_total", meaning, labels, registry=self.registry)

    def _histogram(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(
            f"theia_{name}_duration_seconds",
            meaning,
            labels,
            buckets=_BUCKETS,
            registry=self.registry,
        )


def elapsed_ms(started: float) -> float:
    """Since a reading of `time.perf_counter`."""
    return round((time.perf_counter() - started) * 1000, 2)
