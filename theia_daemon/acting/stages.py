"""The start of a batch or stage: all its targets are found and judged before its first step."""

from collections.abc import Sequence
from typing import Any

from theia_daemon.acting.job import PlanState
from theia_daemon.acting.ledger import Ledger
from theia_daemon.finding.locator import Locator, require_current_layout
from theia_daemon.finding.windows import select_window
from theia_daemon.link import DesktopLink
from theia_daemon.models import actions as a
from theia_daemon.models.base import Area
from theia_daemon.models.locating import Observation, Target, TargetResult
from theia_daemon.models.plans import BatchRequest, BatchResult, Stage, StageResult
from theia_daemon.policy.bounds import Bounds
from theia_daemon.policy.policy import Policy
from theia_grounding.types import LocateOptions


class StageOpener:
    def __init__(
        self, link: DesktopLink, locator: Locator, policy: Policy, bounds: Bounds, ledger: Ledger
    ) -> None:
        self._link = link
        self._locator = locator
        self._policy = policy
        self._bounds = bounds
        self._ledger = ledger

    def open(
        self, stage: BatchRequest | Stage, plan: PlanState, trail: BatchResult
    ) -> list[a.AnyAction]:
        """Returns its steps, with the stage's window, frame and engine filled in."""
        view = self._link.view()
        named = None if stage.window is None else select_window(view, self._bounds, stage.window)
        plan.focus, plan.clicked, plan.sighting = named or view.active_window(), None, None
        frame_id = stage.frame_id if isinstance(stage, BatchRequest) else None
        nested = stage.locate_options if isinstance(stage, Stage) else None
        options = self._locator.options(nested, stage, mode=stage.locate_mode, acting=True)
        if stage.targets or frame_id or isinstance(trail, StageResult):
            frame = self._locator.frame_for(stage, frame_id, stage.targets)
            frame_id = frame_id and frame.id  # Another, if it was cut down to a region.
            require_current_layout(view, frame)
            if isinstance(trail, StageResult):
                trail.observation = Observation(capture=frame.info())
            if stage.targets:
                plan.sighting = self._locator.locate(frame, stage.targets, options, not frame_id)
                # The trail gets a copy, since typed text is taken out of it.
                trail.locate_batch = plan.sighting.result.model_copy(deep=True)
                trail.resolved_targets = trail.locate_batch.targets
            self._ledger.scrub(trail)
        window_id = named.id if named else None
        steps = [_filled_in(step, window_id, frame_id, options) for step in stage.steps]
        if plan.sighting:
            plan.sighting.require_found()
            found = {target.id: target for target in plan.sighting.result.targets}
            for step in steps:
                if isinstance(step, a.Placed) and step.target_id:
                    self._check_found(step, found[step.target_id])
        if stage.static_screen:
            self._find_described(steps)
        return steps

    def _find_described(self, steps: Sequence[a.AnyAction]) -> None:
        """The steps' own targets, up to the first step that says that the screen will change."""
        for index, step in enumerate(steps):
            if isinstance(step, a.Placed) and step.target:
                targets = [Target(id=f"steps[{index}]", description=step.target)]
                options = self._locator.options(step, acting=True)
                area = Area(window=step.window)
                sighting = self._locator.look(area, step.frame_id, targets, options)
                sighting.require_found()
                self._check_found(step, sighting.result.targets[0])
            if step.expect or isinstance(step, a.Wait | a.FocusWindow):
                return

    def _check_found(self, step: a.Placed, found: TargetResult) -> None:
        if isinstance(step, a.Click | a.Type):
            self._policy.check_planned_control(found.role or "", found.label or "")


def _filled_in(
    step: a.AnyAction, window_id: int | None, frame_id: str | None, options: LocateOptions
) -> a.AnyAction:
    if not isinstance(step, a.Placed) or (step.x is None and step.target is None):
        return step
    inherited: dict[str, Any] = {
        "window": window_id,
        "frame_id": frame_id,
        "backend": options.backend,
        "strategy": options.strategy,
    }
    return step.model_copy(update={k: v for k, v in inherited.items() if getattr(step, k) is None})
