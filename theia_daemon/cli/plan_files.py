"""Reads a plan from JSON or YAML, and remembers the line of each field."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from yaml.constructor import SafeConstructor

from theia_daemon.textfiles import FileError, read_text

PLAN_VERSION = 1
# YAML would read `text: no` as false and `text: 007` as 7. These stay as they were written.
_TEXT_FIELDS = frozenset(
    {
        "text", "value", "option", "target", "description", "id", "target_id", "target_hint",
        "field_hint", "ref", "frame_id", "title", "window", "key", "keys", "path", "command",
    }
)  # fmt: skip
_WORDS = {
    "true": True, "yes": True, "on": True, "false": False, "no": False, "off": False,
    "null": None, "~": None, "": None,
}  # fmt: skip
_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_MAX_NODES = 100_000


@dataclass
class Plan:
    path: Path
    body: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """By the names that the daemon gives fields: `steps[2].text`."""

    def place(self, name: str) -> str:
        """The file, and the line of that field or else of what holds it."""
        while name and name not in self.lines:
            name = name[: max(name.rfind("."), name.rfind("["), 0)]
        return f"{self.path}, line {self.lines[name]}" if name else str(self.path)


def read_plan(path: Path) -> Plan:
    """A list stands for a batch's steps."""
    plan, text = Plan(path), read_text(path)
    try:
        body = _read_json(plan, text) if path.suffix.lower() == ".json" else _read_yaml(plan, text)
    except json.JSONDecodeError as error:
        raise FileError(f"{path}, line {error.lineno}, column {error.colno}: {error.msg}") from None
    except yaml.YAMLError as error:
        raise FileError(_yaml_failure(path, text, error)) from None
    except (RecursionError, ValueError):
        raise FileError(f"{path}: too large or too deeply nested for a plan") from None
    if isinstance(body, list):
        body = {"steps": body}
    if not isinstance(body, dict) or not body.keys() & {"steps", "stages", "action"}:
        raise FileError(f"{path}: a plan needs `steps`, `stages` or one `action`")
    if body.pop("version", PLAN_VERSION) not in (PLAN_VERSION, str(PLAN_VERSION)):
        raise FileError(f"{plan.place('version')}: this Theia reads version {PLAN_VERSION} only")
    plan.body = body
    return plan


def _yaml_failure(path: Path, text: str, error: yaml.YAMLError) -> str:
    """Without the excerpt that PyYAML adds, which could hold text to be typed."""
    if isinstance(error, yaml.MarkedYAMLError) and (mark := error.problem_mark):
        return f"{path}, line {mark.line + 1}, column {mark.column + 1}: {error.problem}"
    line = text.count("\n", 0, getattr(error, "position", 0)) + 1
    return f"{path}, line {line}: a control character is not allowed here"


def _read_json(plan: Plan, text: str) -> Any:
    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, value in pairs:
            if key.lower() in fields:
                raise FileError(f"{plan.path}: {key} is given twice in one object")
            fields[key.lower()] = value
        return _with_plain_action(fields)

    # Only for the lines: nearly all JSON is YAML too.
    with contextlib.suppress(yaml.YAMLError):
        _read_yaml(plan, text.replace("\t", " "))
    return json.loads(text, object_pairs_hook=mapping)


def _read_yaml(plan: Plan, text: str) -> Any:
    root = yaml.compose(text, yaml.SafeLoader)
    return root and _value(plan, root, "steps" if isinstance(root, yaml.SequenceNode) else "")


def _value(plan: Plan, node: yaml.Node, name: str, is_text: bool = False) -> Any:
    plan.lines.setdefault(name, node.start_mark.line + 1)
    if len(plan.lines) > _MAX_NODES:
        raise ValueError
    if isinstance(node, yaml.MappingNode):
        return _mapping(plan, node, name)
    if isinstance(node, yaml.SequenceNode):
        return [_value(plan, item, f"{name}[{i}]", is_text) for i, item in enumerate(node.value)]
    assert isinstance(node, yaml.ScalarNode)
    if node.tag.startswith("!"):
        raise FileError(f"{plan.place(name)}: {name}: put quotes around a value that starts with !")
    return node.value if is_text or node.style else _plain(node.value)


def _mapping(plan: Plan, node: yaml.MappingNode, name: str) -> dict[str, Any]:
    own: set[str] = set()
    for key, _ in node.value:
        place = f"{plan.path}, line {key.start_mark.line + 1}"
        if not isinstance(key, yaml.ScalarNode):
            raise FileError(f"{place}: a field's name must be a word")
        if key.value.lower() in own:
            raise FileError(f"{place}: {key.value} is given twice; is a `-` missing?")
        own.add(key.value.lower())
    merged = yaml.MappingNode(node.tag, list(node.value))
    SafeConstructor().flatten_mapping(merged)
    fields = {}
    for key, value in merged.value:
        word = key.value.lower()
        inner = f"{name}.{word}".removeprefix(".")
        plan.lines[inner] = key.start_mark.line + 1
        fields[word] = _value(plan, value, inner, word in _TEXT_FIELDS)
    return _with_plain_action(fields)


def _with_plain_action(fields: dict[str, Any]) -> dict[str, Any]:
    action = fields.get("action")
    return {**fields, "action": action.strip().lower()} if isinstance(action, str) else fields


def _plain(scalar: str) -> Any:
    """Numbers are decimal: to YAML 1.1, `x: 010` is 8."""
    if _INTEGER.fullmatch(scalar):
        return int(scalar)
    return float(scalar) if _DECIMAL.fullmatch(scalar) else _WORDS.get(scalar.lower(), scalar)
