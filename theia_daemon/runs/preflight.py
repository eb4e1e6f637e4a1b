"""Everything about a plan that can be checked before its first action."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from theia_daemon.acting.resolving.images import on_desktop
from theia_daemon.models import actions as a
from theia_daemon.models.plans import BaseStage
from theia_daemon.policy.consent import refuse_in_plan
from theia_daemon.policy.plan_limits import check_step
from theia_daemon.policy.policy import Policy
from theia_daemon.problems import EXPECTED_ERRORS, ProblemError, as_problem
from theia_daemon.sessions.session import Session
from theia_daemon.surfaces.surface import OpenSurface, Surface
from theia_native.geometry import Point


class StepRefusedError(ProblemError):
    """Names the stage, and the step in it, that kept the plan from starting."""

    def __init__(self, cause: ProblemError, field: str, stage: int, step: int | None) -> None:
        detail = cause.detail if cause.detail.startswith(field) else f"{field}: {cause.detail}"
        super().__init__(cause.code, detail, cause.remedy, **cause.details)
        self.stage = stage
        self.step = step


@contextmanager
def _at(field: str, stage: int, step: int | None = None) -> Iterator[None]:
    try:
        yield
    except EXPECTED_ERRORS as error:
        raise StepRefusedError(as_problem(error), field, stage, step) from None


def check_plan(
    policy: Policy, session: Session, open_surface: OpenSurface, stages: Mapping[str, BaseStage]
) -> None:
    """Each stage comes under the prefix that its fields have in the request."""
    for number, (prefix, stage) in enumerate(stages.items()):
        for index, target in enumerate(stage.targets):
            with _at(f"{prefix}targets[{index}]", number):
                refuse_in_plan("The description", policy.of_description(target.description))
        for index, step in enumerate(stage.steps):
            with _at(field := f"{prefix}steps[{index}]", number, index):
                check_step(step, field)
                refuse_in_plan("The request", policy.check_words(step.action, step.words))
    surface = open_surface()
    for number, (prefix, stage) in enumerate(stages.items()):
        for index, step in enumerate(stage.steps):
            with _at(f"{prefix}steps[{index}]", number, index):
                _check_place(policy, session, surface, on_desktop(step, session.images)[0])


def check_control(policy: Policy, step: a.BaseAction, role: str, label: str) -> None:
    if step.action not in a.ACTIVATE_NOTHING:
        refuse_in_plan("A control of the plan", policy.of_planned_control(role, label))


def _check_place(policy: Policy, session: Session, surface: Surface, step: a.BaseAction) -> None:
    place = step.place
    if place and place.x is not None and place.y is not None:
        surface.require_on_screen(Point(place.x, place.y))
    if step.element_ref is not None:
        _, element = session.snapshots.recorded(step.element_ref)
        check_control(policy, step, element.role, element.name)
    for condition in step.conditions:
        session.waiter.check(surface, condition)
