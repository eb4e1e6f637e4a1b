"""What grounding says about its own health."""

from dataclasses import dataclass
from typing import Literal

State = Literal["ready", "idle", "loading", "failed", "unconfigured"]


@dataclass(frozen=True, slots=True)
class EngineStatus:
    name: str
    state: State
    """idle: set up, and loads on first use."""
    device: str | None = None
    """Where it really runs; None until it has been loaded once."""
    runtime: str | None = None
    detail: str = ""
    remedy: str = ""
    pids: tuple[int, ...] = ()
    restarts: int = 0
    queue_depth: int = 0
    """Requests that are waiting or being answered."""
    remote: bool = False
    """Whether screenshots leave this machine."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Literal["pass", "fail", "skip"]
    detail: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class CacheCount:
    hits: int = 0
    misses: int = 0
