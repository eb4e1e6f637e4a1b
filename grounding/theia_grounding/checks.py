"""The doctor's checks of engines, GPUs and the model file."""

from theia_grounding.config import GroundingConfig
from theia_grounding.engines.discovery import NotSetUpError, find_model
from theia_grounding.engines.gpus import list_gpus
from theia_grounding.engines.ocr import OcrEngine
from theia_grounding.engines.vision import VisionEngine
from theia_grounding.status import Check
from theia_grounding.types import GroundingError

_GGUF_MAGIC = b"GGUF"


def check_engine(engine: OcrEngine | VisionEngine, *, try_it: bool) -> Check:
    status = engine.status()
    name = f"engine_{status.name}"
    if status.state == "unconfigured":
        return Check(name, "skip", status.detail, status.remedy)
    if try_it:
        try:
            engine.warm()
        except GroundingError as error:
            return Check(
                name, "fail", f"{error.message} {_privacy(status.remote)}".strip(), error.remedy
            )
        status = engine.status()
    if status.state == "failed":
        return Check(name, "fail", status.detail, status.remedy)
    where = (
        f"Runs on {status.device} with {status.runtime}." if status.device else "Not yet loaded."
    )
    return Check(name, "pass", f"{where} {status.detail} {_privacy(status.remote)}".strip())


def _privacy(remote: bool) -> str:
    return "Screenshots leave this machine." if remote else ""


def check_gpus() -> Check:
    gpus = list_gpus()
    if not gpus:
        return Check(
            "gpu",
            "skip",
            "nvidia-smi lists no GPU. The ocr engine needs none.",
            "For a GPU of another maker, name it in the devices setting.",
        )
    lines = (f"cuda:{n} {gpu.name}, {gpu.free_bytes >> 20} MiB free" for n, gpu in enumerate(gpus))
    return Check("gpu", "pass", "; ".join(lines))


def check_model_file(config: GroundingConfig) -> Check:
    remedy = "Download it again with `theia model pull`."
    try:
        path = find_model(config)
        with path.open("rb") as file:
            magic = file.read(len(_GGUF_MAGIC))
    except NotSetUpError as error:
        return Check("model_file", "skip", error.message, error.remedy)
    except GroundingError as error:
        return Check("model_file", "fail", error.message, error.remedy)
    except OSError as error:
        return Check("model_file", "fail", f"Cannot read the model: {error}.", remedy)
    if magic != _GGUF_MAGIC:
        return Check("model_file", "fail", f"{path} is not a GGUF file.", remedy)
    return Check("model_file", "pass", f"{path}, {path.stat().st_size / 1e9:.2f} GB")
