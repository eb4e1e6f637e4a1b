"""Where each action's end is written down, free of typed text: history, metrics and listeners."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

from pydantic import BaseModel

from theia_daemon.history import History
from theia_daemon.metrics import Metrics
from theia_daemon.models import actions as a
from theia_daemon.models.control import HistoryWindow
from theia_daemon.models.receipts import Receipt
from theia_daemon.problems import ProblemError
from theia_daemon.redaction import Redactor
from theia_daemon.tokens import Caller
from theia_native.keys import MODIFIERS

_SCREEN_TEXT_FIELDS = ("title", "name", "label", "description", "reason")
_DECISIONS: dict[str | None, Literal["allowed", "confirmed", "approved"]] = {
    None: "allowed",
    "confirm": "confirmed",
    "approval": "approved",
}


def _models_in(value: Any) -> Iterator[BaseModel]:
    if isinstance(value, BaseModel):
        yield value
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            yield from _models_in(item)


def describe(action: a.BaseAction) -> str | None:
    """What the action is aimed at, in the caller's words. Never its text."""
    if isinstance(action, a.Placed):
        return action.target or action.target_hint or action.target_id or action.ref
    if isinstance(action, a.ElementAction):
        return action.ref
    if isinstance(action, a.Menu):
        return " > ".join(action.path)
    if isinstance(action, a.OpenApp):
        return action.command[0]
    if isinstance(action, a.Hotkey) and MODIFIERS.intersection(action.keys) - {"shift"}:
        return "+".join(action.keys)
    if isinstance(action, a.Press | a.Hotkey | a.KeyState):
        keys = [action.key] if isinstance(action, a.KeyState) else action.keys
        return " ".join(key if len(key) > 1 else "•" for key in keys)
    return None


class Ledger:
    def __init__(self, history: History, metrics: Metrics) -> None:
        self.listeners: list[Callable[[Receipt], None]] = []
        self._history = history
        self._metrics = metrics
        self._redactor = Redactor()

    def expect_echo(self, action: a.BaseAction) -> None:
        """From now on, hide this action's text wherever the screen shows it back."""
        keys = action.keys if isinstance(action, a.Press) else []
        self._redactor.learn(a.text_of(action) or "".join(key for key in keys if len(key) == 1))

    def scrub(self, *answers: Any) -> None:
        """In place."""
        for model in _models_in(list(answers)):
            for name in _SCREEN_TEXT_FIELDS:
                if isinstance(text := vars(model).get(name), str):
                    setattr(model, name, self._redactor.scrub(text))

    def close(
        self,
        caller: Caller,
        route: str,
        receipt: Receipt,
        action: a.BaseAction | None = None,
        problem: ProblemError | None = None,
    ) -> None:
        if not isinstance(action, a.GetActiveWindow):  # That one asks to read the screen.
            self.scrub(receipt, *(problem.details.values() if problem else ()))
        window, policy = receipt.window, receipt.policy
        title = self._redactor.scrub(window.title[:200]) if window else ""
        target = action and describe(action)
        refused = receipt.outcome == "refused"
        self._history.record(
            caller,
            route=route,
            action=receipt.action,
            window=window and HistoryWindow(id=window.id, title=title, app=window.app),
            target=target and self._redactor.scrub(target),
            point=receipt.target and receipt.target.center,
            chars=receipt.chars,
            policy=policy,
            decision="refused" if refused else _DECISIONS[policy.allowed_by if policy else None],
            outcome=receipt.outcome,
            code=problem and problem.code,
        )
        self._metrics.actions.labels(receipt.action, receipt.outcome).inc()
        if problem and problem.status == 403:
            self._metrics.refusals.labels(problem.code).inc()
        for listener in self.listeners:
            listener(receipt)
