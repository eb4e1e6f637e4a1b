"""Small programs that print what they receive, each on the shared desktop for one test."""

import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.probe import without_accessibility
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]

APPS = Path(__file__).parent / "apps"


class Program:
    def __init__(self, daemon, env, title, command):
        self.lines = []
        self._process = spawn_bound(command, env=env, stdout=subprocess.PIPE, text=True)
        self.pid = self._process.pid
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.window = daemon.ok("/wait", window=title, timeout_ms=60_000)["window"]
        self.id = self.window["id"]

    def close(self):
        self._process.kill()
        self._process.wait()
        self._reader.join()
        self._process.stdout.close()

    def said(self, line):
        wait_until(lambda: line in self.lines, message=lambda: f"{line!r} in {self.lines}")

    def _read(self):
        for line in self._process.stdout:
            self.lines.append(line.rstrip("\n"))


@pytest.fixture(params=["accessibility", "pixels"])
def source(request):
    return request.param


@pytest.fixture
def run_app(daemon, desktop):
    with ExitStack() as started:

        def run(script, title, *args, source="accessibility"):
            env = desktop.env if source == "accessibility" else without_accessibility(desktop.env)
            command = ["/usr/bin/python3", "-Bu", APPS / script, *args]
            daemon.act("move", x=1900, y=5, verify=False)
            program = Program(daemon, env, title, command)
            started.callback(daemon.ok, "/wait", window=program.id, gone=True, timeout_ms=30_000)
            started.callback(program.close)
            daemon.act("focus_window", window=program.id, verify=False)
            daemon.ok("/wait", screen="still", still_ms=150, timeout_ms=30_000)
            return program

        yield run


@pytest.fixture
def mail(run_app):
    return run_app("mail.py", "Mail")


@pytest.fixture
def any_mail(run_app, source):
    return run_app("mail.py", "Mail", source=source)
