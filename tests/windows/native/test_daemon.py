"""What the daemon does differently on Windows. One start serves all, since Wine starts slowly."""

import json
import subprocess
import sys

import psutil
import pytest

from clients.hermes import daemon as plugin
from tests.support.daemon import Daemon
from tests.support.driving import press
from tests.support.waiting import wait_until
from theia_client import NotRunningError, Theia
from theia_native.private_files import is_private
from theia_native.windows.api import win32

pytestmark = pytest.mark.heavy
VK_SHIFT, WM_LBUTTONDOWN = 0x10, 0x201


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Daemon(home, model_engine="none", mode="unrestricted") as running:
        yield running


def test_notepad_is_launched_and_closed_and_the_records_are_private(api):
    opened = api.act("open_app", command=["notepad.exe"], wait_for_window=True, timeout_ms=60_000)
    assert opened["window"]["app"].lower() == "notepad"
    api.act("close_window", window=opened["window"]["id"])
    wait_until(lambda: opened["pid"] not in psutil.pids())
    for name in (".", "daemon.json", "tokens.json", "history.jsonl"):
        assert is_private(api.home / name), name


def test_clients_send_the_token_only_while_its_daemon_lives(api, tmp_path, monkeypatch):
    monkeypatch.setenv("THEIA_HOME", str(api.home))
    hermes = plugin.Daemon(plugin.Connection(), "default")
    assert Theia().status()["pid"] == hermes.get("/status")["pid"] == api.pid

    ended = subprocess.Popen([sys.executable, "-S", "-c", ""])  # Its handle stays open.
    ended.wait()
    announcement = {"url": api.url, "token": api.token, "pid": ended.pid}
    (tmp_path / "daemon.json").write_text(json.dumps(announcement))
    monkeypatch.setenv("THEIA_HOME", str(tmp_path))
    with pytest.raises(NotRunningError):
        Theia().status()
    with pytest.raises(plugin.ToolError, match="No Theia daemon is running"):
        hermes.get("/status")


def test_three_escapes_stop_the_daemon_unless_they_are_its_own(api, desktop, app):
    api.act("press", keys="escape", presses=4, verify=False)
    assert not api.get("/status").json()["stopped"]

    def three_escapes_stop_it():
        for _ in range(3):
            press(desktop, "escape")
        return api.get("/status").json()["stopped"]

    wait_until(three_escapes_stop_it)
    assert api.refusal("press", keys="a")["code"] == "stopped"
    assert api.as_person("POST", "/resume").is_success


def test_what_a_killed_daemon_held_goes_up_at_the_next_start(desktop, app, tmp_path):
    def down():
        return desktop.is_down("left"), win32.GetAsyncKeyState(VK_SHIFT) < 0

    with Daemon(tmp_path, model_engine="none", mode="unrestricted") as killed:
        killed.act("mouse_down", x=app.background.x, y=app.background.y, verify=False)
        app.received(WM_LBUTTONDOWN)  # Wine lifts modifiers when the pointer enters a window.
        killed.act("key_down", key="shift", verify=False)
        psutil.Process(killed.pid).kill()
        killed.process.wait()
    wait_until(lambda: down() == (True, True), message=down)
    with Daemon(tmp_path, model_engine="none"):
        wait_until(lambda: down() == (False, False), 60)
