"""What one step of a plan leaves for the next."""

from dataclasses import dataclass

from theia_daemon.finding.locator import Lookup
from theia_daemon.finding.receiver import Clicked
from theia_native.desktop import Window
from theia_native.geometry import Point


@dataclass
class PlanState:
    deadline: float
    dry_run: bool
    verify: bool
    pointer: Point | None = None
    """Where the pointer should be, unless a person has moved it."""
    focus: Window | None = None
    """The window that the plan's keys are meant for."""
    clicked: Clicked | None = None
    """The plan's last click, until its next keys."""
    lost_its_place: bool = False
    """A click or a change of focus failed, so keys would go to the place before it."""
    lookup: Lookup | None = None
    """The current stage's targets."""

    def aim_keys(self, window: Window | None, clicked: Clicked | None = None) -> None:
        self.focus, self.clicked = window, clicked
