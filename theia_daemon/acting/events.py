"""What the gate tells the history, the metrics and recordings. No event holds typed text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from theia_daemon.models.base import XY
from theia_daemon.models.receipts import Receipt
from theia_daemon.problems import ProblemError
from theia_daemon.tokens import Caller


@dataclass(frozen=True)
class Sending:
    """An action has passed its judgement, and its first input is about to go."""

    caller: Caller
    action: str
    point: XY | None


@dataclass(frozen=True)
class Ended:
    """An action, or a request that was refused, is over."""

    caller: Caller
    route: str
    receipt: Receipt
    subject: str | None = None
    """What it was aimed at, in the caller's words."""
    problem: ProblemError | None = None


@dataclass(frozen=True)
class Events:
    """Listeners run on the action's own thread, so they must be quick."""

    on_sending: Sequence[Callable[[Sending], None]]
    on_ended: Sequence[Callable[[Ended], None]]

    def sending(self, event: Sending) -> None:
        for listener in self.on_sending:
            listener(event)

    def ended(self, event: Ended) -> None:
        for listener in self.on_ended:
            listener(event)
