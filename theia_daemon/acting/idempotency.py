"""Replays the first answer to a request with an Idempotency-Key, instead of acting twice."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from theia_daemon.problems import ProblemError

_MAX_KEYS = 4096
_MAX_BYTES = 8 << 20


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    replay_body: bytes
    """The body without its image, which is too large to keep."""


@dataclass(frozen=True)
class _Entry:
    request_digest: bytes
    reply: Future[tuple[int, bytes]]


class Idempotency:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._bytes = 0

    def once(self, key: str, request: bytes, run: Callable[[], Reply]) -> tuple[int, bytes, bool]:
        """Status, body, and whether they are a replay. A twin in flight waits for the first."""
        ours = _Entry(hashlib.sha256(request).digest(), Future())
        with self._lock:
            entry = self._entries.setdefault(key, ours)
        if entry.request_digest != ours.request_digest:
            raise ProblemError(
                "idempotency_key_reused",
                "Idempotency-Key: it was already used for a different request.",
                "Use a new key for each new action.",
                outcome="refused",
            )
        if entry is not ours:
            return *entry.reply.result(), True
        try:
            reply = run()
        except BaseException as error:
            ours.reply.set_exception(error)
            raise
        with self._lock:
            ours.reply.set_result((reply.status, reply.replay_body))
            self._bytes += len(reply.replay_body)
            if reply.status == 429:  # It never had its turn, and a retry is what 429 asks for.
                self._drop(key)
            self._evict()
        return reply.status, reply.body, False

    def _evict(self) -> None:
        for key in list(self._entries) if self._is_full() else ():
            if self._entries[key].reply.done():
                self._drop(key)
            if not self._is_full():
                return

    def _is_full(self) -> bool:
        return len(self._entries) > _MAX_KEYS or self._bytes > _MAX_BYTES

    def _drop(self, key: str) -> None:
        reply = self._entries.pop(key).reply
        if reply.exception() is None:
            self._bytes -= len(reply.result()[1])
