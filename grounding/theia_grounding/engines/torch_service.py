"""The torch engine inside its worker process, which may run under another interpreter."""

from collections.abc import Sequence
from pathlib import Path

from theia_grounding.model import Answers, Question
from theia_grounding.pool.protocol import WorkerInfo
from theia_grounding.types import GenerationMode, GroundingError, Image


class TorchService:
    def __init__(self, device: str, model_path: str) -> None:
        try:
            import torch

            from theia_grounding.torch_engine import load

            if device.startswith("auto:"):
                device = device.replace("auto", "cuda") if torch.cuda.is_available() else "auto"
            self._model = load(Path(model_path), device)
        except ModuleNotFoundError as error:
            raise GroundingError(
                "engine_unavailable",
                f"The torch worker's interpreter has no {error.name} package.",
                "Install torch, gguf, tokenizers, numpy and pillow there, or set torch_python.",
            ) from error
        # Its memory is linear in pixels, so it needs no budget below the model's own limit.
        self.info = WorkerInfo(self._model.device, f"PyTorch {torch.__version__}")

    def ask(
        self, image: Image, questions: Sequence[Question], mode: GenerationMode, max_new_tokens: int
    ) -> Answers:
        # The model repeats each description before its box, in at most one token for each byte.
        echo = max(len("".join(each.descriptions).encode(errors="replace")) for each in questions)
        return self._model.ask(image, questions, mode, max_new_tokens + echo)
