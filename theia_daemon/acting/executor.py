"""Runs one action: check the words, aim, look, check the target, send, look again."""

import contextlib
import logging
import time
from contextlib import AbstractContextManager, nullcontext

from theia_daemon.acting.dispatch import Dispatcher
from theia_daemon.acting.focus import bring_forward
from theia_daemon.acting.hands import Hands
from theia_daemon.acting.job import Job, PlanState, Prepared
from theia_daemon.acting.ledger import Ledger, describe
from theia_daemon.acting.observer import Observer
from theia_daemon.acting.turns import Turns
from theia_daemon.finding.waiter import Waiter
from theia_daemon.link import DesktopLink
from theia_daemon.metrics import Metrics, elapsed_ms
from theia_daemon.models import actions as a
from theia_daemon.models.base import XY
from theia_daemon.models.conditions import WaitResult
from theia_daemon.models.receipts import Receipt
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.policy.approvals import Approvals
from theia_daemon.policy.bounds import Bounds
from theia_daemon.policy.case import ApprovalNeededError
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.stop import StopSwitch
from theia_daemon.problems import EXPECTED_ERRORS, ProblemError, as_problem
from theia_daemon.settings import Settings
from theia_daemon.tokens import Caller
from theia_native.desktop import Window
from theia_native.errors import (
    DesktopError,
    ElementNotFoundError,
    StaleElementError,
    UnsupportedError,
    UntypableError,
)

_log = logging.getLogger(__name__)
_SENDS_NOTHING = (a.Wait, a.Pixel, a.PixelMatches, a.GetActiveWindow)
_WORKS_WHEN_STOPPED = (a.ReleaseAll, a.Pixel, a.PixelMatches, a.GetActiveWindow)
_NOTHING_WAS_DONE = (UnsupportedError, UntypableError, StaleElementError, ElementNotFoundError)


class Executor:
    def __init__(
        self,
        settings: Settings,
        link: DesktopLink,
        turns: Turns,
        hands: Hands,
        stop: StopSwitch,
        policy: Policy,
        bounds: Bounds,
        approvals: Approvals,
        dispatcher: Dispatcher,
        observer: Observer,
        waiter: Waiter,
        ledger: Ledger,
        metrics: Metrics,
    ) -> None:
        self._settings = settings
        self._link = link
        self._turns = turns
        self._hands = hands
        self._stop = stop
        self._policy = policy
        self._bounds = bounds
        self._approvals = approvals
        self._dispatcher = dispatcher
        self._observer = observer
        self._waiter = waiter
        self._ledger = ledger
        self._metrics = metrics

    def run(
        self, action: a.AnyAction, caller: Caller, route: str, plan: PlanState | None = None
    ) -> Receipt:
        """Any failure is a ProblemError that carries the receipt. A plan holds the turn itself."""
        started, receipt = time.perf_counter(), Receipt(action=action.action)
        self._ledger.expect_echo(action)
        problem = None
        try:
            self._run_with_approval(action, receipt, caller, plan)
        except Exception as error:  # noqa: BLE001 - every failure owes the caller an answer
            if not isinstance(error, EXPECTED_ERRORS):
                _log.exception("action_failed")
            problem = _explain(error, receipt)
        receipt.duration_ms = elapsed_ms(started)
        self._ledger.close(caller, route, receipt, action, problem)
        if problem:
            raise problem.with_details(
                receipt=receipt, outcome=receipt.outcome, retry_safe=receipt.retry_safe
            )
        return receipt

    def _run_with_approval(
        self, action: a.AnyAction, receipt: Receipt, caller: Caller, plan: PlanState | None
    ) -> None:
        try:
            self._attempt(action, receipt, plan)
        except ApprovalNeededError as needed:
            focused = self._link.view().active_window()
            # The turn is free meanwhile, so everything is checked again afterwards.
            summary = _summary(action, receipt)
            category = needed.finding.category
            self._approvals.ask(action.action, summary, category, caller.name, self._stop.check)
            receipt.policy = None
            self._attempt(action, receipt, plan, needed.subject, focused)

    def _attempt(
        self,
        action: a.AnyAction,
        receipt: Receipt,
        plan: PlanState | None,
        approved: object = None,
        refocus: Window | None = None,
    ) -> None:
        self._check_not_stopped(action)
        finding = self._policy.check_words(action, in_plan=plan is not None)
        with self._turn_for(action, plan):
            self._check_not_stopped(action)
            job = Job(
                action,
                self._link.view(),
                receipt,
                in_plan=plan is not None,
                approved=approved,
                hands=self._hands,
                stop=self._stop,
                plan=plan,
                dry_run=self._settings.dry_run or action.dry_run or bool(plan and plan.dry_run),
            )
            if refocus and (active := job.view.active_window()) and active.id != refocus.id:
                bring_forward(job, refocus)  # The person went to another window to approve.
            if plan:
                job.checkpoint()
            self._policy.admit(job, finding)
            try:
                self._perform(job, self._dispatcher.prepare(job, action))
            finally:
                if not self._bounds.allows(job.window):
                    receipt.window = None  # Even its title is out of bounds.

    def _check_not_stopped(self, action: a.AnyAction) -> None:
        if not isinstance(action, _WORKS_WHEN_STOPPED):
            self._stop.check()

    def _turn_for(
        self, action: a.AnyAction, plan: PlanState | None
    ) -> AbstractContextManager[None]:
        if plan:
            return nullcontext()
        return self._waiter.seat() if isinstance(action, _SENDS_NOTHING) else self._turns.take()

    def _perform(self, job: Job, prepared: Prepared) -> None:
        action, receipt = job.action, job.receipt
        verify = action.verify and (job.plan is None or job.plan.verify) and not job.dry_run
        probe = action.expect and self._waiter.prepare(job.view, action.expect)
        before = self._observer.scene(job) if verify and prepared.visible else None
        with self._metrics.phase("check"):
            prepared.check()
        try:
            if job.dry_run:
                receipt.outcome = "dry_run"
                if job.finding:
                    job.note("It would wait for the person's approval.")
                return
            self._policy.require_approved(job)
            self._send(job, prepared)
            try:
                if action.expect and probe:
                    receipt.waited = WaitResult(met=False, waited_ms=action.expect.timeout_ms)
                    receipt.waited = self._waiter.wait(action.expect, probe, job.pause)
            finally:
                # The input has landed: failing to look at its effect must not say otherwise.
                with self._metrics.phase("verify"), contextlib.suppress(*EXPECTED_ERRORS):
                    if verify:
                        prepared.read_back()
                    if before:
                        receipt.changes = self._observer.changes(job, before, not action.expect)
        finally:
            with contextlib.suppress(*EXPECTED_ERRORS):
                self._note_aftermath(job)

    def _send(self, job: Job, prepared: Prepared) -> None:
        receipt, device = job.receipt, job.view.desktop.input
        uses_hands = not isinstance(job.action, _SENDS_NOTHING)
        position, last_input = _position(job), self._hands.last_input
        try:
            with (
                self._metrics.phase("send"),
                self._hands.using(device) if uses_hands else nullcontext(),
            ):
                prepared.send()
        except _NOTHING_WAS_DONE:
            if self._hands.last_input == last_input:
                receipt.outcome, receipt.retry_safe = "refused", True
            raise
        receipt.outcome, receipt.retry_safe = "delivered", prepared.repeatable
        if uses_hands and self._hands.last_input != last_input:
            receipt.via = receipt.via or "input"
            receipt.before_position, receipt.after_position = position, _position(job)
            time.sleep(self._settings.action_pause_s)

    def _note_aftermath(self, job: Job) -> None:
        active = job.view.active_window()
        if active and self._bounds.allows(active):
            job.receipt.active_window = WindowInfo.of(active)
        job.receipt.image = self._observer.picture(job.view, job.action.image, job.receipt.changes)


def _position(job: Job) -> XY | None:
    with contextlib.suppress(UnsupportedError):
        if point := job.pointer():
            return XY.of(point)
    return None


def _explain(error: Exception, receipt: Receipt) -> ProblemError:
    if isinstance(error, DesktopError) and receipt.outcome == "unknown":
        return ProblemError(
            "outcome_unknown",
            f"The action may have landed, in part or whole: {error.message}",
            "Look at the screen before repeating it.",
        )
    return as_problem(error)


def _summary(action: a.AnyAction, receipt: Receipt) -> str:
    """What the person is asked about: the real control first, since a hint may lie."""
    policy, text = receipt.policy, a.text_of(action)
    parts = [action.action, f"{len(text)} characters" if text else ""]
    if isinstance(action, a.OpenApp):
        parts.append(repr(action.command))
    elif not isinstance(action, a.Placed | a.ElementAction) or not (policy and policy.role):
        parts.append(repr(describe(action) or ""))
    if policy and policy.role:
        parts.append(f"on the {policy.role} {policy.label or ''!r}")
    if receipt.window:
        parts.append(f"in the window {receipt.window.title!r}")
    return " ".join(part for part in parts if part not in ("", "''"))
