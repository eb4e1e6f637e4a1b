"""Service definitions. No service manager can run here, so a script stands in for its command."""

import json
import os
import plistlib
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.waiting import wait_until
from theia_daemon.home import Home
from theia_daemon.service.base import ServiceError
from theia_daemon.service.launchd import Launchd
from theia_daemon.service.systemd import Systemd
from theia_daemon.service.task_scheduler import TaskScheduler
from theia_native.children import spawn_bound


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return Home(tmp_path / "my 100% <home> & more")


@pytest.fixture
def systemctl(tmp_path, monkeypatch):
    """The script. It writes each call's arguments to a file beside it."""
    script = tmp_path / "systemctl"
    script.write_text('#!/bin/sh\necho "$*" >> "$0.calls"\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    return script


def test_systemd_install_and_uninstall(home, systemctl, tmp_path):
    manager, unit = Systemd(home), tmp_path / ".config/systemd/user/theia.service"
    manager.install()
    assert (unit.read_text(), manager.state()) == (manager.render(), "running")
    manager.uninstall()
    manager.uninstall()
    assert manager.state() == "not_installed"
    verbs = [call.split()[1] for call in (tmp_path / "systemctl.calls").read_text().splitlines()]
    assert verbs == ["daemon-reload", "enable", "restart", "is-active", "disable", "daemon-reload"]


def test_without_a_user_manager_nothing_is_left_behind(home, systemctl):
    systemctl.write_text("#!/bin/sh\necho Failed to connect to bus >&2; exit 1\n")
    with pytest.raises(ServiceError, match="Failed to connect to bus"):
        Systemd(home).install()
    assert Systemd(home).state() == "not_installed"


@pytest.mark.heavy
def test_systemd_accepts_the_unit_as_shipped_and_with_awkward_paths(home, tmp_path):
    python = tmp_path / "my 100% tools" / "python"
    python.parent.mkdir()
    python.symlink_to(sys.executable)
    (tmp_path / "theia.service").write_text(Systemd(home, str(python)).render())
    for folder in (Path(__file__).parents[2] / "deploy/systemd", tmp_path):
        command = [
            "systemd-analyze",
            "--user",
            "--recursive-errors=no",
            "verify",
            folder / "theia.service",
        ]
        subprocess.run(command, env={**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)}, check=True)


def test_the_launchd_agents_command_starts_a_daemon_that_keeps_a_log(home, no_display):
    agent = plistlib.loads(Launchd(home).render().encode())
    assert (agent["LimitLoadToSessionType"], agent["KeepAlive"]) == (
        "Aqua",
        {"SuccessfulExit": False},
    )
    with spawn_bound(agent["ProgramArguments"], env={**no_display, "THEIA_PORT": "0"}) as process:
        try:
            wait_until(lambda: any("listening" in line for line in Launchd(home).logs(9)), 120)
            assert json.loads(home.announcement.read_bytes())["pid"] == process.pid
        finally:
            process.terminate()


def test_the_logon_task_is_interactive_and_has_no_console(home):
    xml = TaskScheduler(home, r"C:\Program Files\Theia\python.exe").render()
    task = ElementTree.fromstring(xml.encode("utf-16"))
    assert task.findtext(".//{*}Command") == r'"C:\Program Files\Theia\pythonw.exe"'
    assert task.findtext(".//{*}Arguments").endswith(f'entry "{home.path}"')
    assert task.findtext(".//{*}LogonType") == "InteractiveToken"
