"""The open sessions. One begins with its first request, and ends when it is closed or idle."""

import threading
import time

from theia_daemon.models.control import DEFAULT_SESSION, SessionInfo
from theia_daemon.problems import ProblemError
from theia_daemon.sessions.seats import Seats
from theia_daemon.sessions.session import Session, Shared
from theia_daemon.sessions.shared_input import SharedInput
from theia_daemon.sessions.turns import Turns
from theia_daemon.settings import Settings

_MAX_WAITS = 32
_MAX_APPROVALS = 8
_SPARE_AFTER_S = 60
"""When all places are taken, a session that has been idle this long gives up its own."""


class Sessions:
    def __init__(self, shared: Shared, settings: Settings) -> None:
        self.input = SharedInput(settings.hold_timeout_s)
        self.turns = Turns(self.input, settings.turn_timeout_s)
        self.waits = Seats(_MAX_WAITS, f"{_MAX_WAITS} waits are under way.")
        self.approvals = Seats(_MAX_APPROVALS, f"{_MAX_APPROVALS} actions already await approval.")
        self.shared = shared
        self._max_named = settings.max_sessions
        self._idle_s = settings.session_idle_s
        self._lock = threading.Lock()
        self._open: dict[str, Session] = {}
        self._expiry: threading.Timer | None = None

    def enter(self, name: str) -> Session:
        """For one request, which must `leave` it. Neither call blocks."""
        with self._lock:
            if name not in self._open:
                if name != DEFAULT_SESSION:
                    self._make_room()
                self._open[name] = Session(name, self.shared)
                self._watch_for_idleness()
            session = self._open[name]
            session.requests += 1
            return session

    def leave(self, session: Session) -> None:
        with self._lock:
            session.requests -= 1
            session.used_at = time.monotonic()
        if session.closed:  # It was closed under this request, which may have kept something since.
            session.forget_all()

    def close(self, name: str, may_stop: bool) -> None:
        """Ends its requests and releases what it held. Only who may stop ends one that acts."""
        with self._lock:
            session = self._open.get(name)
            if session is None:
                raise ProblemError(
                    "not_found", "No session of that name is open.", "GET /sessions lists them."
                )
            if session.has_acted and not may_stop:
                raise ProblemError(
                    "wrong_token",
                    "That session has acted, and this token only looks.",
                    "It needs the full or person token.",
                )
            self._end(session)
        self._let_go(session)

    def describe(self) -> list[SessionInfo]:
        with self._lock:
            return [
                SessionInfo(
                    name=session.name,
                    idle_s=round(session.idle_s, 1),
                    frames=session.frames.count,
                    snapshots=session.snapshots.count,
                    holds_input=session is self.input.holder,
                )
                for session in self._open.values()
            ]

    def _named(self) -> list[Session]:
        return [session for session in self._open.values() if session.is_named]

    def _make_room(self) -> None:
        named = self._named()
        if len(named) < self._max_named:
            return
        spare = [s for s in named if s.idle_s >= _SPARE_AFTER_S and s is not self.input.holder]
        if not spare:
            raise ProblemError(
                "busy",
                f"{self._max_named} sessions are in use.",
                "Close one with DELETE /sessions/NAME, or try again in a minute.",
            )
        self._end(max(spare, key=lambda session: session.idle_s))

    def _end(self, session: Session) -> None:
        del self._open[session.name]
        session.closed = True
        session.forget_all()

    def _let_go(self, session: Session) -> None:
        self.input.release(session)
        self.turns.wake()

    def _watch_for_idleness(self) -> None:
        if self._expiry is None and (named := self._named()):
            soonest_s = self._idle_s - max(session.idle_s for session in named)
            self._expiry = threading.Timer(soonest_s, self._end_idle)
            self._expiry.daemon = True
            self._expiry.start()

    def _end_idle(self) -> None:
        with self._lock:
            idle = [session for session in self._named() if session.idle_s >= self._idle_s]
            for session in idle:
                self._end(session)
            self._expiry = None
            self._watch_for_idleness()
        for session in idle:
            self._let_go(session)
