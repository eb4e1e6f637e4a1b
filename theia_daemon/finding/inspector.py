"""Reads what an action is about to touch: from the tree, or else from pixels.

A reading that fails raises; it never passes for "nothing there".
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from theia_daemon.finding.receiver import UNREAD, Receiver
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import popups_of
from theia_grounding.grounder import Grounder
from theia_grounding.types import GroundingError, Image
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError
from theia_native.geometry import Point, Rect
from theia_native.roles import Roles

_REACH_X, _REACH_Y = 480, 90
_WINDOW_QUERY = TreeQuery(timeout=2.0, values=False)
_TEXT_ROLES: Roles = frozenset({"label", "heading", "alert", "dialog"})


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


class Inspector:
    def __init__(self, surface: Surface, camera: Camera, grounder: Grounder) -> None:
        self._surface = surface
        self._camera = camera
        self._grounder = grounder

    @_reading()
    def path_at(self, window: Window | None, point: Point) -> Sequence[Element]:
        """The hit test: the deepest element there, then its ancestors. Empty without a tree."""
        if window is None or not self._surface.has_trees:
            return ()
        return self._surface.elements.path_at(window, point) or ()

    @_reading()
    def at(self, window: Window | None, point: Point, path: Sequence[Element]) -> Receiver:
        """What a click at this point would reach, given the hit test there."""
        from_tree = _from_path(path)
        if from_tree.labels or from_tree.role in roles.TAKE_TEXT:
            return from_tree
        # The tree is silent about a canvas, and about an icon button that has no name.
        reach = Rect(point.x - _REACH_X, point.y - _REACH_Y, 2 * _REACH_X, 2 * _REACH_Y)
        area = (window and reach.intersect(window.bounds)) or reach
        return self._control_at(self._camera.grab(self._surface, area), point)

    @_reading()
    def of(self, window: Window | None, element: Element) -> Receiver:
        """An element without a name is judged by how it looks, even under another window."""
        receiver = Receiver.of_element(element)
        if receiver.labels or receiver.role in roles.TAKE_TEXT or not (window and element.box):
            return receiver
        try:
            frame = self._camera.of_window(self._surface, window)
        except (ProblemError, UnsupportedError):
            return UNREAD
        if not frame.area.contains(element.box.center):
            return UNREAD
        return self._control_at(frame, element.box.center)

    @_reading()
    def focused_in_tree(self, window: Window | None) -> Receiver:
        if window is None or not self._surface.has_trees:
            return UNREAD
        # An open menu takes the keys, though the toolkit may say that the focus has not moved.
        popups = popups_of(window, self._surface.stack())
        if popups and (item := _menu_choice(self._elements(window), popups[0])):
            return item
        element = self._surface.elements.focused(window)
        return Receiver.of_element(element) if element else UNREAD

    @_reading()
    def focused_in_pixels(self, window: Window | None) -> Receiver:
        return Receiver.of_control(self._grounder.focused_field(self._image_of(window)))

    @_reading()
    def default_button(self, window: Window | None) -> Receiver:
        """The button that Enter presses when another control has the focus."""
        defaults = (e for e in self._elements(window) if "default" in e.states)
        return next(map(Receiver.of_element, defaults), UNREAD)

    @_reading()
    def question(self, window: Window | None, control: Element | None) -> list[str]:
        """The title and texts of the dialog or window around a control."""
        elements = _dialog_around(self._elements(window), control)
        texts = [e.name for e in elements if e.role in _TEXT_ROLES and e.name]
        if not any(element.role == "label" for element in elements):
            texts += (t.text for t in self._grounder.read(self._image_of(window)).texts)
        return [window.title if window else "", *texts]

    def _control_at(self, frame: Frame, point: Point) -> Receiver:
        spot = frame.to_pixels(Rect(point.x, point.y, 1, 1))
        return Receiver.of_control(self._grounder.control_at(frame.image, spot.x1, spot.y1))

    def _elements(self, window: Window | None) -> Sequence[Element]:
        surface = self._surface
        tree = window and surface.has_trees and surface.elements.tree(window, _WINDOW_QUERY)
        return tree.elements if tree else ()

    def _image_of(self, window: Window | None) -> Image:
        if window is None:
            return self._camera.grab(self._surface, self._surface.monitors[0].bounds).image
        return self._camera.of_window(self._surface, window).image


def _from_path(path: Sequence[Element]) -> Receiver:
    """The nearest control, with the text of what lies on it."""
    texts: list[str] = []
    for element in path:
        if element.role in roles.INTERACTIVE:
            return Receiver.of_element(element, *texts)
        if element.role in ("label", "image", "heading"):
            texts.append(element.name)
    # Pages make buttons out of plain text and pictures too.
    return Receiver.of_element(path[0]) if texts and texts[0] == path[0].name != "" else UNREAD


def _menu_choice(elements: Sequence[Element], popup: Window) -> Receiver | None:
    items = [e for e in elements if e.role == "menuitem" and e.box]
    items = [item for item in items if item.box and popup.bounds.contains(item.box.center)]
    if chosen := [item for item in items if item.states & {"selected", "focused"}]:
        return Receiver.of_element(chosen[-1])
    # Qt does not tell which item is highlighted, so it could be any of them.
    names = [item.name for item in items if "disabled" not in item.states]
    return Receiver("accessibility", "menuitem", (" / ".join(names), *names)) if names else None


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
