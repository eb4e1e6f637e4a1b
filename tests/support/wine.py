"""Runs Windows Python under Wine, on a private display. Needs .ci/rigs/wine.sh."""

import subprocess
from contextlib import contextmanager

from filelock import FileLock

from tests.support.rigs import ROOT, rig_folder
from theia_native.virtual import VirtualDesktop

_PACKAGE_FOLDERS = (".", "grounding", "native", "clients/python")
_NOT_FOR_WINDOWS = ("PYTEST_", "PYTHON", "XDG_SESSION_TYPE", "TMP")


class Wine:
    def __init__(self, rig, display_env):
        self._python = rig / "python"
        self.env = {
            **{k: v for k, v in display_env.items() if not k.startswith(_NOT_FOR_WINDOWS)},
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(rig / "prefix"),
            "WINEDEBUG": "-all",
            # Wine would offer to download Mono and Gecko; NumPy needs Microsoft's own C runtime.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b",
            "WINEPATH": f"Z:{self._python};Z:{self._python}/Library/bin",
            "PYTHONPATH": ";".join(f"Z:{ROOT / folder}" for folder in _PACKAGE_FOLDERS),
            "PYTHONPYCACHEPREFIX": f"Z:{rig}/bytecode",
            "PYTHONIOENCODING": "utf-8",
        }

    def python(self, *arguments, timeout=900):
        """Its streams must be pipes: Python under Wine dies at start if one is a file."""
        return subprocess.run(
            ["wine", self._python / "python.exe", *arguments],
            cwd=ROOT,
            env=self.env,
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )

    def pytest(self, *arguments):
        """Heavy tests included. Fails unless some ran and all of them passed."""
        result = self.python("-m", "pytest", "-q", "-m", "", "-p", "no:cacheprovider", *arguments)
        print(result.stdout)
        assert result.returncode == 0
        assert " passed" in result.stdout


@contextmanager
def running_wine():
    rig = rig_folder("wine")
    # A prefix has one server, and so one display, at a time.
    with FileLock(rig / "lock"), VirtualDesktop() as display:
        wine = Wine(rig, display.env)
        # Started apart, or Wine's services would inherit the first program's pipes and hold them.
        quiet = {"env": wine.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        try:
            subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
            subprocess.run(["wine", "wineboot"], check=True, **quiet)
            yield wine
        finally:
            subprocess.run(["wineserver", "--kill"], **quiet)
            subprocess.run(["wineserver", "--wait"], **quiet)
