"""A Task Scheduler logon task. A Windows service would run in Session 0, without a desktop."""

import contextlib
import subprocess
import tempfile
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import psutil

from theia_client import Theia, TheiaError
from theia_daemon.service.base import Manager, State, definition, run

_TASK = "Theia"
_SCHEMA = "http://schemas.microsoft.com/windows/2004/02/mit/task"


class TaskScheduler(Manager):
    def render(self) -> str:
        arguments = ["-P", "-m", "theia_daemon.service.entry", str(self.home.path)]
        values = {
            "UserId": psutil.Process().username(),
            # pythonw has no console window.
            "Command": f'"{PureWindowsPath(self.python).with_name("pythonw.exe")}"',
            "Arguments": subprocess.list2cmdline(arguments),
        }
        task = ElementTree.fromstring(definition("windows/theia-task.xml"))
        for tag, value in values.items():
            for element in task.iter(f"{{{_SCHEMA}}}{tag}"):
                element.text = value
        ElementTree.register_namespace("", _SCHEMA)
        return '<?xml version="1.0" encoding="UTF-16"?>\n' + ElementTree.tostring(task, "unicode")

    def install(self) -> None:
        self.uninstall()
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "task.xml")
            file.write_text(self.render(), "utf-16")
            run("schtasks", "/Create", "/TN", _TASK, "/XML", str(file), "/F")
        run("schtasks", "/Run", "/TN", _TASK)

    def uninstall(self) -> None:
        if self.state() != "not_installed":
            # Ending a task kills it, which would leave held keys down.
            with contextlib.suppress(TheiaError), Theia(home=self.home.path) as theia:
                theia.act("release_all")
            run("schtasks", "/End", "/TN", _TASK, check=False)
            run("schtasks", "/Delete", "/TN", _TASK, "/F")

    def state(self) -> State:
        if run("schtasks", "/Query", "/TN", _TASK, check=False).returncode:
            return "not_installed"
        # schtasks tells the state only in the user's language, so the daemon is asked instead.
        with contextlib.suppress(TheiaError), Theia(home=self.home.path) as theia:
            theia.status()
            return "running"
        return "stopped"
