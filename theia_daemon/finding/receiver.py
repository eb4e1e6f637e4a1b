"""What will get an action's input, as it was read just before."""

from dataclasses import dataclass
from typing import Literal

from theia_grounding.types import Control
from theia_native.elements import Element
from theia_native.roles import INTERACTIVE, Role


@dataclass(frozen=True)
class Receiver:
    source: Literal["accessibility", "pixels", "hint_only"]
    role: Role | None = None
    labels: tuple[str, ...] = ()
    """Its name first, then whatever else says what it does: a tooltip, or the text on it."""
    element: Element | None = None

    @classmethod
    def of_element(cls, element: Element, *more: str) -> "Receiver":
        labels = tuple(filter(None, (element.name, *more))) or (element.description,)
        return cls("accessibility", element.role, tuple(filter(None, labels)), element)

    @classmethod
    def of_control(cls, control: Control | None) -> "Receiver":
        if control is None:
            return UNREAD
        return cls("pixels", control.role, (control.name,) if control.name else ())

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def is_disabled(self) -> bool:
        """Plain text is not: a greyed caption may lie on a row that can still be clicked."""
        element = self.element
        return element is not None and "disabled" in element.states and element.role in INTERACTIVE

    @property
    def takes_lines(self) -> bool:
        """Enter starts a new line here, and activates nothing."""
        return self.element is not None and (
            "multiline" in self.element.states or self.role == "terminal"
        )


UNREAD = Receiver("hint_only")
