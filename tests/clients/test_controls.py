"""One form filled and read through each client, and checked from the application's side."""

import json

import pytest

from clients.hermes.schemas import parameters
from tests.clients.hermes.conftest import Host
from tests.forms.forms import open_form
from tests.support.clients import run_cli
from theia_client import NotFoundError, Theia


@pytest.fixture(scope="module")
def shared_order(daemon, tmp_path_factory):
    with open_form(daemon, tmp_path_factory.mktemp("order"), "gtk3") as form:
        yield form


@pytest.fixture
def order(shared_order, live):
    live.act("focus_window", window=shared_order.window.id, verify=False)
    live.act("toggle", target="Subscribe checkbox", checked=False, timeout_ms=60_000)
    return shared_order


def test_python(order):
    with Theia() as theia:
        theia.set_value(target="City field", within="Shipping", value="Rome", timeout_ms=5000)
        theia.select(target="Colour dropdown", option="Blue")
        assert theia.toggle(target="Subscribe checkbox", checked=True)["state"] == "checked"
        assert theia.expand(target="More options")["state"] == "expanded"
        assert theia.collapse(target="More options")["state"] == "collapsed"
        theia.scroll_into_view(target="Name field")
        ref = order.window.find("textbox", "Name")["ref"]
        theia.set_value(ref, "")
        theia.insert_text(ref, "Ada")
        order.comes_to_hold(shipping="Rome", colour="Blue", subscribe=True, name="Ada")
        assert theia.read("City field", within="Shipping")["value"] == "Rome"
        assert theia.read(ref=ref)["text"] == "Ada"
        with pytest.raises(NotFoundError):
            theia.read("Name field", within="Shipping")


def test_the_command_line(order):
    def output(*words, stdin=None):
        result = run_cli(*words, stdin=stdin)
        assert result.exit_code == 0, result.output
        return result.stdout

    city = "City field", "--within", "Shipping", "--timeout", 5
    output("set-value", "--target", *city, stdin="Oslo\n")
    output("select", "Green", "--target", "Colour dropdown")
    assert "now checked" in output("toggle", "Subscribe checkbox", "--checked")
    assert "now expanded" in output("expand", "More options")
    assert "now collapsed" in output("collapse", "More options")
    output("scroll-into-view", *city)
    assert "met after" in output("wait", *city)
    output("set-value", "", "--target", "Name field")
    output("insert-text", "Bo", "--target", "Name field")
    order.comes_to_hold(shipping="Oslo", colour="Green", subscribe=True, name="Bo")
    assert output("read", *city) == "Oslo\n"
    assert output("read", "Subscribe checkbox") == "Subscribe (checked)\n"
    output("scroll-into-view", "Fruit list")
    assert output("read", "Fruit list").split()[:2] == ["Apple", "Banana"]
    assert run_cli("toggle").exit_code == run_cli("read", "x", "--timeout", "nan").exit_code == 2


def fill_as_a_model(call, act, order, city):
    place = {"target": "City field", "within": "Shipping", "timeout_ms": 5000}
    told = call(act, action="set_value", value=city, **place)
    assert json.loads(told)["effect"] == "confirmed" and city not in told
    told = call(act, action="toggle", target="Subscribe checkbox", checked=True)
    assert json.loads(told)["state"] == "now checked"
    order.comes_to_hold(shipping=city, subscribe=True)
    assert json.loads(call("read", **place))["value"] == city
    call(act, action="scroll_into_view", target="Fruit list")
    fruits = json.loads(call("read", target="Fruit list"))
    assert fruits["rows"][-1] == ["Pear"] and "text" not in fruits

    steps = [
        {"action": "toggle", "target": "Subscribe checkbox", "checked": False},
        {"action": "set_value", "value": "Lima", **place},
    ]
    told = call("batch", steps=steps, static_screen=False)
    assert "now unchecked" in told and told.count("Order form") == 1 and "Lima" not in told
    order.comes_to_hold(shipping="Lima", subscribe=False)
    assert json.loads(call("wait", **place))["met"]

    for target, state in (("Subscribe checkbox", "now checked"), ("Apply button", None)):
        told = call("click", target=target, timeout_ms=5000)
        assert len(told.encode()) < 400 and told.count("Order form") == 1, told
        assert json.loads(told).get("state") == state and json.loads(told)["next"]
    box = order.window.find("button", "Apply")["box"]
    told = call("click", x=box["x1"] + 9, y=box["y1"] + 9)
    assert len(told.encode()) < 400 and "Apply" in told, told


def test_mcp(order, mcp):
    fill_as_a_model(mcp, "act", order, "Kyiv")


def test_hermes(order):
    fill_as_a_model(Host().raw, "element", order, "Riga")
    step = parameters("batch")["properties"]["steps"]["items"]["properties"]
    assert step.keys() >= {"within", "timeout_ms", "checked"}
