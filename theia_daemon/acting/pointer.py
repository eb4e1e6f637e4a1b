"""Moving, clicking, dragging and scrolling."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import pytweening

from theia_daemon.acting.aiming import Aim, Aimer
from theia_daemon.acting.job import Job, Prepared
from theia_daemon.models import actions as a
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.reader import NOTHING, Seen
from theia_daemon.seeing.camera import require_on_screen
from theia_native.geometry import Point, Rect

_GLIDE_STEP_S = 0.01
# Toolkits tell a drag from a click by motion between the press and the release, at a human pace.
_MIN_DRAG_S = 0.08
_PAUSE_BEFORE_DROP_S = 0.05
_NOTCHES_AT_ONCE = 5


def glide_path(start: Point, end: Point, steps: int, tween: str, within: Rect) -> list[Point]:
    """Ends exactly at `end`. A curve that overshoots is kept on the desktop."""
    ease = getattr(pytweening, tween)
    path = []
    for step in range(1, steps):
        share = ease(step / steps)
        x = round(start.x + (end.x - start.x) * share)
        y = round(start.y + (end.y - start.y) * share)
        path.append(
            Point(min(max(x, within.x), within.right - 1), min(max(y, within.y), within.bottom - 1))
        )
    return [*path, end]


def _glide(job: Job, end: Point, seconds: float, tween: str = "linear") -> None:
    start = job.pointer() if seconds else None
    steps = max(1, round(seconds / _GLIDE_STEP_S)) if start else 1
    for point in glide_path(start or end, end, steps, tween, job.view.bounds):
        job.pause(seconds / steps)
        job.move_pointer(point)


class PointerActions:
    def __init__(self, aimer: Aimer, policy: Policy) -> None:
        self._aimer = aimer
        self._policy = policy

    def move(self, job: Job, action: a.Move | a.MoveRelative) -> Prepared:
        if isinstance(action, a.Move):
            aim = self._aimer.aim(job, action)
        else:
            end = self._offset(job, action.dx, action.dy)
            aim = self._aimer.at_point(job, end, field="dx, dy")

        def send() -> None:
            job.commit()
            _glide(job, aim.point, action.duration, action.tween)

        return Prepared(send, lambda: self._confirm(job, aim), repeatable=action.action == "move")

    def click(self, job: Job, action: a.Click) -> Prepared:
        return self.click_at(job, self._aimer.aim(job, action), action)

    def click_at(self, job: Job, aim: Aim, action: a.Click | None = None) -> Prepared:
        """Without an action, one plain click."""
        click, seen = action or a.Click(action="click"), NOTHING

        def check() -> None:
            nonlocal seen
            self._check_modifiers(job, click.modifiers)
            seen = self._check_press(job, aim, click.count)

        def send() -> None:
            self._approach(job, aim, click)
            with job.holding(click.modifiers):
                for count in range(1, click.count + 1):
                    if count > 1:
                        job.pause(click.interval)
                    # A later click of a slow series lands on whatever the first one opened.
                    if count > 1 and click.interval:
                        self._check_press(job, Aim(aim.point, aim.window), count)
                    job.hands.button(click.button, True, count)
                    job.hands.button(click.button, False, count)
            self._policy.note_click(job.window, seen)
            job.clicked = aim.point
            if job.plan and job.window and job.window.kind != "popup":
                job.plan.focus, job.plan.clicked = job.window, job.clicked

        return Prepared(send, check)

    def button(self, job: Job, action: a.MouseButton) -> Prepared:
        down = action.action == "mouse_down"
        aim = self._aimer.aim(job, action)

        def send() -> None:
            self._approach(job, aim, action)
            job.hands.button(action.button, down)

        def check() -> None:
            # Releasing over a menu item chooses it, so a release elsewhere is judged like a press.
            if down or not job.hands.buttons or aim.point != job.hands.pressed_at:
                self._check_press(job, aim)

        return Prepared(send, check)

    def drag(self, job: Job, action: a.Drag | a.DragRelative | a.DragPath) -> Prepared:
        points, seconds = self._route(job, action)
        end = self._aimer.at_point(job, points[-1])
        start = self._aimer.at_point(job, points[0])

        def check() -> None:
            self._check_modifiers(job, action.modifiers)
            for aim in (end, start):
                self._check_press(job, aim)

        def send() -> None:
            job.commit()
            job.move_pointer(start.point)
            with job.holding(action.modifiers):
                job.hands.button(action.button, down=True)
                job.pause(action.hold_after_down)
                for _, point in pairwise(points):
                    shortest = _MIN_DRAG_S / (len(points) - 1)
                    _glide(job, point, max(seconds, shortest), action.tween)
                job.pause(_PAUSE_BEFORE_DROP_S)
                job.hands.button(action.button, down=False)

        return Prepared(send, check)

    def scroll(self, job: Job, action: a.Scroll) -> Prepared:
        aim = self._aimer.aim(job, action)

        def check() -> None:
            self._check_modifiers(job, action.modifiers)
            self._confirm(job, aim)

        def send() -> None:
            job.commit()
            job.move_pointer(aim.point)
            up, right = action.clicks, action.horizontal
            with job.holding(action.modifiers):
                while up or right:
                    job.checkpoint()
                    burst = [max(-_NOTCHES_AT_ONCE, min(_NOTCHES_AT_ONCE, n)) for n in (up, right)]
                    with job.hands.sending() as device:
                        device.scroll(*burst)
                    up, right = up - burst[0], right - burst[1]

        return Prepared(send, check)

    def _approach(self, job: Job, aim: Aim, action: a.Click | a.MouseButton) -> None:
        if action.duration:
            _glide(job, aim.point, action.duration, action.tween)
            self._check_press(job, aim)  # The screen has had time to change.
        job.commit()
        job.move_pointer(aim.point)

    def _confirm(self, job: Job, aim: Aim) -> None:
        self._aimer.confirm(job, aim)

    def _check_press(self, job: Job, aim: Aim, count: int = 1) -> Seen:
        window = self._aimer.confirm(job, aim)
        seen = self._policy.check_click(job, window, aim.point, count)
        if seen.source != "accessibility":
            # Reading pixels takes long enough for a window to open over the place.
            self._aimer.confirm(job, replace(aim, window=window))
        return seen

    def _check_modifiers(self, job: Job, modifiers: Sequence[str]) -> None:
        if modifiers:
            job.view.desktop.input.check_keys(modifiers)
            self._policy.check_keys([*job.hands.keys, *modifiers], modifiers)

    def _offset(self, job: Job, dx: int, dy: int) -> Point:
        start = self._aimer.pointer(job)
        return Point(start.x + dx, start.y + dy)

    def _route(
        self, job: Job, action: a.Drag | a.DragRelative | a.DragPath
    ) -> tuple[list[Point], float]:
        """Its points, all on a monitor, and the seconds between two of them."""
        if isinstance(action, a.DragPath):
            named = {f"points[{i}]": point.point for i, point in enumerate(action.points)}
            seconds = action.duration_per_segment
        elif isinstance(action, a.Drag):
            named = {"x1, y1": Point(action.x1, action.y1), "x2, y2": Point(action.x2, action.y2)}
            seconds = action.duration
        else:
            end = self._offset(job, action.dx, action.dy)
            named, seconds = {"pointer": self._aimer.pointer(job), "dx, dy": end}, action.duration
        for field, point in named.items():
            require_on_screen(job.view, point, field)
        return list(named.values()), seconds
