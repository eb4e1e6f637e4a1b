"""Keeps freed memory while busy, and hands it back when idle. Only glibc needs to be told."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def tune_heap() -> None:
    """Call before starting threads: glibc gives each its own heap, and cannot trim those."""
    _call("mallopt", _M_ARENA_MAX, 1)
    # Faulting in fresh pages for each frame costs more than copying the frame does.
    _call("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _call("mallopt", _M_TRIM_THRESHOLD, 128 << 20)


def return_free_memory() -> None:
    """glibc keeps freed screen-sized blocks for reuse, which an idle process does not need."""
    _call("malloc_trim", 0)
