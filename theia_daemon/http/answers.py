"""Models and problems as HTTP responses."""

from typing import Any

from pydantic import BaseModel
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from theia_daemon.logs import request_id
from theia_daemon.problems import ProblemError

PROBLEM_TYPE = "application/problem+json"
BINARY = {"schema": {"type": "string", "format": "binary"}}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


def to_json(model: BaseModel, exclude: Any = None) -> bytes:
    return model.__pydantic_serializer__.to_json(model, exclude_none=True, exclude=exclude)


class JsonAnswer(Response):
    """Skips FastAPI's second validation of a model that the daemon has just built."""

    media_type = "application/json"

    def __init__(self, model: BaseModel) -> None:
        super().__init__(to_json(model))


def image_route(description: str, *formats: str) -> dict[str, Any]:
    """The arguments that describe a route whose answer is an image."""
    content = {f"image/{name}": BINARY for name in formats}
    answer = {"description": description, "content": content}
    return {"response_class": Response, "responses": {200: answer}}


class _ProblemResponse(Response):
    media_type = PROBLEM_TYPE
    code = ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["code"] = self.code  # For the request's log line.
        await super().__call__(scope, receive, send)


def problem_response(problem: ProblemError) -> Response:
    body = to_json(problem.body(request_id.get()))
    response = _ProblemResponse(body, problem.status, _HEADERS.get(problem.status))
    response.code = problem.code
    return response
