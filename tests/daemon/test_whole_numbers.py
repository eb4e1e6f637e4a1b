"""10.0 is as good as 10 wherever a request takes an integer."""

import subprocess
import sys

import pytest
from pydantic import TypeAdapter

import theia_daemon.http.app  # noqa: F401 (defines every request)
from tests.support.answers import problem
from theia_daemon.models.base import WHOLE, Request


def kinds_of(model):
    return {model}.union(*map(kinds_of, model.__subclasses__()))


def has_bare_integer(schema):
    if isinstance(schema, list | tuple):
        return any(map(has_bare_integer, schema))
    if not isinstance(schema, dict) or schema.get("function") == {
        "type": "no-info",
        "function": WHOLE.func,
    }:
        return False
    checked = (part for key, part in schema.items() if key != "json_schema_input_schema")
    return schema.get("type") == "int" or any(map(has_bare_integer, checked))


def test_every_integer_field_is_marked_whole():
    bare = [kind for kind in kinds_of(Request) if has_bare_integer(TypeAdapter(kind).core_schema)]
    assert bare == []
    assert has_bare_integer(TypeAdapter(list[int]).core_schema)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plan.json", '{"version": 1.0, "steps": [{"action": "wait", "duration_ms": 10.0}]}'),
        ("plan.yaml", "max_duration_ms: 6e4\nsteps:\n- {action: wait, duration_ms: 10.}"),
    ],
)
def test_a_plan_file_may_write_them_as_floats(daemon, app, tmp_path, name, text):
    (tmp_path / name).write_text(text)
    command = [sys.executable, "-m", "theia_daemon", "run", tmp_path / name]
    done = subprocess.run(command, env=daemon.env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("value", [10.5, "10", True, 1e300])
def test_nothing_else_passes_for_one(daemon, value):
    problem(daemon.post("/act", action="wait", duration_ms=value), 422, "invalid_request")
