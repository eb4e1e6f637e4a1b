"""Single actions, batches and workflows."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Header, Request, Response
from pydantic import BaseModel

from theia_daemon.http.access import InSession, daemon_of, needs
from theia_daemon.http.answers import PROBLEM_TYPE, JsonAnswer, to_json
from theia_daemon.http.idempotency import Idempotency, Reply
from theia_daemon.logs import request_id
from theia_daemon.models.actions import AnyAction
from theia_daemon.models.plans import BatchRequest, BatchResult, WorkflowRequest, WorkflowResult
from theia_daemon.models.receipts import Receipt
from theia_daemon.problems import ProblemError
from theia_daemon.sessions.session import Call

router = APIRouter(tags=["act"], dependencies=needs("act"))

IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=200,
        description="A repeat with the same key gets the first answer, and does not act again.",
    ),
]
_EXAMPLES: Any = {
    "click": {"value": {"action": "click", "target": "Apply button"}},
    "type": {"value": {"action": "type", "target": "Name field", "text": "Grüße"}},
    "hotkey": {"value": {"action": "hotkey", "keys": ["ctrl", "s"], "expect": {"window": "Save"}}},
    "scroll": {"value": {"action": "scroll", "x": 400, "y": 300, "clicks": -3}},
}
_IMAGES: Any = {"image": True, "receipt": {"image": True}}
# After these, with nothing sent, a repeat asks for a new attempt.
_NEVER_BEGAN = ("busy", "caller_left", "session_closed")


def _answer(
    http: Request, call: Call, key: str | None, request: BaseModel, run: Callable[[], BaseModel]
) -> Response:
    if key is None:
        return JsonAnswer(run())

    def first_run() -> Reply:
        try:
            status, answer, again = 200, run(), False
        except ProblemError as problem:
            status, answer = problem.status, problem.body(request_id.get())
            again = problem.code in _NEVER_BEGAN and problem.details.get("outcome") == "refused"
        return Reply(status, to_json(answer), None if again else to_json(answer, exclude=_IMAGES))

    kept: Idempotency = http.app.state.idempotency
    status, body, replayed = kept.once(call.session.name, key, to_json(request), first_run)
    headers = {"Idempotent-Replayed": "true"} if replayed else None
    return Response(body, status, headers, "application/json" if status == 200 else PROBLEM_TYPE)


@router.post("/act", response_model=Receipt)
def act(
    action: Annotated[AnyAction, Body(discriminator="action", openapi_examples=_EXAMPLES)],
    call: InSession,
    http: Request,
    key: IdempotencyKey = None,
) -> Response:
    """Do one thing, and get a receipt."""
    return _answer(http, call, key, action, lambda: daemon_of(http).executor.run(call, action))


@router.post("/batch", response_model=BatchResult)
def batch(
    request: BatchRequest,
    call: InSession,
    http: Request,
    key: IdempotencyKey = None,
) -> Response:
    """Up to 12 non-destructive steps, all checked and all targets found before the first."""
    return _answer(http, call, key, request, lambda: daemon_of(http).plans.batch(call, request))


@router.post("/workflow", response_model=WorkflowResult)
def workflow(
    request: WorkflowRequest,
    call: InSession,
    http: Request,
    key: IdempotencyKey = None,
) -> Response:
    """Up to 8 batches, each on a fresh capture."""
    return _answer(http, call, key, request, lambda: daemon_of(http).plans.workflow(call, request))
