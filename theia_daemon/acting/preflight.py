"""Everything about a plan that can be checked before its first action."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from theia_daemon.finding.snapshots import Snapshots
from theia_daemon.finding.waiter import Waiter
from theia_daemon.link import DesktopLink, View
from theia_daemon.models import actions as a
from theia_daemon.models.plans import BaseStage
from theia_daemon.policy.plan_limits import check_step
from theia_daemon.policy.policy import Policy
from theia_daemon.problems import EXPECTED_ERRORS, ProblemError, as_problem
from theia_daemon.seeing.camera import require_on_screen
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


class Preflight:
    def __init__(
        self, link: DesktopLink, policy: Policy, snapshots: Snapshots, waiter: Waiter
    ) -> None:
        self._link = link
        self._policy = policy
        self._snapshots = snapshots
        self._waiter = waiter

    def check(self, stages: Mapping[str, BaseStage]) -> None:
        """Each stage comes under the prefix that its fields have in the request."""
        for number, (prefix, stage) in enumerate(stages.items()):
            for index, target in enumerate(stage.targets):
                with _at(f"{prefix}targets[{index}]", number):
                    self._policy.check_description(target.description)
            for index, step in enumerate(stage.steps):
                with _at(field := f"{prefix}steps[{index}]", number, index):
                    check_step(step, field)
                    self._policy.check_words(step, in_plan=True)
        view = self._link.view()
        for number, (prefix, stage) in enumerate(stages.items()):
            for index, step in enumerate(stage.steps):
                with _at(f"{prefix}steps[{index}]", number, index):
                    self._check_place(view, step)

    def _check_place(self, view: View, step: a.BaseAction) -> None:
        if isinstance(step, a.Placed) and step.x is not None and step.y is not None:
            require_on_screen(view, Point(step.x, step.y))
        if isinstance(step, a.Placed | a.ElementAction) and step.ref is not None:
            _, element = self._snapshots.recorded(step.ref)
            if step.action not in ("move", "scroll", "scroll_into_view"):
                self._policy.check_planned_control(element.role, element.name)
        for condition in (step.expect, step.until if isinstance(step, a.Wait) else None):
            if condition:
                self._waiter.check(view, condition)
