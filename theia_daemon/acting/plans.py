"""Batches and workflows: checked whole, then run step by step in one turn."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from theia_daemon.acting.executor import Executor
from theia_daemon.acting.job import PlanState
from theia_daemon.acting.ledger import Ledger
from theia_daemon.acting.observer import Observer
from theia_daemon.acting.preflight import Preflight, StepRefusedError
from theia_daemon.acting.stages import StageOpener
from theia_daemon.acting.turns import Turns
from theia_daemon.link import DesktopLink
from theia_daemon.metrics import elapsed_ms
from theia_daemon.models.actions import AnyAction, Click, FocusWindow
from theia_daemon.models.plans import (
    BaseStage,
    BatchRequest,
    BatchResult,
    PlanOptions,
    Stage,
    StageResult,
    StepResult,
    WorkflowRequest,
    WorkflowResult,
)
from theia_daemon.models.receipts import Outcome, Receipt
from theia_daemon.policy.stop import StopSwitch
from theia_daemon.problems import EXPECTED_ERRORS, ProblemError, as_problem
from theia_daemon.tokens import Caller

# After these, going on would act against the person's will or blindly.
_ALWAYS_FATAL = frozenset(
    {"stopped", "person_took_over", "deadline_exceeded", "no_desktop", "shutting_down"}
)


class PlanRunner:
    def __init__(
        self,
        link: DesktopLink,
        turns: Turns,
        stop: StopSwitch,
        preflight: Preflight,
        opener: StageOpener,
        executor: Executor,
        observer: Observer,
        ledger: Ledger,
    ) -> None:
        self._link = link
        self._turns = turns
        self._stop = stop
        self._preflight = preflight
        self._opener = opener
        self._executor = executor
        self._observer = observer
        self._ledger = ledger

    def batch(self, request: BatchRequest, caller: Caller) -> BatchResult:
        result = BatchResult(planned_steps=len(request.steps))
        try:
            with self._running(request, {"": request}) as plan:
                self._stage(request, request, plan, result, caller, "/batch")
                result.image = self._observer.picture(self._link.view(), request.image)
        except EXPECTED_ERRORS as error:
            if isinstance(error, StepRefusedError):
                result.stopped_at = error.step
            problem = self._failure(error, result.steps, caller, "batch")
            raise problem.with_details(steps=result.steps, stopped_at=result.stopped_at) from None
        return result

    def workflow(self, request: WorkflowRequest, caller: Caller) -> WorkflowResult:
        started, result = time.perf_counter(), WorkflowResult(planned_stages=len(request.stages))
        named = {f"stages[{index}].": stage for index, stage in enumerate(request.stages)}
        try:
            with self._running(request, named) as plan:
                self._stages(request, plan, result, caller)
                result.image = self._observer.picture(self._link.view(), request.image)
        except EXPECTED_ERRORS as error:
            steps = [step for stage in result.stages for step in stage.steps]
            problem = self._failure(error, steps, caller, "workflow")
            if isinstance(error, StepRefusedError):
                problem = problem.with_details(stopped_at=error.step)
                result.stopped_stage = error.stage
            raise problem.with_details(
                stages=result.stages, stopped_stage=result.stopped_stage
            ) from None
        result.duration_ms = elapsed_ms(started)
        return result

    @contextmanager
    def _running(
        self, options: PlanOptions, stages: Mapping[str, BaseStage]
    ) -> Iterator[PlanState]:
        for stage in stages.values():
            for step in stage.steps:
                self._ledger.expect_echo(step)
        self._stop.check()
        self._preflight.check(stages)
        with self._turns.take():
            deadline = time.monotonic() + options.max_duration_ms / 1000
            plan = PlanState(deadline, options.dry_run, options.verify)
            plan.pointer = self._link.view().desktop.input.position()
            yield plan

    def _stages(
        self, request: WorkflowRequest, plan: PlanState, result: WorkflowResult, caller: Caller
    ) -> None:
        first: ProblemError | None = None
        for index, stage in enumerate(request.stages):
            trail = StageResult(index=index, planned_steps=len(stage.steps))
            result.stages.append(trail)
            try:
                self._stage(stage, request, plan, trail, caller, "/workflow")
                result.executed_stages += 1
            except EXPECTED_ERRORS as error:
                problem = as_problem(error)
                trail.status, trail.error = "stopped", problem.failure()
                if first is None:
                    first, result.stopped_stage = problem, index
                if request.stop_on_failure or problem.code in _ALWAYS_FATAL:
                    break
            finally:
                result.executed_actions += trail.executed_steps
                result.captures += trail.observation is not None
        if first:
            raise first

    def _stage(
        self,
        stage: BatchRequest | Stage,
        options: PlanOptions,
        plan: PlanState,
        trail: BatchResult,
        caller: Caller,
        route: str,
    ) -> None:
        started = time.perf_counter()
        try:
            self._stop.check()
            steps = self._opener.open(stage, plan, trail)
            self._steps(steps, options, plan, trail, caller, route)
        finally:
            trail.duration_ms = elapsed_ms(started)

    def _steps(
        self,
        steps: Sequence[AnyAction],
        options: PlanOptions,
        plan: PlanState,
        trail: BatchResult,
        caller: Caller,
        route: str,
    ) -> None:
        first: ProblemError | None = None
        for index, step in enumerate(steps):
            try:
                receipt = self._executor.run(step, caller, route, plan)
            except ProblemError as problem:
                trail.steps.append(_step_result(index, problem.details["receipt"], problem))
                plan.lost_its_place |= isinstance(step, Click | FocusWindow)
                if first is None:
                    first, trail.stopped_at = problem, index
                if options.stop_on_failure or problem.code in _ALWAYS_FATAL:
                    break
            else:
                trail.steps.append(_step_result(index, receipt))
                trail.executed_steps += 1
                plan.lost_its_place &= not isinstance(step, Click | FocusWindow)
        if first:
            raise first

    def _failure(
        self, error: Exception, steps: Sequence[StepResult], caller: Caller, kind: str
    ) -> ProblemError:
        problem = as_problem(error)
        if "receipt" not in problem.details:  # A step that ran has its own line in the history.
            self._ledger.close(caller, f"/{kind}", Receipt(action=kind), problem=problem)
        outcomes = {step.outcome for step in steps}
        outcome: Outcome = "unknown" if outcomes & {"unknown", "delivered"} else "refused"
        return problem.with_details(
            plan_status="stopped" if steps else "blocked",
            outcome=outcome,
            retry_safe=outcome == "refused",
        )


def _step_result(index: int, receipt: Receipt, problem: ProblemError | None = None) -> StepResult:
    return StepResult(
        index=index,
        action=receipt.action,
        outcome=receipt.outcome,
        receipt=receipt,
        error=problem.failure() if problem else None,
    )
