"""Reads what an action is about to touch: from the tree, or else from pixels.

A reader that fails raises; it never passes for "nothing there".
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from theia_daemon.finding.windows import popups_of
from theia_daemon.link import View
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.frame import Frame
from theia_grounding.grounder import Grounder
from theia_grounding.types import Control, GroundingError, Image
from theia_native.desktop import Window
from theia_native.elements import INTERACTIVE_ROLES, Element, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError
from theia_native.geometry import Point, Rect

FIELD_ROLES = frozenset({"textbox", "password", "spinbutton", "terminal"})
PRESSABLE_ROLES = frozenset(
    {"button", "togglebutton", "checkbox", "radio", "switch", "link", "menuitem"}
)
_REACH_X, _REACH_Y = 480, 90
_WINDOW_QUERY = TreeQuery(timeout=2.0, values=False)
_TEXT_ROLES = ("label", "heading", "alert", "dialog")


@dataclass(frozen=True)
class Seen:
    source: Literal["accessibility", "pixels", "hint_only"]
    role: str = ""
    labels: tuple[str, ...] = ()
    """Its name first, then whatever else says what it does: a tooltip, or the text on it."""
    element: Element | None = None

    @classmethod
    def of_element(cls, element: Element, *more: str) -> "Seen":
        labels = tuple(filter(None, (element.name, *more))) or (element.description,)
        return cls("accessibility", element.role, tuple(filter(None, labels)), element)

    @classmethod
    def of_control(cls, control: Control | None) -> "Seen":
        if control is None:
            return NOTHING
        return cls("pixels", control.role, (control.name,) if control.name else ())

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def takes_lines(self) -> bool:
        """Enter starts a new line here, and activates nothing."""
        return self.element is not None and (
            "multiline" in self.element.states or self.role == "terminal"
        )


NOTHING = Seen("hint_only")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (GroundingError, NotRespondingError) as error:
        raise ProblemError(
            "busy" if error.code == "busy" else "reader_failed",
            f"What the action would touch could not be read, so nothing is sent: {error.message}",
            error.remedy,
        ) from error


class Reader:
    def __init__(self, camera: Camera, grounder: Grounder) -> None:
        self._camera = camera
        self._grounder = grounder

    @_reading()
    def at(self, view: View, window: Window | None, point: Point) -> Seen:
        """What a click at this point would reach."""
        path = window and view.has_trees and view.desktop.accessibility.path_at(window, point)
        from_tree = _from_path(path or [])
        if from_tree.labels or from_tree.role in FIELD_ROLES:
            return from_tree
        # The tree is silent about a canvas, and about an icon button that has no name.
        reach = Rect(point.x - _REACH_X, point.y - _REACH_Y, 2 * _REACH_X, 2 * _REACH_Y)
        frame = self._camera.grab(view, (window and reach.intersect(window.bounds)) or reach)
        return self._control_at(frame, point)

    @_reading()
    def of(self, view: View, window: Window | None, element: Element) -> Seen:
        """An element without a name is judged by how it looks, even under another window."""
        seen = Seen.of_element(element)
        if seen.labels or seen.role in FIELD_ROLES or not (window and element.box):
            return seen
        try:
            frame = self._camera.of_window(view, window)
        except (ProblemError, UnsupportedError):
            return NOTHING
        if not frame.area.contains(element.box.center):
            return NOTHING
        return self._control_at(frame, element.box.center)

    @_reading()
    def focused_in_tree(self, view: View, window: Window | None) -> Seen:
        if window is None or not view.has_trees:
            return NOTHING
        # An open menu takes the keys, though the toolkit may say that the focus has not moved.
        popups = popups_of(window, view.stack())
        if popups and (item := _menu_choice(self._elements(view, window), popups[0])):
            return item
        element = view.desktop.accessibility.focused(window)
        return Seen.of_element(element) if element else NOTHING

    @_reading()
    def focused_in_pixels(self, view: View, window: Window | None) -> Seen:
        return Seen.of_control(self._grounder.focused_field(self._image_of(view, window)))

    @_reading()
    def default_button(self, view: View, window: Window | None) -> Seen:
        """The button that Enter presses when another control has the focus."""
        defaults = (e for e in self._elements(view, window) if "default" in e.states)
        return next(map(Seen.of_element, defaults), NOTHING)

    @_reading()
    def question(self, view: View, window: Window | None, control: Element | None) -> list[str]:
        """The title and texts of the dialog or window around a control."""
        elements = _dialog_around(self._elements(view, window), control)
        texts = [e.name for e in elements if e.role in _TEXT_ROLES and e.name]
        if not any(element.role == "label" for element in elements):
            texts += (t.text for t in self._grounder.read(self._image_of(view, window)).texts)
        return [window.title if window else "", *texts]

    def _control_at(self, frame: Frame, point: Point) -> Seen:
        spot = frame.to_pixels(Rect(point.x, point.y, 1, 1))
        return Seen.of_control(self._grounder.control_at(frame.image, spot.x1, spot.y1))

    def _elements(self, view: View, window: Window | None) -> Sequence[Element]:
        tree = window and view.has_trees and view.desktop.accessibility.tree(window, _WINDOW_QUERY)
        return tree.elements if tree else ()

    def _image_of(self, view: View, window: Window | None) -> Image:
        if window is None:
            return self._camera.grab(view, view.monitors[0].bounds).image
        return self._camera.of_window(view, window).image


def _from_path(path: Sequence[Element]) -> Seen:
    """The nearest control, with the text of what lies on it."""
    texts: list[str] = []
    for element in path:
        if element.role in INTERACTIVE_ROLES:
            return Seen.of_element(element, *texts)
        if element.role in ("label", "image", "heading"):
            texts.append(element.name)
    # Pages make buttons out of plain text and pictures too.
    return Seen.of_element(path[0]) if texts and texts[0] == path[0].name != "" else NOTHING


def _menu_choice(elements: Sequence[Element], popup: Window) -> Seen | None:
    items = [e for e in elements if e.role == "menuitem" and e.box]
    items = [item for item in items if item.box and popup.bounds.contains(item.box.center)]
    if chosen := [item for item in items if item.states & {"selected", "focused"}]:
        return Seen.of_element(chosen[-1])
    # Qt does not tell which item is highlighted, so it could be any of them.
    names = [item.name for item in items if "disabled" not in item.states]
    return Seen("accessibility", "menuitem", (" / ".join(names), *names)) if names else None


def _dialog_around(elements: Sequence[Element], control: Element | None) -> Sequence[Element]:
    """A page draws its dialogs inside its own window."""
    by_handle = {element.handle: element for element in elements}
    holder = by_handle.get(control.handle) if control else None
    while holder is not None and holder.role not in ("dialog", "alert"):
        holder = by_handle.get(holder.parent or "")
    if holder is None:
        return elements
    inside = {holder.handle}
    for element in elements:
        if element.parent in inside:
            inside.add(element.handle)
    return [element for element in elements if element.handle in inside]
