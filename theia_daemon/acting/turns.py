"""Callers take turns at the keyboard and mouse, in the order in which they came."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from theia_daemon.problems import ProblemError

MAX_WAITING = 32


class Turns:
    def __init__(self, timeout_s: float) -> None:
        self._timeout_s = timeout_s
        self._changed = threading.Condition()
        self._line: deque[object] = deque()

    @property
    def waiting(self) -> int:
        return max(0, len(self._line) - 1)

    @contextmanager
    def take(self) -> Iterator[None]:
        ticket = object()
        with self._changed:
            if self.waiting >= MAX_WAITING:
                raise _busy(f"{MAX_WAITING} callers are already waiting for their turn.")
            self._line.append(ticket)
            ours = self._changed.wait_for(lambda: self._line[0] is ticket, self._timeout_s)
        try:
            if not ours:
                raise _busy(f"Other callers held the desktop for over {self._timeout_s:g} s.")
            yield
        finally:
            with self._changed:
                self._line.remove(ticket)
                self._changed.notify_all()


def _busy(detail: str) -> ProblemError:
    return ProblemError("busy", detail, "Nothing was sent; try again shortly.")
