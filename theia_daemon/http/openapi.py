"""The OpenAPI document. `python -m theia_daemon.http.openapi` prints it."""

import json
import sys
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from theia_daemon.http.answers import PROBLEM_TYPE
from theia_daemon.models.problem import ProblemBody
from theia_daemon.problems import CODES_BY_STATUS

_SCHEMAS = "#/components/schemas/"


def describe(app: FastAPI) -> dict[str, Any]:
    from theia_daemon.http.app import PUBLIC_PATHS  # That module imports the route that calls this.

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
    return document


if __name__ == "__main__":
    from theia_daemon.http.app import create_api

    sys.stdout.write(json.dumps(describe(create_api()), indent=1) + "\n")
