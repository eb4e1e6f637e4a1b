"""Files and folders that only their owner can open: by mode on POSIX, by ACL on Windows."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    from theia_native.windows.acl import is_owner_only as _is_owner_only
    from theia_native.windows.acl import open_owner_only as _open
    from theia_native.windows.acl import restrict_to_owner as _restrict

    # Windows refuses to replace a file while a reader has it open.
    _REPLACE_PATIENCE_S = 2.0
else:
    _REPLACE_PATIENCE_S = 0.0

    def _open(path: str, flags: int) -> int:
        return os.open(path, flags, 0o600)

    def _restrict(path: Path) -> None:
        path.chmod(0o700 if path.is_dir() else 0o600)

    def _is_owner_only(path: Path) -> bool:
        status = path.stat()
        return status.st_uid == os.geteuid() and not status.st_mode & 0o077


def is_private(path: Path) -> bool:
    """Whether no account but this one and the system's administrators has any access."""
    return _is_owner_only(path)


def make_private_dir(path: Path) -> None:
    """Create the folder and its parents. One that exists already is made owner-only."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not is_private(path):
        _restrict(path)


def write_private(path: Path, data: bytes) -> None:
    """Readers see the old content or the new, and nobody else can ever open the new."""
    write_together({path: data})


def write_together(files: Mapping[Path, bytes], opener: Callable[[str, int], int] = _open) -> None:
    """A full disk changes none of them. An OSError names the file that it is about."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}")
            with open(draft, "xb", opener=opener) as file:
                drafts[path] = draft
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, draft in drafts.items():
            _replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)


def open_private_append(path: Path) -> BinaryIO:
    """Unbuffered, so that each write is one append. An existing file is made owner-only."""
    if path.exists() and not is_private(path):
        _restrict(path)
    return open(path, "ab", buffering=0, opener=_open)


def _replace(source: Path, target: Path) -> None:
    deadline = time.monotonic() + _REPLACE_PATIENCE_S
    while True:
        try:
            source.replace(target)
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)
        else:
            return
