"""LocateAnything on PyTorch, from the GGUF files that locate-anything.cpp reads."""

from pathlib import Path

from theia_grounding.model import Model
from theia_grounding.types import GroundingError


def load(model_path: Path, device: str) -> Model:
    """Load a model on `device`: auto, cpu, cuda, cuda:N or mps."""
    try:
        from theia_grounding.torch_engine.engine import Engine
    except ImportError as error:
        raise GroundingError(
            "engine_unavailable",
            f"The torch engine cannot start: {error}.",
            'Run `pip install ".[torch]"`, or set COMPUTER_USE_LOCATE_PYTHON to an interpreter '
            "that has torch, gguf, tokenizers 1.0 or later, numpy and pillow.",
        ) from error
    return Engine(model_path, device)
