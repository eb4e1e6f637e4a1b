"""The torch worker under an interpreter that has none of the daemon's packages."""

import importlib.metadata
import sys
import venv

import pytest

from tests.support.locate_double import picture
from theia_grounding.types import GroundingError, LocateOptions

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="makes symbolic links")


@pytest.fixture
def bare_python(tmp_path):
    """An interpreter that has only NumPy."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    for name in ("numpy", "numpy.libs"):
        (packages / name).symlink_to(importlib.metadata.distribution("numpy").locate_file(name))
    return folder / "bin/python"


def test_the_worker_starts_there_and_names_what_is_missing(
    make_grounder, bare_python, tmp_path, monkeypatch
):
    (tmp_path / "model.gguf").write_text("GGUF")
    (tmp_path / "torch.py").write_text("raise SystemExit('the path of the daemon leaked')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    grounder = make_grounder(torch_python=bare_python, model_path=tmp_path / "model.gguf")
    with pytest.raises(GroundingError, match="has no torch package") as raised:
        grounder.locate(picture(50, 50), ["Save"], LocateOptions(backend="torch"))
    assert raised.value.code == "engine_unavailable"
