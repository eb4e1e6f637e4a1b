"""What every service manager offers."""

import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Literal

from theia_daemon.home import Home

State = Literal["running", "stopped", "not_installed"]
_TIMEOUT_S = 30


class ServiceError(Exception):
    """The message holds the service manager's own words."""


def definition(name: str) -> bytes:
    """A file of deploy/, which a wheel carries inside this package."""
    packaged, checkout = Path(__file__).parent / "deploy", Path(__file__).parents[2] / "deploy"
    return ((packaged if packaged.is_dir() else checkout) / name).read_bytes()


def run(*argv: str, check: bool = True) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServiceError(f"Cannot run {argv[0]}: {error}") from error
    if check and done.returncode:
        raise ServiceError(f"`{' '.join(argv)}` failed: {(done.stderr or done.stdout).strip()}")
    return done


class Manager(ABC):
    def __init__(self, home: Home, python: str = sys.executable) -> None:
        self.home = home
        self.python = python

    @abstractmethod
    def render(self) -> str:
        """The definition, with this installation's paths in it."""

    @abstractmethod
    def install(self) -> None:
        """Start it now and at each login. Replaces an earlier installation."""

    @abstractmethod
    def uninstall(self) -> None:
        """Harmless when it is not installed."""

    @abstractmethod
    def state(self) -> State: ...

    def logs(self, lines: int) -> list[str]:
        if not self.home.log.exists():
            return []
        return self.home.log.read_text("utf-8", "replace").splitlines()[-lines:]
