"""Where the files of cpp and torch are: a setting first, then Theia's folder, then THEIA's."""

from __future__ import annotations

import importlib.util
import os
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from theia_grounding.types import GroundingError

if TYPE_CHECKING:  # The cpp worker imports this module, and has no use for pydantic.
    from theia_grounding.config import GroundingConfig

ENGINE_README = "https://github.com/mudler/locate-anything.cpp#readme"
MODEL_REPOSITORY = "mudler/locate-anything.cpp-gguf"
PUBLISHED_QUANTIZATIONS = ("q8_0", "f16", "q6_k", "q5_k", "q4_k")
"""The recommended one first."""

# q5_0 is THEIA's own file, which it prefers.
_QUANTIZATIONS = ("q5_0", *PUBLISHED_QUANTIZATIONS)
_WINDOWS = sys.platform == "win32"
_CLI_NAME = "locate-anything-cli.exe" if _WINDOWS else "locate-anything-cli"
_LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
_LIBRARY_NAMES = [
    f"{prefix}{stem}{_LIBRARY_SUFFIX}"
    for stem in ("locate_anything", "locate-anything", "locate-anything-capi")
    for prefix in ("lib", "")
]


class NotSetUpError(GroundingError):
    """The user has not installed this, which is no fault."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__("engine_unavailable", message, remedy)


@dataclass(frozen=True, slots=True)
class CppFiles:
    """At least one of the library and the command line is there."""

    model: Path
    library: Path | None
    cli: Path | None
    dll_folders: tuple[Path, ...]


def model_file_name(quantization: str) -> str:
    return f"locate-anything-{quantization}.gguf"


def find_model(config: GroundingConfig) -> Path:
    folders = (config.model_dir, _theia_folder() / "cpp")
    model = _setting(config, "model_path") or _first_file(
        folder / model_file_name(each) for folder in folders for each in _QUANTIZATIONS
    )
    if model is None:
        raise NotSetUpError(
            "No LocateAnything model was found.", "Run `theia model pull`, or set model_path."
        )
    return model


def find_cpp(config: GroundingConfig) -> CppFiles:
    named_cli, default_folder = _setting(config, "cpp_cli"), _theia_folder() / "cpp"
    folder = named_cli.parent if named_cli else default_folder
    library = _setting(config, "cpp_library") or _first_file(folder / n for n in _LIBRARY_NAMES)
    on_path = shutil.which(_CLI_NAME)
    cli = named_cli or _first_file([folder / _CLI_NAME, *([Path(on_path)] if on_path else [])])
    if library is None and cli is None:
        raise NotSetUpError(
            "locate-anything.cpp was not found.",
            f"Get its library as {ENGINE_README} describes, and set cpp_library.",
        )
    return CppFiles(find_model(config), library, cli, _cuda_folders(config))


def find_torch_python(config: GroundingConfig) -> str:
    if python := _setting(config, "torch_python"):
        return str(python)
    if importlib.util.find_spec("torch") is not None:
        return sys.executable
    environment = _theia_folder() / "locate-worker" / ".venv"
    if python := _first_file([environment / "Scripts/python.exe", environment / "bin/python"]):
        return str(python)
    raise NotSetUpError(
        "PyTorch is not installed.",
        "Install Theia's torch extra, or set torch_python to an interpreter that has torch, "
        "gguf, tokenizers, numpy and pillow.",
    )


def stamp(*paths: Path | None) -> tuple[tuple[int, int, int], ...]:
    """Changes when one of the files is rewritten or replaced."""
    try:
        stats = [path.stat() for path in paths if path is not None]
    except OSError as error:
        raise GroundingError(
            "engine_unavailable", f"Cannot read {error.filename}.", "Put the file back."
        ) from error
    return tuple((stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats)


def _setting(config: GroundingConfig, name: str) -> Path | None:
    """A file that the user named must exist: another one is never used in its place."""
    path: Path | None = getattr(config, name)
    if path is not None and not os.path.isfile(path):
        raise GroundingError(
            "engine_unavailable", f"{name} is {path}, which is not a file.", f"Correct {name}."
        )
    return path


def _first_file(paths: Iterable[Path]) -> Path | None:
    return next(filter(os.path.isfile, paths), None)


def _theia_folder() -> Path:
    local = os.environ.get("LOCALAPPDATA") if _WINDOWS else None
    hermes = Path(local, "hermes") if local else Path.home() / ".hermes"
    return hermes / "theia-ui-computer-use"


def _cuda_folders(config: GroundingConfig) -> tuple[Path, ...]:
    """Python on Windows does not search PATH for the DLLs that a library needs."""
    if not _WINDOWS:
        return ()
    installed = Path(os.environ.get("PROGRAMFILES", ""), "NVIDIA GPU Computing Toolkit", "CUDA")
    toolkits = sorted(installed.glob("v*"), reverse=True)
    if chosen := os.environ.get("CUDA_PATH"):
        toolkits.insert(0, Path(chosen))
    # CUDA 13 moved its DLLs to bin/x64.
    folders = [toolkit / part for toolkit in toolkits for part in ("bin", "bin/x64")]
    return tuple(each for each in (config.cuda_bin, *folders) if each and each.is_dir())
