"""Waits for a condition on the desktop. It sends no input and takes no turn."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from theia_daemon.finding.locator import LONE_TARGET, Locator, require_current_layout
from theia_daemon.finding.snapshots import Snapshots
from theia_daemon.finding.trees import TreeSource
from theia_daemon.finding.windows import matching_windows
from theia_daemon.link import DesktopLink, View
from theia_daemon.metrics import elapsed_ms
from theia_daemon.models.base import Area, Region
from theia_daemon.models.conditions import Condition, WaitResult
from theia_daemon.models.locating import Target, folded
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.camera import Camera, require_on_screen
from theia_daemon.seeing.comparing import has_changed
from theia_daemon.seeing.frame import Frame
from theia_daemon.seeing.store import FrameStore
from theia_grounding.grounder import Grounder

_MAX_WAITS = 32
_POLL_S = 0.04
_REREAD_S = 1.0

Sign = dict[str, Any] | None
"""The fields of a WaitResult when the subject is there; None when it is not."""
Probe = Callable[[View], Sign]


def colours_match(actual: list[int], wanted: list[int], tolerance: int) -> bool:
    return all(abs(a - w) <= tolerance for a, w in zip(actual, wanted, strict=True))


class Waiter:
    def __init__(
        self,
        link: DesktopLink,
        camera: Camera,
        frames: FrameStore,
        locator: Locator,
        trees: TreeSource,
        snapshots: Snapshots,
        grounder: Grounder,
        bounds: Bounds,
    ) -> None:
        self._link = link
        self._camera = camera
        self._frames = frames
        self._locator = locator
        self._trees = trees
        self._snapshots = snapshots
        self._grounder = grounder
        self._bounds = bounds
        self._seats = threading.BoundedSemaphore(_MAX_WAITS)

    @contextmanager
    def seat(self) -> Iterator[None]:
        """For a wait that takes no turn: each holds a thread, so their number is bounded."""
        if not self._seats.acquire(blocking=False):
            raise ProblemError("busy", f"{_MAX_WAITS} waits are under way.", "Try again shortly.")
        try:
            yield
        finally:
            self._seats.release()

    def check(self, view: View, condition: Condition) -> None:
        """Refuses a condition that cannot be watched."""
        if condition.region:
            self._camera.capture(view, Area(region=condition.region))
        if condition.pixel:
            require_on_screen(view, condition.pixel.point, "pixel")
        if condition.ref:
            self._snapshots.recorded(condition.ref)

    def prepare(self, view: View, condition: Condition) -> Probe:
        """Notes how the screen looks now, for a condition that compares with it."""
        self.check(view, condition)
        if condition.screen:
            return self._screen_probe(view, condition)
        if pixel := condition.pixel:
            return lambda now: _sign(
                colours_match(self._camera.pixel(now, pixel.point), pixel.rgb, pixel.tolerance)
            )
        if ref := condition.ref:
            return lambda now: self._element_sign(now, ref, condition.state)
        if condition.target or condition.text:
            return self._content_probe(condition)
        return lambda now: self._window_sign(now, condition)

    def wait(
        self, condition: Condition, probe: Probe, pause: Callable[[float], None]
    ) -> WaitResult:
        """`pause` sleeps, and raises to end the wait early."""
        started = time.perf_counter()
        while True:
            sign = probe(self._link.view())
            if (sign is None) == condition.gone:
                return WaitResult(met=True, waited_ms=elapsed_ms(started), **sign or {})
            left_s = (condition.timeout_ms - elapsed_ms(started)) / 1000
            if left_s <= 0:
                raise ProblemError(
                    "wait_timeout",
                    f"The condition did not hold within {condition.timeout_ms} ms.",
                    "Look at the screen, or wait longer with timeout_ms.",
                )
            pause(min(_POLL_S, left_s))

    def _window_sign(self, view: View, condition: Condition) -> Sign:
        assert condition.window is not None
        found = matching_windows(view, self._bounds, condition.window)
        return {"window": WindowInfo.of(found[0])} if found else None

    def _element_sign(self, view: View, ref: str, state: str | None) -> Sign:
        self._snapshots.recorded(ref)  # A dropped snapshot does not mean that the element went.
        try:
            element = self._snapshots.current(view, ref).element
        except ProblemError as problem:
            if problem.code != "stale_ref":
                raise
            return None
        if state is None:
            return _sign(element.box is not None and "offscreen" not in element.states)
        if state == "enabled":
            return _sign("disabled" not in element.states)
        return _sign(state in element.states)

    def _screen_probe(self, view: View, condition: Condition) -> Probe:
        area = Area(region=condition.region, window=condition.window)

        def look(now: View) -> Frame:
            if area.names_area:
                return self._camera.capture(now, area)
            return self._camera.grab(now, now.bounds)

        if condition.frame_id:
            last = self._frames.get(condition.frame_id)
            require_current_layout(view, last)
            area = Area(region=Region.of(last.area))
        else:
            last = look(view)
        still_since: float | None = None

        def probe(now: View) -> Sign:
            nonlocal last, still_since
            frame = look(now)
            changed = has_changed(last, frame)
            if condition.screen == "changed":
                return _sign(changed)
            if changed or still_since is None:
                last, still_since = frame, time.perf_counter()
            return _sign(elapsed_ms(still_since) >= condition.still_ms)

        return probe

    def _content_probe(self, condition: Condition) -> Probe:
        area = Area(region=condition.region, window=condition.window)
        targets = [Target(id=LONE_TARGET, description=condition.target)] if condition.target else []
        seen: tuple[str, float, Sign] = "", 0.0, None

        def probe(view: View) -> Sign:
            nonlocal seen
            try:
                frame = self._locator.capture(view, area, targets)
            except ProblemError as problem:
                if problem.code != "window_not_found":
                    raise
                return None
            if frame.image.key != seen[0] or time.monotonic() - seen[1] > _REREAD_S:
                if targets:
                    sign = self._target_sign(frame, targets)
                else:
                    sign = _sign(self._shows(view, frame, folded(condition.text or "")))
                seen = frame.image.key, time.monotonic(), sign
            return seen[2]

        return probe

    def _target_sign(self, frame: Frame, targets: list[Target]) -> Sign:
        sighting = self._locator.locate(frame, targets, self._locator.options(acting=True))
        sighting.require_answered()
        found = sighting.result.targets[0]
        return None if found.status == "not_found" else {"center": found.center, "box": found.box}

    def _shows(self, view: View, frame: Frame, text: str) -> bool:
        controls = self._trees.visible_in(view, frame, fresh=True).controls
        if any(text in folded(part) for c in controls for part in (c.name, c.value)):
            return True
        # Spaces are the least certain part of reading pixels.
        read = "".join(piece.text for piece in self._grounder.read(frame.image).texts)
        return text.replace(" ", "") in folded(read).replace(" ", "")


def _sign(present: bool) -> Sign:
    return {} if present else None
