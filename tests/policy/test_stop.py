"""Stopping ends input at once, and only the person resumes."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import problem
from tests.support.waiting import wait_until
from theia_native.virtual import VirtualDesktop


@pytest.fixture(scope="module")
def desktop():
    """Its own, since three Escapes stop every daemon on a display."""
    with VirtualDesktop() as private:
        yield private


@pytest.fixture
def daemon(start_daemon):
    return start_daemon()


def test_three_escapes_of_the_persons_end_typing_but_the_agents_do_not(daemon, desktop, app):
    daemon.act("press", keys="escape", presses=5, verify=False)
    with ThreadPoolExecutor(1) as background:
        typing = background.submit(
            daemon.post, "/act", action="type", text="a" * 1000, interval=0.1
        )
        wait_until(lambda: app.text("Name"))
        subprocess.run(
            ["xdotool", "key", "Escape", "Escape", "Escape"], env=desktop.env, check=True
        )
        stopped = problem(typing.result(), 409, "stopped")
    app.sync()
    assert stopped["outcome"] == "unknown"
    assert stopped["receipt"]["chars"] == len(app.text("Name"))


def test_a_stop_mid_drag_lets_go_and_lasts_until_the_person_resumes(daemon, start_daemon, app):
    start = app.center("canvas")
    drag = {"x1": start.x, "y1": start.y, "x2": start.x + 100, "y2": start.y, "duration": 10}
    with ThreadPoolExecutor(1) as background:
        dragging = background.submit(
            daemon.post, "/act", action="drag", modifiers=["shift"], **drag
        )
        app.wait_for("press")
        assert daemon.ok("/stop")["stopped"]
        problem(dragging.result(), 409, "stopped")
    assert app.wait_for("release")[0]["x"] < start.x + 100
    app.wait_for("key_release")

    daemon.close()
    again = start_daemon(home=daemon.home)
    assert again.refusal("click", target="Apply button")["code"] == "stopped"
    problem(again.post("/batch", steps=[{"action": "type", "text": "x"}]), 409, "stopped")
    again.act("release_all")
    again.ok("/capture")
    problem(again.post("/resume"), 403, "wrong_token")
    assert again.as_person("POST", "/resume").json() == {"stopped": False}
    again.act("click", target="Apply button", verify=False)
    assert app.clicked() == ["Apply"]
