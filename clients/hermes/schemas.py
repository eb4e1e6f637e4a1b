"""The tools' schemas, which `python -m tools.client_code` writes from the daemon's models."""

import json
from functools import cache
from pathlib import Path

from .daemon import Json

PREFIX = "computer_use_"


@cache
def by_name() -> dict[str, Json]:
    listed = json.loads(Path(__file__).with_name("schemas.json").read_bytes())
    return {schema["name"]: schema for schema in listed}


def parameters(tool: str) -> Json:
    return dict(by_name()[PREFIX + tool]["parameters"])
