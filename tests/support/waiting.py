"""Polling with a deadline, for tests that wait on another process."""

import time


def wait_until(predicate, timeout=15, message=None):
    """Return the predicate's first true value. `message` may be a function, called on failure."""
    deadline = time.monotonic() + timeout
    while not (value := predicate()):
        if time.monotonic() > deadline:
            detail = message() if callable(message) else message or predicate
            raise AssertionError(f"Not true within {timeout} s: {detail}")
        time.sleep(0.01)
    return value
