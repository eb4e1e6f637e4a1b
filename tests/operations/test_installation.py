"""The demo, from the checkout and from a wheel built out of a git clone."""

import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

CHECKOUT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def check_demo(theia, folder, env):
    assert "The window received" in run(*theia, "demo", cwd=folder, env=env)
    with Image.open(folder / "theia-demo.png") as picture:
        assert (224, 27, 36) in [colour for _, colour in picture.getcolors(1 << 24)]


def test_the_demo_needs_no_display_of_the_persons(tmp_path, no_display):
    check_demo([sys.executable, "-m", "theia_daemon"], tmp_path, no_display)


@pytest.mark.heavy
@pytest.mark.timeout(900)
def test_it_installs_from_a_git_url_and_runs_outside_the_checkout(tmp_path, no_display):
    pip, venv = [sys.executable, "-m", "pip"], tmp_path / "my venv"
    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, f"git+{CHECKOUT.as_uri()}")
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    run(*pip, "--python", venv / "bin/python", "install", "--no-compile", *tmp_path.glob("*.whl"))
    check_demo([venv / "bin/theia"], tmp_path, no_display)
    unit = run(venv / "bin/theia", "service", "install", "--print", cwd=tmp_path)
    assert f'ExecStart="{venv}/bin/python' in unit
