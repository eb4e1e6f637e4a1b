"""The daemon's problem answers, and the client's own failures, as exceptions."""

from collections.abc import Mapping
from typing import Any


class TheiaError(Exception):
    """`problem` is the whole answer: the receipt, a plan's steps, near matches and so on."""

    def __init__(self, problem: Mapping[str, Any]) -> None:
        super().__init__(problem)
        self.problem = problem
        self.code: str = problem["code"]
        self.detail: str = problem["detail"]
        self.remedy: str = problem["remedy"]
        self.status: int | None = problem.get("status")
        self.outcome: str | None = problem.get("outcome")
        self.retry_safe: bool = problem.get("retry_safe", True)
        self.idempotency_key: str | None = problem.get("idempotency_key")

    def __str__(self) -> str:
        return f"{self.detail} {self.remedy} [{self.code}]"


class InvalidRequestError(TheiaError):
    """The request is malformed or too large."""


class NotPermittedError(TheiaError):
    """The token or the policy does not allow it."""


class ConfirmationRequiredError(NotPermittedError):
    """Ask the person, then send it again with `confirm=True`."""


class NotFoundError(TheiaError):
    """No such control, window, element or monitor."""


class ConflictError(TheiaError):
    """The target is stale, ambiguous or covered, the focus moved, or the daemon is stopped."""


class UnavailableError(TheiaError):
    """The daemon is busy, or lacks a desktop or an engine."""


class NotRunningError(UnavailableError):
    """No daemon was reached, so nothing was sent."""


class WaitTimeoutError(TheiaError):
    """A wait ran out. `outcome` says what became of an action before it."""


class OutcomeUnknownError(TheiaError):
    """The action may have landed. Look, or ask again with the same `idempotency_key`."""


_BY_CODE = {
    "confirmation_required": ConfirmationRequiredError,
    "not_running": NotRunningError,
    "no_token": NotPermittedError,
    "no_answer": UnavailableError,
    "invalid_request": InvalidRequestError,
}
_BY_STATUS = {
    401: NotPermittedError,
    403: NotPermittedError,
    404: NotFoundError,
    409: ConflictError,
    413: InvalidRequestError,
    422: InvalidRequestError,
    429: UnavailableError,
    503: UnavailableError,
    504: WaitTimeoutError,
}


def error_for(code: str, detail: str, remedy: str, **more: Any) -> TheiaError:
    """The exception that fits a problem with these fields."""
    problem = {"code": code, "detail": detail, "remedy": remedy, **more}
    if more.get("outcome") == "unknown":
        return OutcomeUnknownError(problem)
    return (_BY_CODE.get(code) or _BY_STATUS.get(more.get("status", 0), TheiaError))(problem)
