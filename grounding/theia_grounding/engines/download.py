"""Fetching a LocateAnything model from the Hugging Face hub, which HF_ENDPOINT can replace."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get

from theia_grounding.engines.discovery import MODEL_REPOSITORY, model_file_name
from theia_grounding.types import GroundingError


def _failure(message: str, remedy: str) -> GroundingError:
    return GroundingError("download_failed", message, remedy)


def download_model(quantization: str, folder: Path) -> Path:
    """Shows progress, resumes an earlier run, and gives the file its name only once verified."""
    target = folder / model_file_name(quantization)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock"), timeout=0):
            _fetch(target)
    except Timeout as error:
        message = f"Another process is already downloading {target.name}."
        raise _failure(message, "Wait for it to finish.") from error
    except GroundingError:
        raise
    except Exception as error:
        # The hub's errors come from whichever HTTP client its version uses, with no common base.
        message = f"Cannot download {target.name}: {' '.join(str(error).split())}"
        raise _failure(message, "Run the command again; it resumes where it stopped.") from error
    return target


def _fetch(target: Path) -> None:
    # hf_hub_download discards a partial file when its process ends, so its parts are used here.
    url = hf_hub_url(MODEL_REPOSITORY, target.name)
    remote = get_hf_file_metadata(url, timeout=30)
    if remote.size is None or not re.fullmatch(r"[0-9a-f]{64}", remote.etag or ""):
        raise _failure(f"The hub gave no size and SHA-256 for {target.name}.", "Check HF_ENDPOINT.")
    if target.exists() and target.stat().st_size == remote.size and _digest(target) == remote.etag:
        return
    partial = target.with_suffix(f".{remote.etag}.part")
    for outdated in set(target.parent.glob(f"{target.stem}.*.part")) - {partial}:
        outdated.unlink()
    with partial.open("ab") as file:
        missing = remote.size - file.tell()
        if missing > shutil.disk_usage(target.parent).free:
            message = f"{target.parent} needs {missing / 1e9:.1f} GB of free space."
            raise _failure(message, "Free some, or set model_dir to another disk.")
        if missing > 0:
            http_get(
                url,
                file,
                resume_size=file.tell(),
                expected_size=remote.size,
                displayed_filename=target.name,
            )
    if _digest(partial) != remote.etag:
        partial.unlink()
        raise _failure(f"{target.name} arrived damaged and was removed.", "Try again.")
    partial.replace(target)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
