"""One action while it runs, and the plan that it may be a step of."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from theia_daemon.acting.hands import Hands
from theia_daemon.finding.locator import Sighting
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.policy.case import Case
from theia_daemon.policy.stop import StopSwitch
from theia_daemon.problems import ProblemError
from theia_native.desktop import Window
from theia_native.geometry import Point

_SLICE_S = 0.01
_POINTER_SLACK = 3
_APP_CATCH_UP_S = 0.04


@dataclass
class PlanState:
    deadline: float
    dry_run: bool
    verify: bool
    pointer: Point | None = None
    """Where the pointer should be, unless a person has moved it."""
    focus: Window | None = None
    """The window that the plan's keys are meant for."""
    clicked: Point | None = None
    """Where the plan clicked last, until its next keys."""
    lost_its_place: bool = False
    """A click or a change of focus failed, so keys would go to the place before it."""
    sighting: Sighting | None = None
    """The current stage's targets."""


@dataclass(frozen=True)
class Prepared:
    """An action whose place is known."""

    send: Callable[[], None]
    check: Callable[[], None] = lambda: None
    """Runs at the last moment before `send`, and in a dry run too."""
    read_back: Callable[[], None] = lambda: None
    """Runs after `send` unless the caller said `verify: false`."""
    visible: bool = True
    """Whether it could change the screen."""
    repeatable: bool = False
    """Whether doing it twice is the same as doing it once."""


@dataclass(kw_only=True)
class Job(Case):
    hands: Hands
    stop: StopSwitch
    plan: PlanState | None = None
    dry_run: bool = False
    window: Window | None = field(default=None, init=False)
    clicked: Point | None = field(default=None, init=False)

    def aim_at(self, window: Window | None) -> None:
        self.window = window
        self.receipt.window = WindowInfo.of(window) if window else None

    def note(self, text: str) -> None:
        self.receipt.notes = [*(self.receipt.notes or []), text]

    def commit(self) -> None:
        """From here on, something may have reached the desktop."""
        self.checkpoint()
        self.receipt.outcome, self.receipt.retry_safe = "unknown", False

    def checkpoint(self) -> None:
        """Raises if the action must end now."""
        self.stop.check()
        if self.plan is None:
            return
        if time.monotonic() > self.plan.deadline:
            raise ProblemError(
                "deadline_exceeded",
                "The plan ran past max_duration_ms.",
                "Look at the screen, then send the rest.",
            )
        expected = self.plan.pointer
        actual = self.view.desktop.input.position() if expected else None
        if expected and actual and _distance(expected, actual) > _POINTER_SLACK:
            raise ProblemError(
                "person_took_over",
                "Someone else moved the mouse, so the plan stopped.",
                "Ask the person before going on.",
            )

    def pause(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        self.checkpoint()
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _SLICE_S))
            self.checkpoint()

    def wait_for(self, holds: Callable[[], object], seconds: float) -> bool:
        until = time.monotonic() + seconds
        while not holds():
            if time.monotonic() >= until:
                return False
            self.pause(_SLICE_S)
        return True

    def let_app_catch_up(self) -> None:
        """Input and accessibility travel separately: a question could overtake the last key."""
        self.pause(self.hands.last_input + _APP_CATCH_UP_S - time.monotonic())

    def pointer(self) -> Point | None:
        return self.view.desktop.input.position() or self.hands.pointer

    def move_pointer(self, point: Point) -> None:
        self.checkpoint()
        self.hands.move(point)
        if self.plan:
            self.plan.pointer = self.view.desktop.input.position()

    @contextmanager
    def holding(self, keys: Sequence[str], interval: float = 0) -> Iterator[None]:
        """Keys that the caller already holds stay down. After an error, Hands releases all."""
        pressed = [key for key in dict.fromkeys(keys) if key not in self.hands.keys]
        for key in pressed:
            self.hands.key(key, down=True)
            self.pause(interval)
        yield
        for key in reversed(pressed):
            self.hands.key(key, down=False)


def _distance(first: Point, second: Point) -> int:
    return max(abs(first.x - second.x), abs(first.y - second.y))
