"""What an action has to read goes before all other reading, even that which is under way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

is_urgent: ContextVar[bool] = ContextVar("is_urgent", default=False)
reasons_to_give_way: list[Callable[[], bool]] = []
"""In a worker, the pool's flag. It is for all threads, so it is no context variable."""


class GaveWayError(Exception):
    """The call is made again later, and finds in the caches what it had read."""


@contextmanager
def urgently() -> Iterator[None]:
    """For every call that this thread makes to any engine."""
    earlier = is_urgent.set(True)
    try:
        yield
    finally:
        is_urgent.reset(earlier)


def give_way_if_asked() -> None:
    """Long work calls this before each piece, and caches the pieces so that none is lost."""
    if any(asked() for asked in reasons_to_give_way):
        raise GaveWayError
