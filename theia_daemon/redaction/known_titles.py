"""What a restart needs in order to go on hiding an echo.

Even hashes of typed text would give it away, a few characters at a time. So the file has the
opposite: for each program that was running when something was typed, the words of its titles that
were not typed. After a restart, any other word there may have been.
"""

import hashlib
import logging
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from theia_daemon.logs import fields
from theia_daemon.textfiles import cause_of
from theia_native.private_files import write_private

_MOST_PROGRAMS = 200
_MOST_WORDS = 300
_log = logging.getLogger(__name__)


class _File(BaseModel):
    version: Literal[1] = 1
    programs: dict[int, list[str]] = {}
    """Digests of words, oldest first, by the process's id or else the window's."""


class KnownTitles:
    """Not thread-safe."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._changed = False
        try:
            self._programs = _File.model_validate_json(path.read_bytes()).programs
        except FileNotFoundError:
            self._programs = {}
        except (OSError, ValidationError):
            _log.warning("known_titles_unreadable", extra=fields(path=path))
            self._programs = {}

    def __bool__(self) -> bool:
        return bool(self._programs)

    def watch(self, program: int) -> None:
        self._changed |= program not in self._programs
        self._programs[program] = self._programs.pop(program, [])
        if len(self._programs) > _MOST_PROGRAMS:
            del self._programs[next(iter(self._programs))]

    def note(self, program: int, untyped: str) -> None:
        if (known := self._programs.get(program)) is not None:
            words = dict.fromkeys(map(_digest, untyped.split()))
            self._changed |= not words.keys() <= set(known)
            known[:] = [*(word for word in known if word not in words), *words][-_MOST_WORDS:]

    def unknown_parts(self, program: int, title: str) -> Iterator[str]:
        if (known := self._programs.get(program)) is not None:
            for is_known, words in groupby(title.split(), lambda word: _digest(word) in known):
                if not is_known:
                    yield " ".join(words)

    def save(self) -> None:
        if self._changed:
            self._changed = False
            try:
                write_private(self._path, _File(programs=self._programs).model_dump_json().encode())
            except OSError as error:  # A full disk does not keep anyone from typing.
                _log.error("known_titles_write_failed", extra=fields(cause=cause_of(error)))


def _digest(word: str) -> str:
    return hashlib.blake2b(word.encode(errors="replace"), digest_size=6).hexdigest()
