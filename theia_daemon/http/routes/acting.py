"""Single actions, batches and workflows."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Header, Response
from pydantic import BaseModel

from theia_daemon.acting.idempotency import Reply
from theia_daemon.http.access import Daemon, Who, needs
from theia_daemon.http.answers import PROBLEM_TYPE, JsonAnswer, to_json
from theia_daemon.logs import request_id
from theia_daemon.models.actions import AnyAction
from theia_daemon.models.plans import BatchRequest, BatchResult, WorkflowRequest, WorkflowResult
from theia_daemon.models.receipts import Receipt
from theia_daemon.problems import ProblemError
from theia_daemon.services import Services

router = APIRouter(tags=["act"], dependencies=needs("act"))

ACTING_ROUTES = frozenset({"/act", "/batch", "/workflow"})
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


def _answer(
    daemon: Services, key: str | None, request: BaseModel, run: Callable[[], BaseModel]
) -> Response:
    if key is None:
        return JsonAnswer(run())

    def first_run() -> Reply:
        try:
            status, answer = 200, run()
        except ProblemError as problem:
            status, answer = problem.status, problem.body(request_id.get())
        return Reply(status, to_json(answer), to_json(answer, exclude=_IMAGES))

    status, body, replayed = daemon.idempotency.once(key, to_json(request), first_run)
    headers = {"Idempotent-Replayed": "true"} if replayed else None
    return Response(body, status, headers, "application/json" if status == 200 else PROBLEM_TYPE)


@router.post("/act", response_model=Receipt)
def act(
    action: Annotated[AnyAction, Body(discriminator="action", openapi_examples=_EXAMPLES)],
    daemon: Daemon,
    caller: Who,
    key: IdempotencyKey = None,
) -> Response:
    """Do one thing, and get a receipt."""
    return _answer(daemon, key, action, lambda: daemon.executor.run(action, caller, "/act"))


@router.post("/batch", response_model=BatchResult)
def batch(
    request: BatchRequest, daemon: Daemon, caller: Who, key: IdempotencyKey = None
) -> Response:
    """Up to 12 non-destructive steps, all checked and all targets found before the first."""
    return _answer(daemon, key, request, lambda: daemon.plans.batch(request, caller))


@router.post("/workflow", response_model=WorkflowResult)
def workflow(
    request: WorkflowRequest, daemon: Daemon, caller: Who, key: IdempotencyKey = None
) -> Response:
    """Up to 8 batches, each on a fresh capture."""
    return _answer(daemon, key, request, lambda: daemon.plans.workflow(request, caller))
