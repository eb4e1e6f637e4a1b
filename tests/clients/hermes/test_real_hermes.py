import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.rigs import ROOT

# X servers find a free display through the network namespace, so this one needs its own sockets.
ISOLATE = """
    ip link set lo up
    mkdir -p /tmp/.X11-unix
    mount -t tmpfs -o mode=1777 none /tmp/.X11-unix
    exec "$@"
"""


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_with_no_network_but_loopback(tmp_path):
    """Hermes, the daemon and the display all run inside, so nothing can leave the machine."""
    cases = Path(__file__).with_name("real_hermes_cases.py")
    inside = [sys.executable, "-m", "pytest", "-q", cases, "--basetemp", tmp_path / "inside"]
    command = ["unshare", "--net", "--mount", "sh", "-ec", ISOLATE, "sh", *inside]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
