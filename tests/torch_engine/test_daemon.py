"""`backend: torch` through a real daemon and worker process."""

import io
import subprocess
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import PIL.Image
import psutil
import pytest
from packaging.requirements import Requirement

pytestmark = pytest.mark.heavy
KNOWN_BOX = {"x1": 50, "y1": 60, "x2": 150, "y2": 120}


@pytest.fixture
def env(no_display):
    # Threads that wait for each other crawl on a loaded machine.
    return {**no_display, "OMP_NUM_THREADS": "1"}


def upload(daemon):
    picture = io.BytesIO()
    PIL.Image.new("RGB", (500, 300), "teal").save(picture, "PNG")
    return daemon.http.post("/frames", content=picture.getvalue()).json()["frame_id"]


def link_packages(names, into):
    for package in map(metadata.distribution, names):
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (into / top).exists():
                (into / top).symlink_to(package.locate_file(top))
        needs = map(Requirement, package.requires or ())
        link_packages([n.name for n in needs if not n.marker or n.marker.evaluate()], into)


@pytest.fixture
def other_python(tmp_path):
    """An environment with the worker's five packages and what they need, but not Theia."""
    root = tmp_path / "worker"
    venv.create(root, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": root}))
    link_packages(["torch", "gguf", "tokenizers", "numpy", "pillow"], packages)
    python = root / "bin" / "python"
    for absent in ("theia_grounding", "fastapi"):
        assert subprocess.run([python, "-c", f"import {absent}"], capture_output=True).returncode
    return python


def test_sixteen_targets_and_then_the_kept_image(start_daemon, env, probe_file, device):
    daemon = start_daemon(env, model_path=probe_file, devices=device)
    request = {"frame_id": upload(daemon), "backend": "torch"}
    targets = [{"id": f"t{n}", "description": f"button {n} <|im_end|>"} for n in range(17)]

    first = daemon.ok("/locate_batch", targets=targets[:16], **request)
    assert [(each["box"], each["source"]) for each in first["targets"]] == [
        (KNOWN_BOX, "torch")
    ] * 16
    assert first["targets"][0]["confidence"] == pytest.approx(1)

    later = daemon.ok("/locate_batch", targets=targets[16:], **request)
    assert later["targets"][0]["box"] == KNOWN_BOX
    assert any("vision" in phase for phase in first["timing"])
    assert not any("vision" in phase for phase in later["timing"])


def test_under_another_interpreter(start_daemon, env, probe_file, other_python):
    env["COMPUTER_USE_LOCATE_PYTHON"] = str(other_python)
    daemon = start_daemon(env, model_path=probe_file, devices="cpu")
    assert daemon.locate("Save", frame_id=upload(daemon), backend="torch")["box"] == KNOWN_BOX
    (worker,) = daemon.ok("/warm", backend="torch")["pids"]
    assert str(other_python) in psutil.Process(worker).cmdline()
    assert not any("libtorch" in each.path for each in psutil.Process(daemon.pid).memory_maps())
