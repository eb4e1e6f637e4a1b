"""Turns a named area into a frame. Every pixel that leaves the desktop passes through here."""

from dataclasses import replace

import numpy as np

from theia_daemon.finding.windows import covering, popups_of, require_active, select_window
from theia_daemon.link import View
from theia_daemon.metrics import Metrics
from theia_daemon.models.base import Area, Scope
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.frame import Frame, Provenance
from theia_daemon.seeing.store import FrameStore
from theia_native.desktop import Window
from theia_native.geometry import Point, Rect


def require_on_screen(view: View, point: Point, field: str = "x, y") -> None:
    if view.monitor_at(point) is None:
        monitors = "; ".join(
            f"x {m.bounds.x} to {m.bounds.right - 1}, y {m.bounds.y} to {m.bounds.bottom - 1}"
            for m in view.monitors
        )
        raise ProblemError(
            "off_screen",
            f"{field}: ({point.x}, {point.y}) is on no monitor. The monitors cover {monitors}.",
            "Give a point in desktop coordinates.",
        )


class Camera:
    def __init__(self, frames: FrameStore, bounds: Bounds, metrics: Metrics) -> None:
        self._frames = frames
        self._bounds = bounds
        self._metrics = metrics

    def capture(
        self, view: View, area: Area, default: Scope = "primary", *, with_popups: bool = False
    ) -> Frame:
        """`with_popups` widens a window's area to its open menus, which may overhang it."""
        if area.window is not None:
            return self.of_window(view, select_window(view, self._bounds, area.window), with_popups)
        if area.region is not None:
            return self._of_screen(view, area.region.rect, "region")
        if area.monitor is not None:
            return self._of_screen(view, _monitor_bounds(view, area.monitor), "monitor")
        scope = area.scope or default
        if scope in ("primary", "virtual_desktop"):
            whole = view.monitors[0].bounds if scope == "primary" else view.bounds
            return self._of_screen(view, whole, scope)
        window = require_active(view)
        self._bounds.require_window(window)
        rect = window.client if scope == "active_client" else window.bounds
        if with_popups:
            rect = Rect.around([rect, *(p.bounds for p in popups_of(window, view.stack()))])
        return self.grab(view, rect, scope, window)

    def of_window(self, view: View, window: Window, with_popups: bool = False) -> Frame:
        """The window's own content, even where others cover it; or a refusal."""
        if window.state == "minimized":
            raise ProblemError("covered", "The window is minimised.", "Restore it first.")
        stack = view.stack()
        if not covering(window, stack):
            popups = popups_of(window, stack) if with_popups else []
            rect = Rect.around([window.bounds, *(popup.bounds for popup in popups)])
            return self.grab(view, rect, "window", window)
        capture = view.grab_window(window)
        return Frame(capture.pixels, Provenance(capture.area, "window", view.monitors, window))

    def grab(
        self, view: View, rect: Rect, scope: str = "region", window: Window | None = None
    ) -> Frame:
        """What the screen shows there, black where the policy hides it."""
        area = rect.intersect(view.bounds)
        if area is None:
            screen = view.bounds
            raise ProblemError(
                "off_screen",
                f"{scope}: lies outside the desktop, which is {screen.width}x{screen.height}"
                f" from ({screen.x}, {screen.y}).",
                "Name an area on the desktop.",
            )
        with self._metrics.phase("capture"):
            capture = view.grab(area)
        self._frames.touch()
        frame = Frame(capture.pixels, Provenance(area, scope, view.monitors, window, area != rect))
        hidden = self._bounds.hidden_parts(view, area)
        return _blacked_out(frame, hidden) if hidden else frame

    def pixel(self, view: View, point: Point) -> list[int]:
        require_on_screen(view, point)
        return self._of_screen(view, Rect(point.x, point.y, 1, 1), "region").rgb(point)

    def _of_screen(self, view: View, rect: Rect, scope: str) -> Frame:
        self._bounds.require_visible(view, rect)
        return self.grab(view, rect, scope)


def _monitor_bounds(view: View, index: int) -> Rect:
    if index >= len(view.monitors):
        raise ProblemError(
            "monitor_not_found",
            f"monitor: the highest index is {len(view.monitors) - 1}.",
            "GET /monitors lists them.",
        )
    return view.monitors[index].bounds


def _blacked_out(frame: Frame, parts: list[Rect]) -> Frame:
    pixels = np.array(frame.pixels)
    for box in map(frame.to_pixels, parts):
        pixels[box.y1 : box.y2, box.x1 : box.x2] = 0
    return replace(frame, pixels=pixels)
