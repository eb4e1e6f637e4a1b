"""Reads what an action is about to touch: from the tree, or else from pixels.

A reading that fails raises; it never passes for "nothing there".
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from theia_daemon.finding.receiver import UNREAD, Receiver
from theia_daemon.finding.trees import within
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import is_in_browser_toolbar
from theia_grounding.grounder import Grounder
from theia_grounding.types import GroundingError, Image, Text
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element, Tree, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError
from theia_native.geometry import Point, Rect
from theia_native.roles import Roles

_REACH_X, _REACH_Y = 480, 90
_QUESTION_X, _QUESTION_Y, _USUAL_BUTTON_HEIGHT = 16, 12, 30
"""How far from its Yes a question is looked for, in heights of that button."""
_BORDER = 4
_TREE_S = 2.0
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
        if from_tree.is_telling:
            return from_tree
        # The tree is silent about a canvas, and about an icon button that has no name.
        reach = Rect(point.x - _REACH_X, point.y - _REACH_Y, 2 * _REACH_X, 2 * _REACH_Y)
        # With its border, a small menu would be read as one button.
        bounds = window and window.bounds.grow(-_BORDER if window.kind == "popup" else 0)
        area = (bounds and bounds.contains(point) and reach.intersect(bounds)) or reach
        return self._control_at(self.look(area), point)

    @_reading()
    def of(self, window: Window | None, element: Element) -> Receiver:
        """An element without a name is judged by how it looks, even under another window."""
        receiver = Receiver.of_element(element)
        if receiver.is_telling or not (window and element.box):
            return receiver
        try:
            frame = self._camera.of_window(self._surface, window)
        except (ProblemError, UnsupportedError):
            return UNREAD
        if not frame.area.contains(element.box.center):
            return UNREAD
        return self._control_at(frame, element.box.center)

    def focused(self, window: Window | None) -> Receiver:
        in_tree = self.focused_in_tree(window)
        return in_tree if in_tree.is_telling else self.focused_in_pixels(window)

    @_reading()
    def focused_in_tree(self, window: Window | None) -> Receiver:
        element = window and self._surface.has_trees and self._surface.elements.focused(window)
        return Receiver.of_element(element) if element else UNREAD

    @_reading()
    def focus_path(self, window: Window) -> Sequence[Element]:
        return self._surface.elements.focus_path(window)

    @_reading()
    def focused_in_pixels(self, window: Window | None) -> Receiver:
        frame = self._look_at(window)
        return Receiver.of_control(self._grounder.focused_field(frame.image), frame)

    @_reading()
    def framed_controls(self, window: Window | None) -> list[Receiver]:
        """The buttons and one-line fields that its pixels show, also under an open list."""
        frame = self._look_at(window, lists_too=True)
        return [Receiver.of_control(c, frame) for c in self._grounder.framed_controls(frame.image)]

    @_reading()
    def question(self, window: Window | None, answer: Receiver) -> list[str]:
        """The title and texts of the dialog or window around a control."""
        elements = _dialog_around(self.tree(window).elements, answer.element)
        texts = [e.name for e in elements if e.role in _TEXT_ROLES and e.name]
        if answer.source == "pixels" or not any(element.role == "label" for element in elements):
            frame = self._look_at(window)
            if answer.box and not (window and window.kind == "dialog"):
                frame = frame.part(_question_area(answer.box))
            placed = ((text.text, frame.to_desktop(text.box)) for text in self.read(frame.image))
            texts += (t for t, box in placed if not is_in_browser_toolbar(window, box, box.height))
        return [window.title if window else "", *texts]

    @_reading()
    def tree(
        self, window: Window | None, root: Element | None = None, offscreen: bool = False
    ) -> Tree:
        """Without values. Empty where there is none."""
        handle = root.handle if root else None
        query = TreeQuery(handle, timeout=_TREE_S, include_offscreen=offscreen, values=False)
        tree = window and self._surface.has_trees and self._surface.elements.tree(window, query)
        return tree or Tree(())

    @_reading()
    def read(self, image: Image) -> Sequence[Text]:
        return self._grounder.read(image).texts

    def look(self, area: Rect) -> Frame:
        return self._camera.without_tooltips(self._surface, self._camera.grab(self._surface, area))

    def _look_at(self, window: Window | None, lists_too: bool = False) -> Frame:
        if window is None:
            return self.look(self._surface.monitors[0].bounds)
        frame = self._camera.of_window(self._surface, window)
        return self._camera.without_tooltips(self._surface, frame, lists_too)

    def _control_at(self, frame: Frame, point: Point) -> Receiver:
        spot = frame.to_pixels(Rect(point.x, point.y, 1, 1))
        return Receiver.of_control(self._grounder.control_at(frame.image, spot.x1, spot.y1), frame)


def menu_names(ancestors: Sequence[Element]) -> tuple[str, ...]:
    """Of an item's ancestors, which come nearest first, the menus from the top."""
    names = (e.name for e in reversed(ancestors) if e.role in ("menu", "menuitem") and e.name)
    return tuple(dict.fromkeys(names))


def _from_path(path: Sequence[Element]) -> Receiver:
    """The nearest control, with the text of what lies on it."""
    texts: list[str] = []
    for depth, element in enumerate(path):
        if element.role in roles.INTERACTIVE:
            menus = menu_names(path[depth + 1 :])
            return replace(Receiver.of_element(element, *texts), menus=menus)
        if element.role in ("label", "image", "heading"):
            texts.append(element.name)
    # Pages make buttons out of plain text and pictures too.
    return Receiver.of_element(path[0]) if texts and texts[0] == path[0].name != "" else UNREAD


def _question_area(answer: Rect) -> Rect:
    unit = max(answer.height, _USUAL_BUTTON_HEIGHT)
    across, up = _QUESTION_X * unit, _QUESTION_Y * unit
    return Rect.from_edges(answer.x - across, answer.y - up, answer.right + across, answer.bottom)


def _dialog_around(elements: Sequence[Element], control: Element | None) -> Sequence[Element]:
    """A page draws its dialogs inside its own window."""
    by_handle = {element.handle: element for element in elements}
    holder = by_handle.get(control.handle) if control else None
    while holder is not None and holder.role not in ("dialog", "alert"):
        holder = by_handle.get(holder.parent or "")
    return elements if holder is None else within(elements, [holder])
