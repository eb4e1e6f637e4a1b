"""How a touch's effect is checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from theia_daemon.acting.context import Context
from theia_daemon.acting.sent import Sent
from theia_daemon.acting.touches import Facts, Touch

T = TypeVar("T", bound=Touch)
Check = Callable[[Sent], Facts]


@dataclass(frozen=True, kw_only=True)
class Effect(Generic[T]):
    on_screen: bool
    """Whether the screen is compared before and after, unless the caller said `verify: false`."""
    watch: Callable[[Context, T], Check] | None = None
    """Called just before sending. Its check runs straight after, always, and raises on a miss."""
    read_back: Callable[[Context, T], Facts] | None = None
    """Runs at the end of the action, unless the caller said `verify: false`."""
