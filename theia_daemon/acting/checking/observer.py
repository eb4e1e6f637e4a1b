"""Looks before and after an action, and says what changed."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from theia_daemon.acting.context import Context
from theia_daemon.finding.listing import Difference, compare
from theia_daemon.finding.locator import Lookup
from theia_daemon.finding.trees import read_tree
from theia_daemon.models.base import Edges, ImageOptions, InlineImage
from theia_daemon.models.receipts import Changes, ElementChange
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.comparing import changed_regions, has_changed
from theia_daemon.seeing.frame import Frame
from theia_daemon.seeing.rendering import Mark
from theia_daemon.sessions.session import Session
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import covering, disclosed, has_caught_up, window_reached
from theia_native.desktop import Window
from theia_native.elements import Element, Tree, TreeQuery
from theia_native.errors import WindowGoneError

_FIRST_CHANGE_S = 0.3
_STILL_S = 0.1
_PORTAL_LAG_S = 0.4
"""A portal's stream shows the screen this much later, at a few frames a second."""
_POLL_S = 0.015
_IDLE_LOOKS = 3
_QUERY = TreeQuery(timeout=0.5, max_elements=1500)
_MAX_LISTED = 20


@dataclass(frozen=True)
class Scene:
    frame: Frame
    windows: dict[int, Window]
    active: Window | None
    window: Window | None
    """The one acted on."""
    elements: Sequence[Element] | None
    """Of that window; None when they could not all be read."""

    @property
    def focus(self) -> Element | None:
        return next((e for e in self.elements or () if "focused" in e.states), None)


class Observer:
    def __init__(self, camera: Camera, settle_timeout_s: float) -> None:
        self._camera = camera
        self._settle_timeout_s = settle_timeout_s

    def before(self, context: Context, lookup: Lookup | None) -> Scene:
        """`lookup` found the target a moment ago, and may have read the tree already."""
        surface, window, target = context.surface, context.window, context.target
        window = window or (window_reached(surface, target.center.point) if target else None)
        frame = None
        if lookup and window and (tree := lookup.tree.trees.get(window.id)):
            frame = self._screen(surface)
            if _shows_the_same(frame, lookup.frame):
                return _scene(surface, window, frame, tree)
        tree = _tree(surface, window)
        return _scene(surface, window, frame or self._screen(surface), tree)

    def changes(self, context: Context, before: Scene, expect_more: bool = True) -> Changes:
        surface, window = context.surface, before.window
        frame, settled = self._settle(context, before.frame, expect_more)
        is_current = not self._is_out_of_sight(context, before)
        if is_current and window and not has_changed(before.frame, frame):
            frame, settled, is_current = self._await_application(context, window, frame)
        after = _scene(surface, window, context.session.frames.add(frame), _tree(surface, window))
        regions = changed_regions(before.frame, after.frame)
        opened, closed = _only_in(after, before), _only_in(before, after)
        changes = Changes(
            changed=bool(regions or opened or closed),
            settled=settled,
            regions=list(map(Edges.of, regions)),
            windows_opened=opened,
            windows_closed=closed,
            focus_changed=(before.active and before.active.id)
            != (after.active and after.active.id),
            frame_id=frame.id,
        )
        if before.elements is not None and after.elements is not None:
            found = compare(before.elements, after.elements, ("name", "value", "states"))
            changes.elements_appeared = _listed(found, "appeared")
            changes.elements_gone = _listed(found, "gone")
            changes.elements_changed = _listed(found, "changed")
            changes.changed = changes.changed or bool(found)
            old, new = before.focus, after.focus
            changes.focus_changed |= (old and old.handle) != (new and new.handle)
            changes.focused_element = _summary(new) if new else None
        changes.changed = (
            changes.changed or changes.focus_changed or (False if is_current else None)
        )
        return changes

    def picture(
        self,
        surface: Surface,
        session: Session,
        options: ImageOptions | None,
        changes: Changes | None = None,
    ) -> InlineImage | None:
        """The screen afterwards, with the changes outlined."""
        if options is None:
            return None
        if changes and changes.frame_id:
            marks = [Mark(region.rect.grow(2)) for region in changes.regions or []]
            return session.images.inline(session.frames.get(changes.frame_id), options, marks)
        return session.images.inline(session.frames.add(self._screen(surface)), options)

    def _is_out_of_sight(self, context: Context, before: Scene) -> bool:
        """Whether it acted where neither the screen nor the compared tree would show it."""
        if (element := context.receiver.element) and element.box is None:
            return True
        window = before.window
        return bool(
            window and before.elements is None and covering(window, context.surface.stack())
        )

    def _screen(self, surface: Surface) -> Frame:
        return self._camera.grab(surface, surface.bounds, "virtual_desktop")

    def _settle(self, context: Context, before: Frame, expect_more: bool) -> tuple[Frame, bool]:
        """Wait briefly for a first change, and then for stillness."""
        started = time.monotonic()
        lag = _PORTAL_LAG_S if context.surface.platform == "wayland-portal" else 0
        last, quiet_until = before, started + lag + (_FIRST_CHANGE_S if expect_more else 0)
        while True:
            looked_at, frame = time.monotonic(), self._screen(context.surface)
            if has_changed(last, frame):
                last, quiet_until = frame, time.monotonic() + lag + _STILL_S
            elif looked_at >= quiet_until:
                return frame, True
            if looked_at - started >= self._settle_timeout_s or context.pace.stop.reason:
                return frame, False
            time.sleep(_POLL_S)

    def _await_application(
        self, context: Context, window: Window, last: Frame
    ) -> tuple[Frame, bool, bool]:
        """An unchanged screen means nothing until its program is idle. Also says whether it is."""
        deadline, idle_looks = time.monotonic() + self._settle_timeout_s, 0
        while idle_looks < _IDLE_LOOKS:
            caught_up = has_caught_up(context.surface, window)
            time.sleep(_POLL_S)
            if has_changed(last, frame := self._screen(context.surface)):
                return (*self._settle(context, frame, expect_more=False), True)
            idle_looks = idle_looks + 1 if caught_up is not False else 0
            if time.monotonic() > deadline or context.pace.stop.reason:
                return frame, False, False
        return frame, True, bool(caught_up)


def _shows_the_same(screen: Frame, part: Frame) -> bool:
    return np.array_equal(screen.cut(part.area), part.pixels)


def _tree(surface: Surface, window: Window | None) -> Tree | None:
    if window and surface.has_trees:
        with contextlib.suppress(WindowGoneError):
            return read_tree(surface, surface.windows.get(window.id), _QUERY)
    return None


def _scene(surface: Surface, window: Window | None, frame: Frame, tree: Tree | None) -> Scene:
    elements = tree.elements if tree and tree.truncated in (None, "large_container") else None
    windows = {w.id: w for w in disclosed(surface, surface.stack())}
    return Scene(frame, windows, surface.active_window(), window, elements)


def _only_in(scene: Scene, other: Scene) -> list[WindowInfo]:
    return [WindowInfo.of(w) for w in scene.windows.values() if w.id not in other.windows]


def _listed(differences: Sequence[Difference], change: str) -> list[ElementChange]:
    return [
        _summary(d.element, d.fields)
        for d in differences
        if d.change == change and (d.element.name or d.element.role not in ("group", "other"))
    ][:_MAX_LISTED]


def _summary(element: Element, fields: Sequence[str] = ()) -> ElementChange:
    # Some toolkits name a cell or a combo box after its content.
    names_value = element.role == "cell" or (element.value and element.value == element.name)
    return ElementChange(
        role=element.role,
        name="" if names_value and element.role != "label" else element.name[:80],
        box=Edges.of(element.box) if element.box else None,
        fields=list(fields) or None,
    )
