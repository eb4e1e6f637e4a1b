"""Accessibility trees as a step of the grounding ladder."""

import contextlib
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from theia_daemon.finding.windows import belongs_to, shown, topmost_at
from theia_daemon.link import View
from theia_daemon.policy.bounds import Bounds
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.frame import Frame
from theia_grounding.types import Control
from theia_native.desktop import Window
from theia_native.elements import INTERACTIVE_ROLES, Element, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError, WindowGoneError
from theia_native.geometry import Point

_QUERY = TreeQuery(timeout=2.0)
_MAX_WINDOWS = 6
_REUSE_S = 2.0

Parents = Mapping[str, str | None]
"""Each handle of a tree, with its parent's."""


@dataclass(frozen=True)
class VisibleTree:
    controls: tuple[Control, ...]
    parents: Parents


def is_overlaid(view: View, window: Window, point: Point, handle: str, parents: Parents) -> bool:
    """Whether another element of the same window would get a click meant for this one."""
    path = view.desktop.accessibility.path_at(window, point) or []
    reached = [element.handle for element in path if element.handle in parents]
    if not reached:  # A pop-up that the tree knew nothing of has opened since.
        return window.kind == "popup" and any(e.role in INTERACTIVE_ROLES for e in path)
    if handle in reached:
        return False
    # A toolkit's hit test may stop at a container, which proves nothing.
    ancestor = parents.get(handle)
    while ancestor is not None and ancestor != reached[0]:
        ancestor = parents.get(ancestor)
    return ancestor is None


class TreeSource:
    def __init__(self, camera: Camera, bounds: Bounds) -> None:
        self._camera = camera
        self._bounds = bounds
        self._last: tuple[object, float, VisibleTree] | None = None

    def visible_in(self, view: View, frame: Frame, fresh: bool) -> VisibleTree:
        """The elements that the frame shows. A tree tells of now, and the frame may be older."""
        stack = view.stack()
        key = frame.image.key, frame.area, stack
        last = self._last
        if last and last[0] == key and time.monotonic() - last[1] < _REUSE_S:
            return last[2]
        controls: list[Control] = []
        parents: dict[str, str | None] = {}
        now = None if fresh else self._camera.grab(view, frame.area)
        for window in self._windows_in(frame, stack) if view.has_trees else []:
            for element in _read(view, window):
                parents[element.handle] = element.parent
                if _is_shown(element, window, frame, stack, now):
                    controls.append(_as_control(element, frame))
        tree = VisibleTree(tuple(controls), parents)
        if controls and (now is None or now.image.key == frame.image.key):
            self._last = key, time.monotonic(), tree
        return tree

    def _windows_in(self, frame: Frame, stack: Sequence[Window]) -> list[Window]:
        if frame.origin.window:
            return [window for window in stack if window.id == frame.origin.window.id]
        return [
            window
            for window in shown(stack)
            if window.kind != "popup"
            and window.bounds.intersect(frame.area)
            and self._bounds.allows(window)
        ][:_MAX_WINDOWS]


def _read(view: View, window: Window) -> Sequence[Element]:
    # Without its tree, the window is still there for the steps that read pixels.
    with contextlib.suppress(NotRespondingError, UnsupportedError, WindowGoneError):
        if tree := view.desktop.accessibility.tree(window, _QUERY):
            return tree.elements
    return ()


def _is_shown(
    element: Element, window: Window, frame: Frame, stack: Sequence[Window], now: Frame | None
) -> bool:
    part = element.box and element.box.intersect(frame.area)
    if not part or "offscreen" in element.states:
        return False
    top = topmost_at(part.center, stack)
    if top is None or not belongs_to(top, window):
        return False
    if top.kind == "popup" and element.box and element.box.intersect(top.bounds) != element.box:
        return False  # It lies under the window's own open menu.
    return now is None or np.array_equal(frame.cut(part), now.cut(part))


def _as_control(element: Element, frame: Frame) -> Control:
    assert element.box is not None
    return Control(
        role=element.role,
        name=element.name,
        box=frame.to_pixels(element.box.intersect(frame.area) or element.box),
        value=element.value or "",
        description=element.description,
        enabled="disabled" not in element.states,
        key=element.handle,
        parent=element.parent or "",
    )
