"""One place in the pool: the worker that fills it now, and how its predecessors fared."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from theia_grounding.pool.protocol import Reply, WorkerInfo
from theia_grounding.pool.worker import Launch, Spawn, Worker, WorkerDiedError
from theia_grounding.priority import GaveWayError
from theia_grounding.types import GroundingError, Image

_log = logging.getLogger(__name__)

_FIRST_BACKOFF = 0.25
_LONGEST_BACKOFF = 30.0
_STABLE_AFTER = 60.0
_DEATHS_BY_CHANCE = 5


@dataclass(frozen=True, slots=True)
class Policy:
    """Times are in seconds."""

    timeout: float
    start_timeout: float
    queue_size: int
    idle_unload: float = 0
    """0 is never."""
    keep_warm: bool = False
    """Replace a lost worker at once, and not at the next request."""


class Slot:
    """Driven by one thread. Others only read its attributes, `forget` and `shut`."""

    def __init__(
        self, name: str, device: str, policy: Policy, spawn: Spawn, on_exit: Callable[[], None]
    ) -> None:
        self._name, self._device, self._policy = name, device, policy
        self._spawn, self._on_exit = spawn, on_exit
        self._failures = 0
        self._shut = False
        self.worker: Worker | None = None
        self.loaded = False
        self.info: WorkerInfo | None = None
        """From the last load. It outlives the worker."""
        self.load_error: GroundingError | None = None
        self.restarts = 0
        self.rests_until = 0.0
        self.last_used = 0.0

    def load(self, launch: Launch) -> None:
        try:
            self.info = self._start(launch)
        except GroundingError as error:
            self.load_error = error
            self.fail(error)
            raise
        self.loaded, self.load_error, self.last_used = True, None, time.monotonic()

    def _start(self, launch: Launch) -> WorkerInfo:
        try:
            self.worker = Worker(self._name, launch, self._spawn, self._on_exit)
        except OSError as error:
            raise GroundingError(
                "engine_unavailable",
                f"Cannot start the {self._name} worker with {launch.python}: {error.strerror}.",
                "Check that this interpreter exists and may be run.",
            ) from error
        if self._shut:
            self.worker.kill()
        info: WorkerInfo = _value_of(self.worker.load(self._device, self._policy.start_timeout))
        return info

    def call(self, method: str, image: Image, arguments: tuple[Any, ...]) -> Any:
        assert self.worker is not None
        reply = None
        try:
            reply = self.worker.call(method, image, arguments, self._policy.timeout)
            value = _value_of(reply)
        except GroundingError as error:
            if reply is None or reply.fatal:
                self.fail(error)
            raise
        self._failures, self.last_used = 0, time.monotonic()
        return value

    def fail(self, error: GroundingError) -> None:
        """Drop the worker. The first failure costs no wait; each further one doubles it."""
        if not self._shut:
            _log.warning("Lost a worker of the %s engine: %s", self._name, error.message)
        if self.loaded and time.monotonic() - self.last_used > _STABLE_AFTER:
            self._failures = 0
        self.unload()
        backoff = _FIRST_BACKOFF * 2 ** min(self._failures - 1, 10) if self._failures else 0
        self.rests_until = time.monotonic() + min(backoff, _LONGEST_BACKOFF)
        self._failures += 1
        self.restarts += 1

    @property
    def should_load(self) -> bool:
        """Whether another load can be expected to work."""
        if isinstance(self.load_error, WorkerDiedError):
            return self._failures < _DEATHS_BY_CHANCE
        return self.load_error is None

    @property
    def broken(self) -> bool:
        """It cannot load, and it is too soon to try again."""
        return not self.should_load and time.monotonic() < self.rests_until

    def unload(self) -> None:
        self.loaded = False
        if self.worker is not None:
            self.worker.close()
            self.worker = None

    def forget(self) -> None:
        """The engine's files have changed, so its past says nothing."""
        self.info, self.load_error, self.rests_until, self._failures = None, None, 0.0, 0

    def shut(self) -> None:
        self._shut = True
        if (worker := self.worker) is not None:
            worker.kill()


def _value_of(reply: Reply) -> Any:
    if reply.gave_way:
        raise GaveWayError
    if reply.error is not None:
        raise GroundingError(*reply.error)
    return reply.value
