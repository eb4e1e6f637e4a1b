"""Hands freed memory back to the system."""

import ctypes
import sys


def return_free_memory() -> None:
    """glibc keeps freed screen-sized blocks for reuse, which an idle process does not need."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
