"""The facts that a running daemon gives: routes, error codes, headers and metrics."""

import io
import re

from PIL import Image

from tests.released.facts import needing
from tests.released.schemas import resolved, schema_facts

_OUR_HEADER = re.compile(r"x-.*|idempotent-.*|www-authenticate")


def served_facts(daemon):
    yield from route_facts(daemon.get("/openapi.json").raise_for_status().json())
    yield from _undeclared_facts(daemon)
    for name, kind in re.findall(r"(?m)^# TYPE (theia_\w+) (\w+)", daemon.get("/metrics").text):
        if not name.endswith("_created"):  # The library's own, and only once there is a sample.
            yield ("metric", name), kind


def route_facts(document):
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _operation_facts((method.upper(), path), operation, document)


def _operation_facts(route, operation, document):
    parameters = [resolved(each, document) for each in operation.get("parameters", [])]
    body = operation.get("requestBody", {})
    needed = [p["name"] for p in parameters if p.get("required") and p["in"] != "path"]
    needed += ["body"] * body.get("required", False)
    needed += ["token"] * bool(operation.get("security", document["security"]))
    yield route, needing("route", needed)
    for parameter in parameters:
        place = (*route, parameter["in"], parameter["name"])
        yield from schema_facts(place, parameter["schema"], document)
    yield from _content_facts((*route, "body"), body, document, is_answer=False)
    for status, response in operation["responses"].items():
        response = resolved(response, document)
        if status.startswith("2"):
            yield ((*route, status),)
            yield from _content_facts((*route, status), response, document, is_answer=True)
        else:
            for code in re.findall(r"\w+", response["description"].partition("one of:")[2]):
                yield ("error", code), status
            if status == "401":  # Every error has the same body.
                yield from _content_facts(("problem",), response, document, is_answer=True)


def _content_facts(place, holder, document, is_answer):
    for media_type, content in holder.get("content", {}).items():
        typed = place if media_type.endswith("json") else (*place, media_type)
        yield from schema_facts(typed, content["schema"], document, is_answer)


def _undeclared_facts(daemon):
    """What callers rely on and the document leaves out."""
    png = io.BytesIO()
    Image.new("RGB", (32, 32)).save(png, "PNG")
    frame = daemon.http.post("/frames", content=png.getvalue()).json()["frame_id"]
    once = {"json": {"action": "release_all"}, "headers": {"Idempotency-Key": frame}}
    daemon.http.post("/act", **once)
    answers = {
        "image": daemon.get(f"/frames/{frame}"),
        "replay": daemon.http.post("/act", **once),
        "unauthorized": daemon.http.get("/status", headers={"Authorization": "none"}),
    }
    for name, answer in answers.items():
        yield ("headers", name), *filter(_OUR_HEADER.fullmatch, answer.headers)
    refused = daemon.http.delete("/status")
    yield ("error", refused.json()["code"]), str(refused.status_code)
