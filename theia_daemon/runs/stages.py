"""The start of a batch or stage: all its targets are found and judged before its first step."""

from collections.abc import Sequence
from typing import Any

from theia_daemon.acting.gate import Gate
from theia_daemon.acting.plan_state import PlanState
from theia_daemon.acting.resolving.described import look_for
from theia_daemon.models import actions as a
from theia_daemon.models.locating import Observation, TargetResult
from theia_daemon.models.plans import BatchRequest, BatchResult, Stage, StageResult
from theia_daemon.policy.policy import Policy
from theia_daemon.runs.preflight import check_control
from theia_daemon.sessions.session import Session
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import select_window
from theia_grounding.types import LocateOptions

_CHANGE_THE_SCREEN = ("wait", "focus_window", "expand")


def open_stage(
    gate: Gate,
    session: Session,
    surface: Surface,
    stage: BatchRequest | Stage,
    plan: PlanState,
    trail: BatchResult,
) -> list[a.AnyAction]:
    """Returns its steps, with the stage's window, frame and engine filled in."""
    locator = session.locator
    named = None if stage.window is None else select_window(surface, stage.window)
    frame_id = stage.frame_id if isinstance(stage, BatchRequest) else None
    if stage.targets and not (stage.names_area or frame_id):
        session.require_own_focus(surface)
    plan.aim_keys(named or (None if session.lost_focus(surface) else surface.active_window()))
    plan.lookup = None
    nested = stage.locate_options if isinstance(stage, Stage) else None
    options = locator.options(nested, stage, mode=stage.locate_mode, acting=True)
    if stage.targets or frame_id or isinstance(trail, StageResult):
        frame = locator.frame_for(stage, frame_id, stage.targets, acting=True)
        frame_id = frame_id and frame.id  # Another, if it was cut down to a region.
        frame.origin.require_current(surface)
        if isinstance(trail, StageResult):
            trail.observation = Observation(capture=frame.info())
        if stage.targets:
            plan.lookup = locator.locate(frame, stage.targets, options, not frame_id)
            # The trail gets a copy, since typed text is taken out of it.
            trail.locate_batch = plan.lookup.result.model_copy(deep=True)
            trail.resolved_targets = trail.locate_batch.targets
        gate.redactor.scrub_answers(trail)
    window_id = named.id if named else None
    steps = [_filled_in(step, window_id, frame_id, options) for step in stage.steps]
    if plan.lookup:
        plan.lookup.require_found()
        found = {target.id: target for target in plan.lookup.result.targets}
        for step in steps:
            if step.place and step.place.target_id:
                _check_found(gate.policy, step, found[step.place.target_id])
    if stage.static_screen:
        _find_described(gate.policy, session, surface, steps)
    return steps


def _find_described(
    policy: Policy, session: Session, surface: Surface, steps: Sequence[a.AnyAction]
) -> None:
    """The steps' own targets, up to the first step that says that the screen will change."""
    for index, step in enumerate(steps):
        if any(sought.timeout_ms for sought in step.sought):
            return
        for sought in step.sought:
            found = look_for(session, surface, sought, f"steps[{index}]")
            if not found.is_landmark:
                check_control(policy, step, found.element.role, found.element.name)
        if step.expect or step.action in _CHANGE_THE_SCREEN:
            return


def _check_found(policy: Policy, step: a.BaseAction, found: TargetResult) -> None:
    check_control(policy, step, found.role or "", found.label or "")


def _filled_in(
    step: a.AnyAction, window_id: int | None, frame_id: str | None, options: LocateOptions
) -> a.AnyAction:
    if step.place is None or (step.place.x is None and step.place.target is None):
        return step
    inherited: dict[str, Any] = {
        "window": window_id,
        "frame_id": frame_id,
        "backend": options.backend,
        "strategy": options.strategy,
    }
    return step.model_copy(update={k: v for k, v in inherited.items() if getattr(step, k) is None})
