"""A systemd user unit."""

from pathlib import Path

from platformdirs import user_config_path

from theia_daemon.service.base import Manager, State, definition, run
from theia_daemon.textfiles import save

_UNIT = "theia.service"


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped.replace("%", "%%")}"'


def _systemctl(*arguments: str) -> None:
    run("systemctl", "--user", *arguments)


class Systemd(Manager):
    @property
    def _path(self) -> Path:
        return user_config_path("systemd") / "user" / _UNIT

    def render(self) -> str:
        start = [
            f"Environment={_quoted(f'THEIA_HOME={self.home.path}')}",
            f"ExecStart={_quoted(self.python)} -P -m theia_daemon serve",
        ]
        lines = definition(f"systemd/{_UNIT}").decode().splitlines()
        at = next(index for index, line in enumerate(lines) if line.startswith("ExecStart="))
        return "\n".join([*lines[:at], *start, *lines[at + 1 :], ""])

    def install(self) -> None:
        _systemctl("daemon-reload")  # Fails where there is no user manager, before any change.
        self._path.parent.mkdir(parents=True, exist_ok=True)
        save(self._path, self.render().encode())
        _systemctl("enable", _UNIT)
        _systemctl("restart", _UNIT)

    def uninstall(self) -> None:
        if self._path.exists():
            _systemctl("disable", "--now", _UNIT)
            self._path.unlink()
            _systemctl("daemon-reload")

    def state(self) -> State:
        if not self._path.exists():
            return "not_installed"
        inactive = run("systemctl", "--user", "is-active", _UNIT, check=False).returncode
        return "stopped" if inactive else "running"

    def logs(self, lines: int) -> list[str]:
        journal = run("journalctl", f"--user-unit={_UNIT}", f"--lines={lines}", "--output=cat")
        return journal.stdout.splitlines()
