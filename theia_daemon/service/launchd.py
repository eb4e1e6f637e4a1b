"""A launchd agent."""

import os
import plistlib
import sys
import time
from pathlib import Path

from theia_daemon.service.base import Manager, State, definition, run
from theia_daemon.textfiles import save

assert sys.platform != "win32"

_LABEL = "theia-daemon"
_UNLOAD_S = 20


class Launchd(Manager):
    @property
    def _path(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / f"{_LABEL}.plist"

    @property
    def _domain(self) -> str:
        return f"gui/{os.getuid()}"

    def render(self) -> str:
        agent = plistlib.loads(definition("launchd/theia.plist"))
        entry = [self.python, "-P", "-m", "theia_daemon.service.entry", str(self.home.path)]
        return plistlib.dumps({**agent, "ProgramArguments": entry}).decode()

    def install(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        save(self._path, self.render().encode())
        self._unload()
        run("launchctl", "bootstrap", self._domain, str(self._path))

    def uninstall(self) -> None:
        self._unload()
        self._path.unlink(missing_ok=True)

    def _unload(self) -> None:
        run("launchctl", "bootout", f"{self._domain}/{_LABEL}", check=False)
        # bootout returns before the job has gone, and bootstrap fails until it has.
        deadline = time.monotonic() + _UNLOAD_S
        while self._description() and time.monotonic() < deadline:
            time.sleep(0.2)

    def state(self) -> State:
        if not self._path.exists():
            return "not_installed"
        return "running" if "state = running" in self._description() else "stopped"

    def _description(self) -> str:
        """Empty when the job is not loaded."""
        printed = run("launchctl", "print", f"{self._domain}/{_LABEL}", check=False)
        return "" if printed.returncode else printed.stdout
