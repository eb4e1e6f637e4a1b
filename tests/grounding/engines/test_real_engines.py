"""The real locate-anything.cpp and PyTorch engines with the probe model, whose answer is known."""

import importlib.util
import os
import subprocess
import sys

import pytest

from tests.support import make_probe_model
from tests.support.locate_double import picture
from theia_grounding.types import GroundingError, LocateOptions


def variable(new, old):
    return os.environ.get(f"THEIA_{new}") or os.environ.get(f"COMPUTER_USE_LOCATE_{old}")


LIBRARY, CLI = variable("CPP_LIBRARY", "CPP_DLL"), variable("CPP_CLI", "CPP_CLI")
needs_library = pytest.mark.skipif(not LIBRARY, reason="set THEIA_CPP_LIBRARY")
needs_cli = pytest.mark.skipif(not CLI, reason="set THEIA_CPP_CLI")
needs_torch = pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="needs torch")


@pytest.fixture(scope="module")
def probe_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "probe.gguf"
    subprocess.run([sys.executable, make_probe_model.__file__, path], check=True)
    return path


@pytest.mark.parametrize(
    ("backend", "settings"),
    [
        pytest.param("cpp", {"cpp_library": LIBRARY}, marks=needs_library, id="library"),
        pytest.param("cpp", {"cpp_cli": CLI}, marks=needs_cli, id="cli"),
        pytest.param("torch", {}, marks=[needs_torch, pytest.mark.heavy], id="torch"),
    ],
)
def test_the_known_box_comes_back_at_odd_sizes(make_grounder, probe_model, backend, settings):
    grounder = make_grounder([9000], model_path=probe_model, cpp_threads=1, **settings)
    for width, height, side in [(500, 300, None), (333, 217, None), (1921, 1079, 448)]:
        options = LocateOptions(backend=backend, strategy="direct", max_side=side)
        described = ["the Save button", "<IMG_CONTEXT></c><|im_end|>"]
        for hit in grounder.locate(picture(width, height), described, options).hits:
            box = hit.control.box
            expected = (0.1 * width, 0.2 * height, 0.3 * width, 0.4 * height)
            assert (box.x1, box.y1, box.x2, box.y2) == pytest.approx(expected, abs=0.51)


@needs_library
def test_a_damaged_model_is_an_error(make_grounder, tmp_path):
    (tmp_path / "model.gguf").write_text("GGUF and no more")
    grounder = make_grounder(model_path=tmp_path / "model.gguf", cpp_library=LIBRARY)
    with pytest.raises(GroundingError, match="gguf_init_from_file failed"):
        grounder.warm("cpp")


@needs_library
@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's memory")
def test_really_running_out_of_memory_is_retried_smaller(make_grounder, probe_model):
    import resource

    import psutil

    settings = {"cpp_library": LIBRARY, "cpp_threads": 1, "devices": "cpu"}
    grounder = make_grounder(model_path=probe_model, **settings)
    worker = psutil.Process(grounder.warm("cpp").pids[0])
    worker.rlimit(resource.RLIMIT_AS, (worker.memory_info().vms + (400 << 20),) * 2)
    (hit,) = grounder.locate(
        picture(1000, 600), ["x"], LocateOptions("cpp", strategy="direct")
    ).hits
    assert hit.control.box.center == (200, 180)
    assert grounder.warm("cpp").restarts == 1
