"""A full or read-only disk, which is a real tmpfs in a mount namespace of the test's own."""

import json
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.support.answers import problem
from tests.support.daemon import Daemon
from theia_native.children import spawn_bound

pytestmark = pytest.mark.heavy

FULL, READ_ONLY = "No space left on device", "Read-only file system"
_HOLD = 'mount -t tmpfs -o size=256k,mode=700 small "$1" && echo && exec cat'


class Disk:
    """`home` is where it is for programs that `enter` starts; `seen` is the same for the test."""

    def __init__(self, home, env):
        home.mkdir()
        self._holder = spawn_bound(
            ["unshare", "--map-root-user", "--mount", "sh", "-c", _HOLD, "sh", home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline()
        pid = self._holder.pid
        self.home, self.seen = home, Path(f"/proc/{pid}/root{home}")
        self.enter = ["nsenter", f"-t{pid}", "--user", "--mount", "--preserve-credentials"]
        self.env = {**env, "THEIA_HOME": str(home)}

    def close(self):
        self._holder.communicate()

    def fill(self, pages_left=0):
        filler = self.seen / "filler"
        with filler.open("ab", buffering=0) as file:
            with suppress(OSError):
                while True:
                    file.write(bytes(4096))
            file.truncate(filler.stat().st_size - 4096 * pages_left)

    def make_read_only(self):
        subprocess.run([*self.enter, "mount", "-o", "bind,ro", self.home, self.home], check=True)

    def files(self):
        kept = (path for path in self.seen.iterdir() if path.suffix not in (".lock", ".jsonl"))
        return {path.name: path.read_bytes() for path in kept if path.is_file()}

    def theia(self, *args):
        command = [*self.enter, sys.executable, "-m", "theia_daemon", *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=120)

    def fails(self, cause, *args):
        before, done = self.files(), self.theia(*args)
        assert done.returncode, done.stdout
        assert cause in done.stderr
        assert str(self.home) in done.stderr
        assert "Traceback" not in done.stderr
        assert self.files() == before


@pytest.fixture
def disk(tmp_path, desktop):
    with closing(Disk(tmp_path / "home", desktop.env)) as small:
        yield small


@pytest.fixture
def served(disk, tmp_path):
    wrapper = [*disk.enter, "env", f"THEIA_HOME={disk.home}"]
    with Daemon(disk.seen, disk.env, wrapper=wrapper, log=tmp_path / "log") as daemon:
        yield daemon


def test_a_full_disk_under_a_running_daemon(disk, served, app):
    picture = disk.home / "shot.png"
    (disk.seen / picture.name).write_bytes(b"an earlier picture")
    disk.fill()
    disk.fails(FULL, "token", "--rotate")
    disk.fails(FULL, "capture", picture)
    disk.fill(pages_left=1)  # Room for the first of the two files that hold the token.
    before = disk.files()
    for name in ("full", "metrics"):
        problem(served.as_person("POST", "/tokens/rotate", name=name), 503, "cannot_write")
    assert disk.files() == before

    disk.fill()
    served.act("type", text="still works", verify=False)
    assert served.ok("/stop")["stopped"]
    assert served.refusal("type", text="x")["code"] == "stopped"
    assert FULL in served.log()
    assert "Traceback" not in served.log()


def test_a_full_disk_with_the_daemon_down(disk):
    assert disk.theia("token").returncode == 0
    disk.fill()
    disk.fails(FULL, "token", "--rotate")
    disk.fails(FULL, "serve", "--port", "0")
    disk.fails(FULL, "serve", "--port", "0", "--virtual")


def test_a_stop_stops_on_a_read_only_disk_and_says_that_it_is_not_kept(disk, served):
    disk.make_read_only()
    stopped = disk.theia("stop")
    assert (stopped.returncode, READ_ONLY in stopped.stdout) == (0, True)
    assert served.refusal("type", text="x")["code"] == "stopped"
    assert served.as_person("POST", "/resume").json() == {"stopped": False}


def test_a_read_only_disk_keeps_a_stop_and_lets_the_daemon_end(disk, served):
    served.ok("/stop")
    disk.make_read_only()
    disk.fails(READ_ONLY, "resume")
    assert served.get("/status").json()["stopped"]
    served.process.terminate()
    assert served.process.wait(30) == 0
    assert READ_ONLY in json.loads(served.log().splitlines()[-1])["cause"]
    assert "Traceback" not in served.log()
    disk.fails(READ_ONLY, "serve", "--port", "0")
