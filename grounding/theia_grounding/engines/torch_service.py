"""The torch engine inside its worker process, which may run under another interpreter."""

from pathlib import Path

from theia_grounding.pool.protocol import WorkerInfo
from theia_grounding.types import GroundingError


class TorchService:
    def __init__(self, device: str, model_path: str) -> None:
        try:
            import torch

            from theia_grounding.torch_engine import load

            if device.startswith("auto:"):
                device = device.replace("auto", "cuda") if torch.cuda.is_available() else "auto"
            model = load(Path(model_path), device)
        except ModuleNotFoundError as error:
            raise GroundingError(
                "engine_unavailable",
                f"The torch worker's interpreter has no {error.name} package.",
                "Install torch, gguf, tokenizers, numpy and pillow there, or set torch_python.",
            ) from error
        self.ask = model.ask
        # Its memory is linear in pixels, so it needs no budget below the model's own limit.
        self.info = WorkerInfo(model.device, f"PyTorch {torch.__version__}")
