"""Dragging, selecting text and choosing a file through each client, in a Qt window."""

import json

import pytest

from tests.clients.hermes.conftest import Host
from tests.gestures.conftest import desk  # noqa: F401
from tests.support.clients import run_cli
from tests.support.waiting import wait_until
from theia_client import Theia

pytestmark = [pytest.mark.heavy, pytest.mark.parametrize("desk", ["qt"], indirect=True)]

DRAG = {"target": 'the word "quick"', "to": 'the word "jumps"'}
RUN = {"text": "five", "to": "jugs"}


@pytest.fixture
def check(desk, live, tmp_path):  # noqa: F811
    """Takes the three calls, of which the last gets a path."""

    def run(drag, select_text, choose_file):
        drag()
        wait_until(lambda: " brown fox " in desk.values().get("selected", ""), 20)
        select_text()
        desk.comes_to_hold(selected="five dozen jugs")
        (path := tmp_path / "report.txt").touch()
        choose_file(str(path))
        desk.comes_to_hold(open=str(path))

    return run


def test_python(check):
    with Theia() as theia:
        check(
            lambda: theia.drag(**DRAG),
            lambda: theia.select_text("five", to="jugs"),
            lambda path: theia.choose_file(path, target="Browse button"),
        )


def test_the_command_line(check):
    check(
        lambda: run_cli("drag", *DRAG.values()),
        lambda: run_cli("select-text", "five", "--to", "jugs"),
        lambda path: run_cli("choose-file", path, "--target", "Browse button"),
    )


def test_mcp(check, mcp):
    check(
        lambda: mcp("act", action="drag", **DRAG),
        lambda: mcp("batch", steps=[{"action": "select_text", **RUN}]),
        lambda path: mcp("act", action="choose_file", target="Browse button", path=path),
    )


def test_hermes(check):
    host = Host()

    def call(tool, **arguments):
        told = host.raw(tool, **arguments)
        assert json.loads(told)["status"] == "ok" and "jugs" not in told, told

    check(
        lambda: call("drag", **DRAG),
        lambda: call("element", action="select_text", **RUN),
        lambda path: call("element", action="choose_file", target="Browse button", path=path),
    )
