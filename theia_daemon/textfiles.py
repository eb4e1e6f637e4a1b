"""Reads the files that people write: settings, manifests and plans."""

import json
import tomllib
from pathlib import Path
from typing import Any


class FileError(Exception):
    """The message names the file and, where known, the place in it."""


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 as PowerShell saves it, with any byte order mark and line ending."""
    try:
        data = path.read_bytes()
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}, line {line}: not UTF-8. Save the file as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise FileError(f"{path}: {error}") from error
