"""The owner-only, size-bounded JSON Lines log of every action and refusal."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from theia_daemon.acting.events import Ended
from theia_daemon.models.control import HistoryEntry, HistoryWindow
from theia_daemon.tokens import Caller
from theia_native.private_files import open_private_append

_DECISIONS = {None: "allowed", "confirm": "confirmed", "approval": "approved"}
_log = logging.getLogger(__name__)


def _previous(path: Path) -> Path:
    return path.with_suffix(".1.jsonl")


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

    def __init__(self, path: Path, budget_bytes: int) -> None:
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
            code=event.problem and event.problem.code,
        )

    def record(self, caller: Caller, **fields: Any) -> None:
        entry = HistoryEntry(
            time=datetime.now(UTC).isoformat(timespec="milliseconds"),
            request_id=caller.request_id,
            caller=caller.name,
            session=caller.session,
            **fields,
        )
        line = entry.model_dump_json(exclude_none=True).encode() + b"\n"
        with self._lock:
            try:
                self._append(line)
            except OSError:
                # The action has happened: a full disk must not cost the caller its receipt.
                self._mid_line = True
                _log.exception("history_write_failed")

    def read(self, limit: int) -> list[HistoryEntry]:
        with self._lock:
            return read_history(self._path, limit)

    def _append(self, line: bytes) -> None:
        with open_private_append(self._path) as file:
            size = file.tell()
            if not size or size + len(line) <= self._file_limit:
                file.write(b"\n" + line if self._mid_line and size else line)
                self._mid_line = False
                return
        self._path.replace(_previous(self._path))
        self._append(line)
