import subprocess
import sys

import pytest
from pydantic import ValidationError

from theia_grounding.config import LEGACY_VARIABLES, GroundingConfig
from theia_grounding.engines.gpus import list_gpus


def test_theia_s_variables_and_values_are_understood():
    assert set(LEGACY_VARIABLES.values()) <= set(GroundingConfig.model_fields)
    config = GroundingConfig(backend="External", model_path="nvidia/LocateAnything-3B")
    assert (config.backend, config.model_path) == ("torch", None)
    assert GroundingConfig(devices="cuda:0, Vulkan1").devices == ("cuda:0", "Vulkan1")


@pytest.mark.parametrize(
    "setting",
    [
        {"backend": "gpt"},
        {"devices": "gpu"},
        {"ocr_workers": 0},
        {"model_timeout_s": "nan"},
        {"openai_url": "localhost:8000"},
        {"openai_api_key": "two\nlines"},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValidationError, match=next(iter(setting))):
        GroundingConfig(**setting)


@pytest.mark.skipif(sys.platform == "win32", reason="nvidia-smi is a shell script here")
def test_gpus_are_numbered_as_cuda_would(make_grounder, monkeypatch):
    make_grounder(gpus=[1, 2, "[N/A]"])
    assert [gpu.free_bytes >> 20 for gpu in list_gpus()] == [1, 2, 0]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1,GPU-0")
    assert [gpu.free_bytes >> 20 for gpu in list_gpus()] == [2, 1]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert list_gpus() == []


def test_the_daemon_s_side_imports_no_heavy_library():
    script = """
import sys
from theia_grounding.grounder import Grounder, GroundingConfig
Grounder(GroundingConfig()).status()
print(*{"cv2", "onnxruntime", "torch", "huggingface_hub", "httpx"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []
