"""One private display for the X11 tests, with a GTK and a Qt window side by side."""

import subprocess
from contextlib import closing

import pytest

from tests.support.probe import TOOLKITS, Probe
from theia_native.connect import DesktopOptions, open_desktop
from theia_native.virtual import VirtualDesktop


@pytest.fixture(scope="module")
def display():
    with VirtualDesktop() as virtual:
        yield virtual


@pytest.fixture(scope="module")
def x11(display):
    with closing(open_desktop(DesktopOptions(display.env))) as opened:
        yield opened


@pytest.fixture(scope="module")
def run(display):
    """Runs an X client, such as xdotool, and returns its output."""

    def run(*argv):
        command = [str(argument) for argument in argv]
        return subprocess.run(
            command, env=display.env, check=True, stdout=subprocess.PIPE, timeout=60
        ).stdout

    return run


@pytest.fixture(scope="module")
def probes(display):
    with (
        Probe("gtk", display.env, "gtk probe", position=(50, 50)) as gtk,
        Probe("qt", display.env, "qt probe", position=(900, 50)) as qt,
    ):
        yield {"gtk": gtk, "qt": qt}


@pytest.fixture(params=TOOLKITS)
def probe(request, probes):
    return _ready(probes[request.param])


@pytest.fixture
def gtk(probes):
    return _ready(probes["gtk"])


def _ready(probe):
    probe.focus("Notes")
    probe.reset()
    return probe
