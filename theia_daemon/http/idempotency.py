"""Replays the first answer to a request with an Idempotency-Key, instead of acting twice."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from theia_daemon.problems import ProblemError
from theia_native.cache import Budget, Cache

_MAX_KEYS = 4096
_MAX_BYTES = 8 << 20


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    replay_body: bytes | None
    """Without its image, which is too large to keep. None if a repeat should be tried afresh."""


@dataclass
class _Entry:
    request_digest: bytes
    done: threading.Event = field(default_factory=threading.Event)
    status: int = 0
    body: bytes = b""


class Idempotency:
    """Keys go by the session's name and outlast it, so that a late repeat still acts only once."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._budget = Budget(_MAX_KEYS, _MAX_BYTES)
        self._kept: dict[str, Cache[str, _Entry]] = {}
        self._running: dict[tuple[str, str], _Entry] = {}

    def once(
        self, session: str, key: str, request: bytes, run: Callable[[], Reply]
    ) -> tuple[int, bytes, bool]:
        """Status, body, and whether they are a replay. A twin in flight waits for the first."""
        ours = _Entry(hashlib.sha256(request).digest())
        while (entry := self._claim(session, key, ours)) is not ours:
            entry.done.wait()
            if entry.status:
                return entry.status, entry.body, True
        try:
            reply = run()
            if reply.replay_body is not None:
                ours.status, ours.body = reply.status, reply.replay_body
        finally:
            self._finish(session, key, ours)
        return reply.status, reply.body, False

    def _claim(self, session: str, key: str, ours: _Entry) -> _Entry:
        with self._lock:
            earlier = self._kept[session].get(key) if session in self._kept else None
            entry = earlier or self._running.setdefault((session, key), ours)
        if entry.request_digest != ours.request_digest:
            raise ProblemError(
                "idempotency_key_reused",
                "Idempotency-Key: it was already used for a different request.",
                "Use a new key for each new action.",
                outcome="refused",
            )
        return entry

    def _finish(self, session: str, key: str, entry: _Entry) -> None:
        with self._lock:
            del self._running[session, key]
            if entry.status:
                if session not in self._kept:
                    self._kept = {name: cache for name, cache in self._kept.items() if len(cache)}
                    self._kept[session] = Cache(self._budget, lambda kept: len(kept.body))
                self._kept[session].put(key, entry)
        entry.done.set()
