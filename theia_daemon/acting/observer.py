"""Looks before and after an action, and says what changed."""

import contextlib
import time
from collections.abc import Sequence
from dataclasses import dataclass

from theia_daemon.acting.job import Job
from theia_daemon.finding.listing import Difference, compare
from theia_daemon.link import View
from theia_daemon.models.base import Edges, ImageOptions, InlineImage
from theia_daemon.models.receipts import Changes, ElementChange
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.policy.bounds import Bounds
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.comparing import changed_regions, has_changed
from theia_daemon.seeing.frame import Frame
from theia_daemon.seeing.rendering import Mark, Renderer
from theia_daemon.seeing.store import FrameStore
from theia_native.desktop import Window
from theia_native.elements import Element, TreeQuery
from theia_native.errors import NotRespondingError, UnsupportedError, WindowGoneError

_FIRST_CHANGE_S = 0.3
_STILL_S = 0.1
_PORTAL_LAG_S = 0.4
"""A portal's stream shows the screen this much later, at a few frames a second."""
_POLL_S = 0.015
_QUERY = TreeQuery(timeout=0.5, max_elements=1500)
_MAX_LISTED = 20


@dataclass(frozen=True)
class Scene:
    frame: Frame
    windows: dict[int, Window]
    active: Window | None
    elements: Sequence[Element] | None
    """Of the window acted on; None when they could not all be read."""

    @property
    def focus(self) -> Element | None:
        return next((e for e in self.elements or () if "focused" in e.states), None)


class Observer:
    def __init__(
        self,
        camera: Camera,
        frames: FrameStore,
        renderer: Renderer,
        bounds: Bounds,
        settle_timeout_s: float,
    ) -> None:
        self._camera = camera
        self._frames = frames
        self._renderer = renderer
        self._bounds = bounds
        self._settle_timeout_s = settle_timeout_s

    def scene(self, job: Job, frame: Frame | None = None) -> Scene:
        view, target = job.view, job.receipt.target
        window = job.window or (view.window_at(target.center.point) if target else None)
        elements = _elements(view, window) if self._bounds.allows(window) else None
        windows = {w.id: w for w in view.stack() if self._bounds.allows(w)}
        return Scene(frame or self._screen(view), windows, view.active_window(), elements)

    def changes(self, job: Job, before: Scene, expect_more: bool = True) -> Changes:
        frame, settled = self._settle(job, before.frame, expect_more)
        after = self.scene(job, self._frames.add(frame))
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
            changes.changed |= bool(found)
            old, new = before.focus, after.focus
            changes.focus_changed |= (old and old.handle) != (new and new.handle)
            changes.focused_element = _summary(new) if new else None
        changes.changed |= changes.focus_changed
        return changes

    def picture(
        self, view: View, options: ImageOptions | None, changes: Changes | None = None
    ) -> InlineImage | None:
        """The screen afterwards, with the changes outlined."""
        if options is None:
            return None
        if changes and changes.frame_id:
            marks = [Mark(region.rect.grow(2)) for region in changes.regions or []]
            return self._renderer.inline(self._frames.get(changes.frame_id), options, marks)
        return self._renderer.inline(self._frames.add(self._screen(view)), options)

    def _screen(self, view: View) -> Frame:
        return self._camera.grab(view, view.bounds, "virtual_desktop")

    def _settle(self, job: Job, before: Frame, expect_more: bool) -> tuple[Frame, bool]:
        """Wait briefly for a first change, and then for stillness."""
        started = time.monotonic()
        lag = _PORTAL_LAG_S if job.view.desktop.platform == "wayland-portal" else 0
        last, quiet_until = before, started + lag + (_FIRST_CHANGE_S if expect_more else 0)
        while True:
            looked_at, frame = time.monotonic(), self._screen(job.view)
            if has_changed(last, frame):
                last, quiet_until = frame, time.monotonic() + lag + _STILL_S
            elif looked_at >= quiet_until:
                return frame, True
            if looked_at - started >= self._settle_timeout_s or job.stop.reason:
                return frame, False
            time.sleep(_POLL_S)


def _elements(view: View, window: Window | None) -> Sequence[Element] | None:
    if window is None or not view.has_trees:
        return None
    with contextlib.suppress(NotRespondingError, UnsupportedError, WindowGoneError):
        tree = view.desktop.accessibility.tree(view.desktop.windows.get(window.id), _QUERY)
        if tree and tree.truncated in (None, "large_container"):
            return tree.elements
    return None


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
