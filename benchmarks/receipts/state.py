"""What an application says of itself."""

from dataclasses import dataclass, field
from typing import Any

Box = list[float]
"""Left, top, right and bottom, in pixels of the screen."""


@dataclass(frozen=True)
class State:
    events: list[list[Any]] = field(default_factory=list)
    """Since it began: press, activate, toggle, choose, edit or key, and the control's id.

    A key's event ends with the selection that it met.
    """
    ready: bool = True
    """Its window, or its dialog if one is open, has the focus."""
    busy: bool = False
    boxes: dict[str, Box] = field(default_factory=dict)
    """Of the controls that are shown or only scrolled away. Options have none."""
    values: dict[str, Any] = field(default_factory=dict)
    focus: str | None = None
    selections: dict[str, list[int]] = field(default_factory=dict)
    view: Box = field(default_factory=list)
    """Where the forms show."""
    scrolled: float = 0
    done: int = 0
    """The number in the status line."""
    asker: str | None = None
    """The button whose dialog is open."""
    listing: str | None = None
    """The drop-down that is open."""
    dialog: Box | None = None
    completion: Box | None = None
    tooltip: Box | None = None

    @property
    def appearance(self) -> tuple[object, ...]:
        return self.values, self.done, self.scrolled, self.listing, set(self.boxes)


def overlap(one: Box, other: Box | None, margin: float = 0) -> bool:
    return other is not None and all(
        one[axis] < other[axis + 2] + margin and other[axis] - margin < one[axis + 2]
        for axis in (0, 1)
    )
