"""The facts in a JSON Schema. Names of components are not among them."""

import json
from functools import reduce

from tests.released.facts import needing

_BOUNDS = {
    "minimum": ">=", "exclusiveMinimum": ">", "minLength": ">=", "minItems": ">=",
    "maximum": "<=", "exclusiveMaximum": "<", "maxLength": "<=", "maxItems": "<=",
    "le": "<=",  # Pydantic's spelling of a second maximum on one field.
}  # fmt: skip


def literal(value):
    return json.dumps(_whole(value), separators=(",", ":"))


def _whole(value):
    return int(value) if isinstance(value, float) and value.is_integer() else value


def resolved(part, root):
    if "$ref" not in part:
        return part
    return reduce(lambda node, key: node[key], part["$ref"].split("/")[1:], root) | part


def schema_facts(place, schema, root=None, is_answer=False, within=()):
    """What a request may hold; or what an answer holds, where limits and defaults bind no one."""
    root = root or schema
    yield (place,)
    if "$ref" in schema:
        if schema["$ref"] in within:
            return
        within, schema = (*within, schema["$ref"]), resolved(schema, root)

    def inner(words, part):
        return schema_facts((*place, *words), part, root, is_answer, within)

    if "default" in schema and not is_answer:
        yield place, f"default={literal(schema['default'])}"
    if "discriminator" in schema:
        tag = schema["discriminator"]["propertyName"]
        for value, ref in schema["discriminator"]["mapping"].items():
            # Which values of the tag share a model is the daemon's own business.
            facts = inner([f"{tag}={value}"], {"$ref": ref})
            yield from (fact for fact in facts if fact[0][len(place) + 1 :] != (tag,))
    elif options := schema.get("anyOf") or schema.get("oneOf"):
        for option in options:
            yield from inner([], option)
    elif "enum" in schema or "const" in schema:
        yield place, *map(literal, schema.get("enum") or [schema["const"]])
    elif "type" in schema and not is_answer:
        yield place, _with_limits(schema)
    elif schema.get("type", "null") != "null":
        yield place, schema["type"]
    for name, part in schema.get("properties", {}).items():
        yield from inner([name], part)
        if is_answer and name in schema.get("required", ()):
            yield (*place, name), "always"
    for key, word in (("items", "[]"), ("additionalProperties", "*")):
        if isinstance(schema.get(key), dict):
            yield from inner([word], schema[key])


def _with_limits(schema):
    words = [schema["type"]]
    words += [sign + literal(schema[key]) for key, sign in _BOUNDS.items() if key in schema]
    words += [f"{key}:{schema[key]}" for key in ("pattern", "format") if key in schema]
    if schema.get("additionalProperties") is False:
        words.append("closed")
    return needing(" ".join(words), schema.get("required", ()))
