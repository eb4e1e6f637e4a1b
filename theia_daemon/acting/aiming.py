"""From a place to a point, and the check that the point still means the same."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from theia_daemon.acting.job import Job
from theia_daemon.finding.locator import LONE_TARGET, Locator, Sighting, require_current_layout
from theia_daemon.finding.remembered import surroundings
from theia_daemon.finding.snapshots import Referent, Snapshots
from theia_daemon.finding.trees import Parents, is_overlaid
from theia_daemon.finding.windows import belongs_to, select_window
from theia_daemon.models.actions import Placed
from theia_daemon.models.base import XY, Area, Edges
from theia_daemon.models.locating import Target, TargetResult
from theia_daemon.models.receipts import AimedAt
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError, invalid
from theia_daemon.seeing.camera import Camera, require_on_screen
from theia_daemon.seeing.comparing import looks_same
from theia_daemon.seeing.frame import Frame
from theia_daemon.seeing.store import FrameStore
from theia_native.desktop import Window
from theia_native.errors import UnsupportedError
from theia_native.geometry import Point, Rect

_PATCH_WIDTH, _PATCH_HEIGHT = 96, 20
_ANCHOR_INSET = 4


@dataclass(frozen=True)
class Aim:
    point: Point
    window: Window | None = None
    """The window that must be the one at the point."""
    recheck: Callable[[], None] = lambda: None


def anchored(box: Rect, anchor: str) -> Point:
    """A point just inside the middle of one edge, or the centre."""
    center = box.center
    across, down = min(_ANCHOR_INSET, box.width // 4), min(_ANCHOR_INSET, box.height // 4)
    return {
        "top_center": Point(center.x, box.y + down),
        "bottom_center": Point(center.x, box.bottom - 1 - down),
        "left_center": Point(box.x + across, center.y),
        "right_center": Point(box.right - 1 - across, center.y),
    }.get(anchor, center)


def _covered(detail: str) -> ProblemError:
    return ProblemError("covered", detail, "Bring it to the front first, or act on it by ref.")


def _stale(detail: str) -> ProblemError:
    return ProblemError("stale_target", detail, "Look again, then act on what is there now.")


class Aimer:
    def __init__(
        self,
        camera: Camera,
        frames: FrameStore,
        locator: Locator,
        snapshots: Snapshots,
        bounds: Bounds,
    ) -> None:
        self._camera = camera
        self._frames = frames
        self._locator = locator
        self._snapshots = snapshots
        self._bounds = bounds

    def aim(self, job: Job, action: Placed) -> Aim:
        if action.ref is not None:
            return self.at_element(job, self._snapshots.resolve(job.view, action.ref), action)
        if action.target is not None or action.target_id is not None:
            return self._at_target(job, action)
        if action.x is None or action.y is None:
            return self.at_point(job, self.pointer(job), self._named_window(job, action))
        point = Point(action.x, action.y)
        aim = self.at_point(job, point, self._named_window(job, action))
        if action.frame_id is None:
            return aim
        frame = self._frames.get(action.frame_id)
        require_current_layout(job.view, frame)
        if not frame.area.contains(point):
            raise invalid("x, y", "lies outside that frame", "Give it in desktop coordinates.")
        return Aim(point, aim.window, lambda: self._require_same_patch(job, frame, point))

    def at_point(
        self, job: Job, point: Point, window: Window | None = None, field: str = "x, y"
    ) -> Aim:
        require_on_screen(job.view, point, field)
        job.receipt.target = AimedAt(center=XY.of(point))
        job.aim_at(window)
        return Aim(point, window)

    def at_element(self, job: Job, referent: Referent, action: Placed | None = None) -> Aim:
        element, window = referent.element, referent.window
        box = element.box and element.box.intersect(job.view.bounds)
        if box is None or "offscreen" in element.states:
            raise _covered("The element is hidden or scrolled out of view.")
        point = anchored(box, action.click_anchor if action else "center")
        self.at_point(job, point, window)
        job.receipt.target = AimedAt(center=XY.of(point), box=Edges.of(box))

        def recheck() -> None:
            there = job.window
            if there and there.kind == "popup" and box.intersect(there.bounds) != box:
                raise _covered("An open menu or list of the window lies over that element.")
            if referent.in_tree:
                _require_reachable(job, point, element.handle, referent.snapshot.parents)

        return Aim(point, window, recheck)

    def pointer(self, job: Job) -> Point:
        point = job.pointer()
        if point is None:
            raise UnsupportedError(
                "This desktop does not tell where the pointer is.", "Move it to a point first."
            )
        return point

    def confirm(self, job: Job, aim: Aim) -> Window | None:
        """Check the place again, just before touching it. Returns the window that is there."""
        there = job.view.window_at(aim.point)
        self._bounds.require_window(there)
        if aim.window and not (there and belongs_to(there, aim.window)):
            raise _covered("Another window lies over that place, or its window has moved.")
        job.aim_at(there)
        aim.recheck()
        job.view.desktop.input.ensure_ready(there)
        return there

    def _named_window(self, job: Job, action: Placed) -> Window | None:
        if action.window is None:
            return None
        return select_window(job.view, self._bounds, action.window)

    def _at_target(self, job: Job, action: Placed) -> Aim:
        if action.target is not None:
            options = self._locator.options(action, acting=True)
            targets = [Target(id=LONE_TARGET, description=action.target)]
            area = Area(window=action.window)
            sighting = self._locator.look(area, action.frame_id, targets, options)
            require_current_layout(job.view, sighting.frame)
            sighting.require_found()
        elif job.plan and job.plan.sighting:
            sighting = job.plan.sighting
        else:
            raise invalid("target_id", "goes only in a plan", "Give a description as target.")
        found = next(
            t for t in sighting.result.targets if t.id == (action.target_id or LONE_TARGET)
        )
        assert found.box is not None
        point = anchored(found.box.rect, action.click_anchor)
        window = self._named_window(job, action) or sighting.frame.origin.window
        self.at_point(job, point, window)
        job.receipt.target = AimedAt(
            center=XY.of(point), box=found.box, source=found.source, confidence=found.confidence
        )
        return Aim(point, window, lambda: self._require_same_target(job, sighting, found, point))

    def _require_same_patch(self, job: Job, frame: Frame, point: Point) -> None:
        corner = point.x - _PATCH_WIDTH // 2, point.y - _PATCH_HEIGHT // 2
        patch = Rect(*corner, _PATCH_WIDTH, _PATCH_HEIGHT).intersect(frame.area) or frame.area
        if not looks_same(frame.cut(patch), self._camera.grab(job.view, patch).pixels, frame.scale):
            raise _stale("The screen has changed at that point since the frame was captured.")

    def _require_same_target(
        self, job: Job, sighting: Sighting, found: TargetResult, point: Point
    ) -> None:
        assert found.box is not None
        frame = sighting.frame
        require_current_layout(job.view, frame)
        rows = surroundings(frame, found.box.rect)
        if not np.array_equal(frame.cut(rows), self._camera.grab(job.view, rows).pixels):
            # A hover or a caret changes pixels too, so ask again rather than give up.
            now = self._camera.grab(job.view, frame.area, frame.origin.scope, frame.origin.window)
            target = Target(id=found.id, description=found.description)
            sighting = self._locator.locate(now, [target], sighting.options)
            sighting.require_answered()
            box = sighting.result.targets[0].box
            if box is None or not box.rect.contains(point):
                raise _stale("The target has moved, changed or gone since it was found.")
        if handle := sighting.handles.get(found.id):
            _require_reachable(job, point, handle, sighting.parents)


def _require_reachable(job: Job, point: Point, handle: str, parents: Parents) -> None:
    if job.window and is_overlaid(job.view, job.window, point, handle, parents):
        raise _covered("Another element of the window lies over that one.")
