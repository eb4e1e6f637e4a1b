"""Carries Escape presses out of a keyboard hook, which the system drops if it is ever slow."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor


class EscapeRelay:
    def __init__(self) -> None:
        self._listeners: list[Callable[[], None]] = []
        self._courier = ThreadPoolExecutor(1, "escape")

    def listen(self, on_escape: Callable[[], None]) -> None:
        self._listeners.append(on_escape)

    def report(self) -> None:
        """Returns at once; the listeners run on another thread."""
        for listener in self._listeners:
            self._courier.submit(listener)

    def close(self) -> None:
        self._listeners = []
        self._courier.shutdown(wait=False)
