"""Points the X client libraries, which read only the process's environment, at a display."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

_lock = threading.RLock()


@contextmanager
def display_environment(env: Mapping[str, str]) -> Iterator[None]:
    """Hold this while connecting. It changes nothing when `env` is the process's own."""
    with _lock:
        wanted = {name: env.get(name) for name in ("DISPLAY", "XAUTHORITY")}
        before = {name: os.environ.get(name) for name in wanted}
        _apply(wanted)
        try:
            yield
        finally:
            _apply(before)


def _apply(variables: Mapping[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        elif os.environ.get(name) != value:
            os.environ[name] = value
