"""torch and tokenizers are imported inside tests, so that the first tier can collect them."""

import subprocess
import sys
from functools import cache

import pytest

from tests.torch_engine.random_model import random_tensors, write_model
from theia_grounding.torch_engine import load


@pytest.fixture(scope="session")
def random_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("random-models")
    return cache(lambda seed: write_model(folder / f"{seed}.gguf", random_tensors(seed)))


@pytest.fixture(scope="session")
def probe_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("probe") / "probe.gguf"
    subprocess.run([sys.executable, "-m", "tests.support.make_probe_model", path], check=True)
    return path


@pytest.fixture
def open_model():
    import torch

    # Threads that wait for each other crawl on a loaded machine.
    torch.set_num_threads(1)
    return lambda path: load(path, "cpu")


@pytest.fixture
def model(open_model, random_file):
    """The random model whose answers are short."""
    return open_model(random_file(2))
