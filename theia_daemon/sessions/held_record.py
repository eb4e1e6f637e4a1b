"""A file that says what this daemon holds down, since keys and buttons outlive a killed process."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from theia_daemon.logs import fields
from theia_native.desktop import Button, Desktop
from theia_native.errors import DesktopError
from theia_native.geometry import Point
from theia_native.private_files import make_private_dir, write_private

_SIZE = 2048
"""Enough for every named key. One write in place changes it, and needs no more disk."""
_log = logging.getLogger(__name__)


class _Held(BaseModel):
    version: Literal[1] = 1
    display: str
    keys: Sequence[str] = ()
    buttons: Sequence[Button] = ()
    pressed_at: Point | None = None

    def padded(self) -> bytes:
        return self.model_dump_json().encode().ljust(_SIZE)


class HeldRecord:
    """The daemons of one login share a folder. Each keeps its record locked while it lives."""

    def __init__(self, env: Mapping[str, str], home: Path) -> None:
        self._folder = Path(env.get("XDG_RUNTIME_DIR") or home, "theia-held")
        self._display = env.get("WAYLAND_DISPLAY") or env.get("DISPLAY", "")
        self._lock = threading.Lock()
        self._own = ExitStack()
        self._file: BinaryIO | None = None

    def note(self, keys: Sequence[str], buttons: Sequence[Button], at: Point | None) -> None:
        """Leaves out characters, which are typed text."""
        named = [key for key in keys if len(key) > 1]
        held = _Held(display=self._display, keys=named, buttons=buttons, pressed_at=at)
        with self._lock, contextlib.suppress(OSError):
            if self._file:
                self._file.seek(0)
                self._file.write(held.padded())

    def take_over(self, desktop: Desktop) -> None:
        """Releases what dead daemons, or a lost connection of this one, left down."""
        with self._lock:
            self._file = None
            self._own.close()
            try:
                make_private_dir(self._folder)
                self._release_abandoned(desktop)
                self._begin()
            except OSError as error:  # Input works without a record.
                _log.warning("held_input_not_recorded", extra=fields(cause=error.strerror))

    def _begin(self) -> None:
        path = self._folder / f"{secrets.token_hex(8)}.json"
        self._own.enter_context(_lock_of(path))
        write_private(path, _Held(display=self._display).padded())
        self._file = self._own.enter_context(path.open("r+b", buffering=0))

    def _release_abandoned(self, desktop: Desktop) -> None:
        abandoned: dict[Path, _Held] = {}
        in_use: set[str] = set()
        for path in self._folder.glob("*.json"):
            alive = _is_locked(path)
            with contextlib.suppress(FileNotFoundError, ValidationError):
                held = _Held.model_validate_json(path.read_bytes())
                if held.display != self._display:
                    if not (alive or held.keys or held.buttons):
                        _remove(path)
                elif alive:
                    in_use.update(held.keys, (f"{button} button" for button in held.buttons))
                else:
                    abandoned[path] = held
        for path, held in abandoned.items():
            keys = [key for key in held.keys if key not in in_use]
            buttons = [button for button in held.buttons if f"{button} button" not in in_use]
            try:
                _release(desktop, keys, buttons, held.pressed_at)
            except DesktopError as error:
                _log.warning("release_failed", extra=fields(code=error.code))
            else:
                _remove(path)


def _release(desktop: Desktop, keys: list[str], buttons: list[Button], at: Point | None) -> None:
    for button in filter(desktop.is_down, buttons):
        if at:  # Nothing has judged the place where the pointer is, and a release could choose it.
            desktop.input.move(at)
        desktop.input.button(button, down=False)
    for key in reversed(keys):
        desktop.input.key(key, down=False)


def _lock_of(record: Path) -> FileLock:
    return FileLock(record.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _is_locked(record: Path) -> bool:
    try:
        with _lock_of(record):
            return False
    except Timeout:
        return True


def _remove(record: Path) -> None:
    record.unlink(missing_ok=True)
    record.with_suffix(".lock").unlink(missing_ok=True)
