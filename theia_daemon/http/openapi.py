"""The OpenAPI document."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from theia_daemon.http.access import PUBLIC_PATHS
from theia_daemon.http.answers import PROBLEM_TYPE
from theia_daemon.models.control import SESSION_NAME
from theia_daemon.models.problem import ProblemBody
from theia_daemon.problems import CODES_BY_STATUS

_SCHEMAS = "#/components/schemas/"
_SESSION = {
    "name": "X-Theia-Session",
    "in": "header",
    "description": "The caller's own refs, frames and held input. Without it, the default session.",
    "schema": {"type": "string", "pattern": SESSION_NAME},
}


def describe(app: FastAPI) -> dict[str, Any]:
    document = get_openapi(
        title=app.title,
        version=app.version,
        summary=app.summary,
        routes=app.routes,
        separate_input_output_schemas=False,
    )
    components = document["components"]
    _, problems = models_json_schema(
        [(ProblemBody, "validation")], ref_template=_SCHEMAS + "{model}"
    )
    schemas = problems["$defs"] | components["schemas"]
    components["schemas"] = {
        name: schemas[name] for name in sorted(schemas) if not name.endswith("ValidationError")
    }
    components["responses"] = {
        f"Problem{status}": {
            "description": f"`code` is usually one of: {', '.join(codes)}.",
            "content": {PROBLEM_TYPE: {"schema": {"$ref": _SCHEMAS + ProblemBody.__name__}}},
        }
        for status, codes in CODES_BY_STATUS.items()
    }
    components["parameters"] = {"Session": _SESSION}
    components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    document["security"] = [{"token": []}]
    for path, operations in document["paths"].items():
        for operation in operations.values():
            operation["responses"] |= {
                str(status): {"$ref": f"#/components/responses/Problem{status}"}
                for status in CODES_BY_STATUS
                if status != 405 and (path != "/health" or status == 403)
            }
            if path in PUBLIC_PATHS:
                operation["security"] = []
            else:
                session = {"$ref": "#/components/parameters/Session"}
                operation["parameters"] = [*operation.get("parameters", ()), session]
    return document
