"""Sessions take turns at the keyboard and mouse: each its own requests in order, all in rounds."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from theia_daemon.problems import ProblemError
from theia_daemon.sessions.seats import Seats
from theia_daemon.sessions.session import Session
from theia_daemon.sessions.shared_input import SharedInput
from theia_grounding.priority import urgently

MAX_WAITING = 32


@dataclass(frozen=True, eq=False)
class _Ticket:
    session: Session
    round: int
    despite_holds: bool


class Turns:
    """While one session holds a key or button, the others wait."""

    def __init__(self, shared_input: SharedInput, timeout_s: float) -> None:
        self._input = shared_input
        self._timeout_s = timeout_s
        self._seats = Seats(
            MAX_WAITING + 1, f"{MAX_WAITING} callers are already waiting for their turn."
        )
        self._changed = threading.Condition()
        self._waiting: list[_Ticket] = []
        self._taken = False
        self._round = 0
        shared_input.on_release = self.wake

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    @contextmanager
    def take(self, session: Session, despite_holds: bool = False) -> Iterator[None]:
        """All the others wait for whoever has the turn, so what it reads goes first."""
        with self._seats.take(session), urgently():
            self._wait(session, despite_holds)
            try:
                yield
            finally:
                with self._changed:
                    self._taken = False
                    self._changed.notify_all()

    def _wait(self, session: Session, despite_holds: bool) -> None:
        with self._changed:
            own = (ticket.round for ticket in self._waiting if ticket.session is session)
            ticket = _Ticket(session, max((self._round, *own)) + 1, despite_holds)
            self._waiting.append(ticket)
            try:
                ours = self._changed.wait_for(
                    lambda: session.closed or self._next() is ticket, self._timeout_s
                )
            finally:
                self._waiting.remove(ticket)
                self._changed.notify_all()
            session.require_open()
            if not ours:
                raise ProblemError("busy", self._why_busy(), "Nothing was sent; try again shortly.")
            self._taken, self._round = True, max(self._round, ticket.round)

    def _next(self) -> _Ticket | None:
        holder = self._input.holder
        free = (t for t in self._waiting if t.despite_holds or holder in (None, t.session))
        return None if self._taken else min(free, key=lambda ticket: ticket.round, default=None)

    def _why_busy(self) -> str:
        if (holder := self._input.holder) and not self._taken:
            return f"The session {holder.name} holds a key or button down."
        return f"Other callers held the desktop for over {self._timeout_s:g} s."
