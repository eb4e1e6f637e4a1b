"""The private desktop behind `theia serve --virtual`."""

import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import psutil
import pytest

from tests.support.waiting import wait_until
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.errors import DesktopUnavailableError
from theia_native.virtual import VirtualDesktop

OWNER = """
import sys
from theia_native.virtual import VirtualDesktop
desktop = VirtualDesktop(320, 200)
desktop.start()
print(desktop.env["XDG_RUNTIME_DIR"], flush=True)
sys.stdin.read()
"""


def processes_using(runtime):
    """Bus-activated services are nobody's children, but they inherit the environment."""
    names = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("XDG_RUNTIME_DIR") == runtime:
                names.append(process.name())
    return names


def width_of(env):
    with closing(open_desktop(DesktopOptions(env))) as desktop:
        return desktop.screen.monitors()[0].bounds.width


def test_two_run_side_by_side_and_neither_opens_with_the_others_cookie(tmp_path):
    with VirtualDesktop(320, 200, tmp_path / "a b") as one, VirtualDesktop(640, 400) as two:
        assert (width_of(one.env), width_of(two.env)) == (320, 640)
        assert Path(one.env["XAUTHORITY"]).stat().st_mode & 0o077 == 0
        with pytest.raises(DesktopUnavailableError):
            width_of({**one.env, "XAUTHORITY": two.env["XAUTHORITY"]})


def test_it_hides_the_persons_own_session(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    env = VirtualDesktop().env
    assert ("WAYLAND_DISPLAY" in env, env["XDG_SESSION_TYPE"]) == (False, "x11")


def test_stopping_ends_every_process_and_it_can_start_again():
    with VirtualDesktop(320, 200) as desktop:
        env = dict(desktop.env)
        desktop.stop()
        assert not desktop.running
        wait_until(lambda: not processes_using(env["XDG_RUNTIME_DIR"]))
        Path(env["XDG_RUNTIME_DIR"]).mkdir(0o700, exist_ok=True)  # As a dying application does.
        desktop.start()
        assert desktop.running
        assert width_of(env) == 320


def test_it_refuses_a_runtime_folder_that_others_can_open():
    desktop = VirtualDesktop()
    runtime = Path(desktop.env["XDG_RUNTIME_DIR"])
    runtime.mkdir()
    runtime.chmod(0o777)
    with pytest.raises(DesktopUnavailableError, match="not this user's alone"):
        desktop.start()


def test_everything_ends_when_its_owner_is_killed():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", OWNER], **pipes) as owner:
        runtime = owner.stdout.readline().strip()
        assert {"Xvfb", "at-spi-bus-launcher"} <= set(processes_using(runtime))
        owner.kill()
    wait_until(lambda: not processes_using(runtime) and not Path(runtime).exists())


def test_a_missing_program_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DesktopUnavailableError, match="Xvfb") as failure:
        VirtualDesktop().start()
    assert "apt-get install xvfb" in failure.value.remedy
