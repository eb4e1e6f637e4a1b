"""THEIA gave a command line to a shell. The daemon takes a program and its arguments."""

import os
import shlex
import sys
from typing import Any

from .daemon import invalid

_OPERATORS = frozenset({"&&", "||", "|", ";", "&", ">", ">>", "<"})


def argv(command: Any, windows: bool = sys.platform == "win32") -> Any:
    if not isinstance(command, str) or os.path.isfile(command):
        return command
    try:
        # Windows paths hold backslashes, which POSIX rules would swallow.
        words = shlex.split(command, posix=not windows)
    except ValueError as error:
        raise invalid(f"command: {error}.") from None
    if not _OPERATORS.isdisjoint(words):
        raise invalid("command: no shell reads it.", "Start one program, with its arguments.")
    if not windows:
        return [os.path.expanduser(word) for word in words]
    if words and words[0].lower() == "start":  # cmd's own word, then perhaps an empty title.
        words = words[2:] if words[1:2] == ['""'] else words[1:]
    return [word.strip('"') for word in words]
