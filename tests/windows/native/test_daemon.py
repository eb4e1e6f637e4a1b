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

pytestmark = pytest.mark.heavy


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
    assert Theia().status()["pid"] == plugin.Daemon().get("/status")["pid"] == api.pid

    ended = subprocess.Popen([sys.executable, "-S", "-c", ""])  # Its handle stays open.
    ended.wait()
    announcement = {"url": api.url, "token": api.token, "pid": ended.pid}
    (tmp_path / "daemon.json").write_text(json.dumps(announcement))
    monkeypatch.setenv("THEIA_HOME", str(tmp_path))
    with pytest.raises(NotRunningError):
        Theia().status()
    with pytest.raises(plugin.ToolError, match="No Theia daemon is running"):
        plugin.Daemon().get("/status")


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
