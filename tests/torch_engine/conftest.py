"""torch and tokenizers are imported inside tests, so that the first tier can collect them."""

import subprocess
import sys
from functools import cache

import pytest

from tests.torch_engine.random_model import random_tensors, write_model
from theia_grounding.engines.gpus import list_gpus


@pytest.fixture(scope="session")
def random_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random-models")
    return cache(lambda seed: write_model(folder / f"{seed}.gguf", random_tensors(seed)))


@pytest.fixture(scope="session")
def probe_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "probe.gguf"
    subprocess.run([sys.executable, "-m", "tests.support.make_probe_model", path], check=True)
    return path


@pytest.fixture(params=["cpu", "cuda:0"] if list_gpus() else ["cpu"])
def device(request):
    return request.param


@pytest.fixture
def open_model(device):
    """In float32 unless told otherwise, as the recorded answers were computed."""
    import torch

    from theia_grounding.torch_engine.engine import Engine

    # Threads that wait for each other crawl on a loaded machine.
    torch.set_num_threads(1)
    return lambda path, dtype="float32": Engine(path, device, getattr(torch, dtype))


@pytest.fixture
def model(open_model, random_file):
    """The random model whose answers are short."""
    return open_model(random_file(2))
