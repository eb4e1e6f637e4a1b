"""How a touch's effect is checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from theia_daemon.acting.context import Context
from theia_daemon.acting.sent import Sent
from theia_daemon.acting.touches import Facts, Touch
from theia_native.errors import NotRespondingError, StaleElementError, UnsupportedError

T = TypeVar("T", bound=Touch)
Check = Callable[[Sent], Facts]
ReadBack = Callable[[], Facts]

UNREADABLE = (UnsupportedError, StaleElementError, NotRespondingError)
_PATIENCE_S, _PROMPTLY_S, _CATCH_UP_S = 2.0, 0.2, 4.0


@dataclass(frozen=True, kw_only=True)
class Effect(Generic[T]):
    """Both are called just before sending, to note how things are, and return their check."""

    on_screen: bool
    """Whether the screen is compared before and after, unless the caller said `verify: false`."""
    watch: Callable[[Context, T], Check] | None = None
    """Its check runs straight after, always, and raises on a miss."""
    read_back: Callable[[Context, T], ReadBack | None] | None = None
    """Its check runs at the end, and again on the still screen. Not with `verify: false`."""


def confirmed(holds: bool | None = True) -> Facts:
    return {"effect": "confirmed"} if holds else {}


def mismatch(what: str) -> Facts:
    return {"effect": "mismatch", "notes": [what]}


def comes_true(context: Context, holds: Callable[[], object], patient: bool = True) -> bool | None:
    """None where it has not, but the application is still behind."""
    pace, surface = context.pace, context.surface
    news = surface.next_element_change if context.receiver.element else surface.next_drawing
    if pace.wait_for(holds, _PATIENCE_S if patient else _PROMPTLY_S, next_news=news):
        return True
    caught_up = pace.catch_up(context.window, _CATCH_UP_S)
    return True if holds() else False if caught_up else None


def combined(parts: list[Facts]) -> Facts:
    """For a text that went into several fields. Only its last part can be a mismatch."""
    facts = Facts()
    for part in parts:
        facts |= part
    if facts.get("effect") == "confirmed" and not all("effect" in part for part in parts):
        del facts["effect"]
        facts.pop("text_matches", None)
    return facts
