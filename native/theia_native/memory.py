"""Hands freed memory back to the system. Only glibc needs to be told."""

import ctypes
import sys

_M_ARENA_MAX = -8


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def use_one_heap() -> None:
    """Call before starting threads: glibc gives each its own heap, and cannot trim those."""
    _call("mallopt", _M_ARENA_MAX, 1)


def return_free_memory() -> None:
    """glibc keeps freed screen-sized blocks for reuse, which an idle process does not need."""
    _call("malloc_trim", 0)
