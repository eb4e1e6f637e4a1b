"""Messages between the pool and a worker. Both ends are our own code, on a private pipe.

A worker may run under another interpreter: import only the standard library here.
"""

import pickle
from dataclasses import dataclass
from typing import IO, Any

START = "start"


@dataclass(frozen=True, slots=True)
class WorkerInfo:
    """What a service says of itself once loaded, in its `info` attribute."""

    device: str
    runtime: str
    max_pixels: int | None = None
    """The largest image that its memory allows."""


@dataclass(frozen=True, slots=True)
class ImageRef:
    key: str
    height: int
    width: int
    inline: bytes | None = None
    """The pixels, if they do not fit in the shared memory."""


@dataclass(frozen=True, slots=True)
class Request:
    """Calls `service.method(image, *arguments)`. The first request, START, makes the service."""

    id: int
    method: str
    arguments: tuple[Any, ...]
    image: ImageRef | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    id: int
    value: Any = None
    error: tuple[str, str, str] | None = None
    """A GroundingError's code, message and remedy."""
    fatal: bool = False
    """The engine's state is no longer to be trusted: replace the worker."""
    gave_way: bool = False
    """It left off for an urgent call, and has no answer yet."""


def send(stream: IO[bytes], message: Request | Reply) -> None:
    stream.write(pickle.dumps(message, protocol=5))
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message, or None once the other end has gone."""
    try:
        return pickle.load(stream)
    except (EOFError, pickle.UnpicklingError):
        return None
