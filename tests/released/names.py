"""The facts of a Python module: its public names, their members and their arguments."""

import dis
import inspect
import re
import symtable
import typing
from inspect import Parameter

import theia_client.types
from tests.released.facts import needing
from tests.released.schemas import literal

_PUBLIC = re.compile(r"[^_].*|__a?(enter|exit)__")
_PLAIN = (bool, int, float, str, tuple, type(None))
_FOR_TYPE_CHECKERS = (typing.TypeVar, typing.ParamSpec)


def module_facts(module, released=()):
    """An imported name counts only if it is exported or in `released`: it may have moved."""
    symbols = symtable.symtable(inspect.getsource(module), module.__name__, "exec").get_symbols()
    own = [symbol.get_name() for symbol in symbols if symbol.is_assigned()]
    place = ("python", module.__name__)
    yield (place,)
    for name in filter(_PUBLIC.fullmatch, {*own, *getattr(module, "__all__", ()), *released}):
        value = getattr(module, name, Parameter.empty)
        if value is not Parameter.empty and not isinstance(
            value, typing.TypeVar | typing.ParamSpec
        ):
            yield from _value_facts((*place, name), value)


def _value_facts(place, value):
    yield (place,)
    if typing.get_origin(value) is typing.Literal:
        yield place, *map(literal, typing.get_args(value))
    elif typing.is_typeddict(value):
        for key in value.__annotations__:
            yield (*place, f"[{key}]"), *["always"] * (key in value.__required_keys__)
    elif inspect.isclass(value):
        yield from _class_facts(place, value)
    elif inspect.isroutine(value):
        yield from _call_facts(place, value)


def _class_facts(place, cls):
    if typing.Protocol not in cls.__bases__:
        yield from _call_facts(place, cls)
    if issubclass(cls, Exception):
        yield place, *(f"is:{base.__name__}" for base in cls.__mro__[1:-2])
    ours = [base for base in cls.__mro__ if base.__module__ not in ("builtins", "typing")]
    members = {name for base in ours for name in (*vars(base), *inspect.get_annotations(base))}
    if inspect.isfunction(cls.__init__):
        steps = dis.get_instructions(cls.__init__)
        members |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    fields = getattr(cls, "__dataclass_fields__", ())
    for name in filter(_PUBLIC.fullmatch, members):
        member = None if name in fields else getattr(cls, name, None)
        yield from _value_facts((*place, f".{name}"), member)


def _call_facts(place, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    needed = []
    for position, parameter in enumerate(parameters):
        if parameter.kind is Parameter.VAR_POSITIONAL:
            yield (*place, "*"), f"position={position}"
        elif parameter.kind is not Parameter.VAR_KEYWORD:
            is_named = parameter.kind is not Parameter.POSITIONAL_ONLY
            name = parameter.name if is_named else f"${position + 1}"
            needed += [name] * (parameter.default is Parameter.empty)
            yield ((*place, name),)
            if parameter.kind is not Parameter.KEYWORD_ONLY:
                yield (*place, name), f"position={position}"
            if isinstance(parameter.default, _PLAIN):
                yield (*place, name), f"default={literal(parameter.default)}"
        # The client imports its types only for type checkers, so this annotation is just text.
        elif unpacked := re.fullmatch(r"Unpack\[.*?(\w+)\]", str(parameter.annotation)):
            options = getattr(theia_client.types, unpacked[1])
            needed += options.__required_keys__
            yield from (((*place, key),) for key in options.__annotations__)
        else:
            yield ((*place, "**"),)
    yield place, needing("await" if inspect.iscoroutinefunction(function) else "call", needed)
