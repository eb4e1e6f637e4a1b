"""Fetching a LocateAnything model from the Hugging Face hub, which HF_ENDPOINT can replace."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock, Timeout
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from huggingface_hub.file_download import http_get

from theia_grounding.engines.discovery import MODEL_REPOSITORY, model_file_name


class DownloadError(Exception):
    """The message says what went wrong and what to do."""


def download_model(quantisation: str, folder: Path) -> Path:
    """Shows progress, resumes an earlier run, and gives the file its name only once verified."""
    target = folder / model_file_name(quantisation)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock"), timeout=0):
            _fetch(target)
    except Timeout as error:
        raise DownloadError(f"Another process is already downloading {target.name}.") from error
    except DownloadError:
        raise
    except Exception as error:
        # The hub's errors come from whichever HTTP client its version uses, with no common base.
        raise DownloadError(
            f"Cannot download {target.name}: {error}\nRun the command again to resume."
        ) from error
    return target


def _fetch(target: Path) -> None:
    # hf_hub_download discards a partial file when its process ends, so its parts are used here.
    url = hf_hub_url(MODEL_REPOSITORY, target.name)
    remote = get_hf_file_metadata(url, timeout=30)
    if remote.size is None or not re.fullmatch(r"[0-9a-f]{64}", remote.etag or ""):
        raise DownloadError(f"The hub gave no size and SHA-256 for {target.name}.")
    if target.exists() and target.stat().st_size == remote.size and _digest(target) == remote.etag:
        return
    partial = target.with_suffix(f".{remote.etag}.part")
    for outdated in set(target.parent.glob(f"{target.stem}.*.part")) - {partial}:
        outdated.unlink()
    with partial.open("ab") as file:
        missing = remote.size - file.tell()
        if missing > shutil.disk_usage(target.parent).free:
            raise DownloadError(f"{target.parent} needs {missing / 1e9:.1f} GB of free space.")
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
        raise DownloadError(f"{target.name} arrived damaged and was removed. Try again.")
    partial.replace(target)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
