"""The facts of a click command and those under it."""

import click

from tests.released.facts import needing
from tests.released.schemas import literal

_KINDS = {
    "text": "string", "path": "string", "file": "string", "directory": "string",
    "integer range": "integer", "float": "number", "float range": "number",
}  # fmt: skip


def command_facts(command):
    return _facts((command.name,), command.to_info_dict(click.Context(command)))


def _facts(place, command):
    # An argument is known by its position, and an option by each of its spellings.
    arguments = [p for p in command["params"] if p["param_type_name"] == "argument"]
    options = [p for p in command["params"] if p not in arguments]
    named = [(f"${number}", argument) for number, argument in enumerate(arguments, 1)]
    named += [(flag, o) for o in options for flag in o["opts"] + o["secondary_opts"]]
    yield place, needing("command", (name for name, p in named if p["required"]))
    for name, parameter in named:
        yield (*place, name), *_traits(parameter)
    for name, inner in command.get("commands", {}).items():
        yield from _facts((*place, name), inner)


def _traits(parameter):
    kind = parameter["type"]
    if parameter.get("is_flag"):
        yield "flag"
    elif "choices" in kind:
        yield from map(literal, kind["choices"])
    else:
        bounds = [
            sign + "=" * (not kind[f"{end}_open"]) + literal(kind[end])
            for end, sign in (("min", ">"), ("max", "<"))
            if kind.get(end) is not None
        ]
        yield " ".join([_KINDS.get(kind["name"], kind["name"]), *bounds])
    if parameter["multiple"] or parameter["nargs"] == -1:
        yield "many"
    if parameter["default"] not in (None, ()) and parameter["default"] is not False:
        yield f"default={literal(parameter['default'])}"
