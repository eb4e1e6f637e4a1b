"""The checker reports removals and tightenings, and lets additions and moves pass."""

import runpy
from types import ModuleType
from typing import Annotated, Literal

import click
import pytest
from fastapi import FastAPI, Header
from pydantic import Field, create_model

from tests.released.commands import command_facts
from tests.released.facts import breaks, offer_of
from tests.released.names import module_facts
from tests.released.served import route_facts

REQUEST = {
    "text": (str, Field(max_length=10)),
    "button": (Literal["left", "right"], "left"),
    "clicks": (int, Field(1, ge=1, le=10)),
    "window": (int | str | None, None),
}
ANSWER = {"outcome": (Literal["delivered", "refused"], ...), "chars": (int | None, None)}


def found(before, after):
    return "\n".join(breaks(offer_of(before), offer_of(after)))


def assert_reports(report, expected):
    assert expected in report if expected else report == ""


def api(request=(), answer=(), path="/act", header="Key", model="Typing", codes="covered, stopped"):
    def fields(usual, changes):
        return {name: field for name, field in (usual | dict(changes)).items() if field}

    typing = create_model(model, action=(Literal["type"], ...), **fields(REQUEST, request))
    waiting = create_model("Waiting", action=(Literal["wait"], ...))
    receipt = create_model("Receipt", **fields(ANSWER, answer))
    app = FastAPI()

    @app.post(path, response_model=receipt, responses={409: {"description": f"one of: {codes}."}})
    def act(
        body: Annotated[typing | waiting, Field(discriminator="action")],
        key: Annotated[str | None, Header(alias=header)] = None,
    ): ...

    return route_facts({"security": [], **app.openapi()})


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"path": "/do"}, "POST /act: is gone"),
        ({"header": "Other"}, "POST /act header Key: is gone"),
        ({"codes": "stopped"}, "error covered: is gone"),
        ({"request": {"window": None}}, "POST /act body action=type window: is gone"),
        ({"request": {"window": (int | None, None)}}, "window: lost string"),
        ({"request": {"button": (Literal["left"], "left")}}, 'button: lost "right"'),
        ({"request": {"button": (Literal["left", "right"], "right")}}, 'lost default="left"'),
        ({"request": {"window": (int | str | None, ...)}}, "needs:window"),
        ({"request": {"session": (str, ...)}}, "needs:session"),
        ({"request": {"clicks": (int, Field(1, ge=1, le=9))}}, "now has integer >=1 <=9"),
        ({"request": {"clicks": (int, Field(1, gt=1, le=10))}}, "now has integer >1 <=10"),
        ({"request": {"text": (str, Field(min_length=1, max_length=10))}}, "now has string >=1"),
        ({"request": {"text": (str, Field(max_length=10, pattern="a"))}}, "pattern:a"),
        ({"request": {"text": (Literal["a"], ...)}}, "text: lost string"),
        ({"answer": {"chars": None}}, "POST /act 200 chars: is gone"),
        ({"answer": {"chars": (str | None, None)}}, "chars: lost integer"),
        ({"answer": {"outcome": (str | None, None)}}, "outcome: lost always"),
        ({"model": "Renamed", "codes": "busy, covered, stopped"}, None),
        ({"request": {"session": (str | None, None), "text": (str, "")}}, None),
        ({"request": {"clicks": (float, Field(1, gt=0, le=20))}}, None),
        ({"request": {"button": (str, Field("left", max_length=8))}}, None),
        ({"answer": {"session": (str, ...), "chars": (int, ...)}}, None),
    ],
)
def test_routes(change, expected):
    assert_reports(found(api(), api(**change)), expected)


def command(**changes):
    usual = {
        "target": click.Argument(["target"], required=False),
        "window": click.Option(["-w", "--window"]),
        "button": click.Option(["--button"], type=click.Choice(["left", "right"])),
        "times": click.Option(["--times"], type=click.IntRange(1, 10), default=1),
    }
    inner = click.Command("click", params=list(filter(None, (usual | changes).values())))
    return command_facts(click.Group("theia", [inner]))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"target": None}, "theia click $1: is gone"),
        ({"target": click.Argument(["target"])}, "needs:$1"),
        ({"window": click.Option(["--window"])}, "theia click -w: is gone"),
        ({"window": click.Option(["-w", "--window"], is_flag=True)}, "-w: lost string"),
        ({"button": click.Option(["--button"], type=click.Choice(["left"]))}, 'lost "right"'),
        ({"times": click.Option(["--times"], type=click.IntRange(1, 5), default=1)}, "<=5"),
        ({"times": click.Option(["--times"], type=int, default=2)}, "lost default=1"),
        ({"session": click.Option(["--session"], required=True)}, "needs:--session"),
        ({"session": click.Option(["--session"]), "button": click.Option(["--button"])}, None),
        ({"target": click.Argument(["renamed"], required=False)}, None),
    ],
)
def test_commands(change, expected):
    assert_reports(found(command(), command(**change)), expected)


SOURCE = """
from dataclasses import dataclass
from typing import Literal, NamedTuple, NotRequired, TypedDict

Button = Literal["left", "right"]
def find(url, token=None, *, timeout=5): ...
def press(**options: "Unpack[t.PressOptions]"): ...
class Address(NamedTuple): host: str; port: int
class Receipt(TypedDict): outcome: str; chars: NotRequired[int]
@dataclass
class Box:
    x: int; y: int = 0
    def grow(self, margin): ...
class BaseError(Exception):
    def __init__(self, code): self.code = code
class StaleError(BaseError): ...
"""


@pytest.fixture
def module(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)

    def load(source, name="library"):
        (tmp_path / f"{name}.py").write_text(source)
        loaded = ModuleType(name)
        loaded.__file__ = str(tmp_path / f"{name}.py")
        vars(loaded).update(runpy.run_path(loaded.__file__, run_name=name))
        return loaded

    return load


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("def find", "def _find", "library find: is gone"),
        ("def find", "async def find", "find: lost call"),
        ("url, token=None", "address, token=None", "find url: is gone"),
        ("url, token=None", "url, home=None, token=None", "token: lost position=1"),
        ("token=None, *", "*, token=None", "token: lost position=1"),
        ("timeout=5", "timeout=6", "timeout: lost default=5"),
        ("timeout=5", "timeout=5, name", "needs:name"),
        ("PressOptions", "KeyOptions", "press presses: is gone"),
        (', "right"', "", 'Button: lost "right"'),
        ("host: str; port: int", "port: int; host: str", "Address host: lost position=0"),
        ("; chars: NotRequired[int]", "", "Receipt [chars]: is gone"),
        ("outcome: str", "outcome: NotRequired[str]", "[outcome]: lost always"),
        ("y: int = 0", "y: int", "needs:y"),
        ("def grow", "def widen", "Box .grow: is gone"),
        ("self.code", "self.name", "BaseError .code: is gone"),
        (
            "StaleError(BaseError): ...",
            "StaleError(Exception):\n def __init__(self): ...",
            "is:Base",
        ),
        ("token=None", "token=None, home=None", None),
        ("y: int = 0", "y: int = 0; z: int = 0", None),
        ("outcome: str", "outcome: str; session: str", None),
    ],
)
def test_python_names(module, old, new, expected):
    before = list(module_facts(module(SOURCE)))
    assert_reports(found(before, module_facts(module(SOURCE.replace(old, new)))), expected)


def test_a_name_may_move_if_its_old_import_works(module):
    before = list(module_facts(module(SOURCE)))
    released = {place[2] for place, *_ in before if len(place) > 2}
    module(SOURCE, "elsewhere")
    moved = module("from elsewhere import *\ndel find\n")
    assert found(before, module_facts(moved, released)) == "python library find: is gone"
