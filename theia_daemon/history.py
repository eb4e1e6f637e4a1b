"""The owner-only, size-bounded JSON Lines log of every action and refusal."""

import contextlib
import logging
import threading
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from theia_daemon.acting.events import Ended
from theia_daemon.logs import fields
from theia_daemon.models.control import HistoryEntry, HistoryWindow
from theia_daemon.tokens import Caller
from theia_native.private_files import open_private_append

_DECISIONS = {None: "allowed", "confirm": "confirmed", "approval": "approved"}
_log = logging.getLogger(__name__)


def _previous(path: Path) -> Path:
    return path.with_suffix(".1.jsonl")


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def _without_names(entry: HistoryEntry) -> HistoryEntry:
    """What a caller asked for in vain is its own words, unless it is a window's title."""
    in_vain = entry.outcome == "refused" and not entry.window and "window" not in entry.action
    policy = entry.policy and entry.policy.model_copy(update={"label": None})
    target = entry.target if in_vain else None
    return entry.model_copy(update={"window": None, "target": target, "policy": policy})


def read_history(path: Path, limit: int) -> list[HistoryEntry]:
    """The last `limit` entries, oldest first. A line that a kill cut short is skipped."""
    entries: list[HistoryEntry] = []
    for line in _lines_newest_first(path):
        with contextlib.suppress(ValidationError):
            entries.append(HistoryEntry.model_validate_json(line))
        if len(entries) == limit:
            break
    return entries[::-1]


def _lines_newest_first(path: Path) -> Iterator[bytes]:
    for part in (path, _previous(path)):
        with contextlib.suppress(FileNotFoundError):
            yield from reversed(part.read_bytes().splitlines())


class History:
    """Two files of half the budget each: the full one replaces the older."""

    def __init__(
        self, path: Path, budget_bytes: int, allows_app: Callable[[str], bool] | None = None
    ) -> None:
        """`allows_app` is bounded mode's, which earlier runs knew nothing of."""
        self._allows_app = allows_app
        self._started = _now()
        self._path = path
        self._file_limit = budget_bytes // 2
        self._lock = threading.Lock()
        self._mid_line = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")

    def note(self, event: Ended) -> None:
        receipt = event.receipt
        window, policy, refused = receipt.window, receipt.policy, receipt.outcome == "refused"
        self.record(
            event.caller,
            route=event.route,
            action=receipt.action,
            window=window and HistoryWindow(id=window.id, title=window.title[:200], app=window.app),
            target=event.subject,
            point=receipt.target and receipt.target.center,
            chars=receipt.chars,
            policy=policy,
            decision="refused" if refused else _DECISIONS[policy.allowed_by if policy else None],
            outcome=receipt.outcome,
            effect=receipt.effect,
            code=event.problem and event.problem.code,
        )

    def record(self, caller: Caller, **known: Any) -> None:
        entry = HistoryEntry(
            time=_now(),
            request_id=caller.request_id,
            caller=caller.name,
            session=caller.session,
            **known,
        )
        line = entry.model_dump_json(exclude_none=True).encode() + b"\n"
        with self._lock:
            try:
                self._append(line)
            except OSError as error:
                # The action has happened: a full disk must not cost the caller its receipt.
                self._mid_line = True
                _log.error("history_write_failed", extra=fields(cause=error.strerror))

    def read(self, limit: int) -> list[HistoryEntry]:
        with self._lock:
            entries = read_history(self._path, limit)
        return [entry if self._discloses(entry) else _without_names(entry) for entry in entries]

    def _discloses(self, entry: HistoryEntry) -> bool:
        if self._allows_app is None or self._started <= entry.time <= _now():
            return True
        return entry.window is not None and self._allows_app(entry.window.app)

    def _append(self, line: bytes) -> None:
        with open_private_append(self._path) as file:
            size = file.tell()
            if not size or size + len(line) <= self._file_limit:
                rest = b"\n" + line if self._mid_line and size else line
                while rest:  # A disk that fills up takes a part first, and fails only then.
                    rest = rest[file.write(rest) :]
                self._mid_line = False
                return
        self._path.replace(_previous(self._path))
        self._append(line)
