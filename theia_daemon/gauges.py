"""Metrics that are read from the daemon's state at each scrape."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import psutil
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from theia_daemon.daemon import Daemon
from theia_native.errors import DesktopError


def _memory_of(pids: Sequence[int]) -> int:
    total = 0
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            total += psutil.Process(pid).memory_info().rss
    return total


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class StateCollector(Collector):
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon

    def collect(self) -> Iterator[Metric]:
        daemon, engines = self._daemon, self._daemon.grounder.status()
        stopped = daemon.stop.reason is not None
        yield GaugeMetricFamily("theia_desktop_up", "The desktop answers.", self._has_desktop())
        yield GaugeMetricFamily("theia_stopped", "Input is stopped.", stopped)
        yield GaugeMetricFamily("theia_frame_bytes", "Memory in frames.", daemon.frames.bytes)
        yield GaugeMetricFamily("theia_sessions", "Open sessions.", len(daemon.sessions.describe()))
        queues = {
            "input": daemon.sessions.turns.waiting,
            **{e.name: e.queue_depth for e in engines},
        }
        yield _gauge("theia_queue_depth", "Requests in a queue.", "queue", queues)
        memory = {engine.name: _memory_of(engine.pids) for engine in engines}
        yield _gauge("theia_worker_memory_bytes", "Workers' resident memory.", "engine", memory)

        restarts = CounterMetricFamily(
            "theia_worker_restarts", "Workers replaced.", labels=["engine"]
        )
        for engine in engines:
            restarts.add_metric([engine.name], engine.restarts)
        yield restarts

        lookups = CounterMetricFamily(
            "theia_cache_lookups", "Cache look-ups.", labels=["cache", "result"]
        )
        for cache, count in daemon.grounder.cache_counts().items():
            lookups.add_metric([cache, "hit"], count.hits)
            lookups.add_metric([cache, "miss"], count.misses)
        yield lookups

    def _has_desktop(self) -> bool:
        with contextlib.suppress(DesktopError):
            self._daemon.link.probe()
            return True
        return False
