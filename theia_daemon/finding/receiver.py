"""What will get an action's input, as it was read just before."""

from dataclasses import dataclass
from typing import Literal

from theia_daemon.seeing.frame import Frame
from theia_grounding.types import Control
from theia_native.desktop import Window
from theia_native.elements import Element
from theia_native.geometry import Point, Rect
from theia_native.roles import FIELDS, INTERACTIVE, TAKE_TEXT, Role


@dataclass(frozen=True)
class Receiver:
    source: Literal["accessibility", "pixels", "hint_only"]
    role: Role | None = None
    labels: tuple[str, ...] = ()
    """Its name first, then whatever else says what it does: a tooltip, or the text on it."""
    element: Element | None = None
    box: Rect | None = None
    menus: tuple[str, ...] = ()
    """The labels of the menus that lead to it, from the top."""

    @classmethod
    def of_element(cls, element: Element, *more: str) -> "Receiver":
        labels = tuple(filter(None, (element.name, *more))) or (element.description,)
        return cls("accessibility", element.role, tuple(filter(None, labels)), element, element.box)

    @classmethod
    def of_control(cls, control: Control | None, frame: Frame) -> "Receiver":
        if control is None:
            return UNREAD
        labels = (control.name,) if control.name else ()
        return cls("pixels", control.role, labels, box=frame.to_desktop(control.box))

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def is_disabled(self) -> bool:
        """Plain text is not: a greyed caption may lie on a row that can still be clicked."""
        element = self.element
        return element is not None and "disabled" in element.states and element.role in INTERACTIVE

    @property
    def is_telling(self) -> bool:
        """Otherwise pixels may say more."""
        return bool(self.labels) or self.role in TAKE_TEXT

    @property
    def is_field(self) -> bool:
        is_editable = self.element is not None and "editable" in self.element.states
        return self.role in FIELDS or is_editable

    @property
    def takes_lines(self) -> bool:
        """Enter starts a new line here, and activates nothing."""
        return self.element is not None and (
            "multiline" in self.element.states or self.role == "terminal"
        )


UNREAD = Receiver("hint_only")


@dataclass(frozen=True)
class Clicked:
    """A click, as the keys that follow it need to know it."""

    window: Window | None
    point: Point
    receiver: Receiver
    before: Frame | None = None
    """The field that was clicked, or else a window without a tree, just before."""
    focus_before: Receiver = UNREAD
    """From the tree, where keys are sure to follow and the click was not on a field."""
    must_be_field: bool = False
    """If it was not made out as one, it must show a caret."""
