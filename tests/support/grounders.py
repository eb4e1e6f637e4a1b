"""Fixtures for tests of the Grounder. A conftest.py imports them."""

import os
from contextlib import ExitStack, closing, suppress

import psutil
import pytest

from tests.support.chat_server import ChatServer
from tests.support.locate_double import pretend_gpus
from theia_grounding.config import GroundingConfig
from theia_grounding.grounder import Grounder


def is_gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def make_grounder(tmp_path, monkeypatch):
    """Grounders that see none of this machine's models or GPUs. `gpus` lists free MiB."""
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    with ExitStack() as stack:

        def make(gpus=(), **settings):
            pretend_gpus(tmp_path, *gpus)
            config = GroundingConfig(**{"model_dir": tmp_path / "models", **settings})
            return stack.enter_context(closing(Grounder(config)))

        yield make


@pytest.fixture
def chat():
    with ChatServer() as server:
        yield server
