"""locate-anything.cpp, through its C interface or its command line.

The engine answers a failure with an empty list and tells only standard error. So `Library` reads
back what each call wrote there, and needs a process whose standard error is a read-write file.
After any LocateError the engine's state is broken, and the process should end.
"""

import ctypes
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import c_char_p, c_double, c_int, c_size_t, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from theia_native.children import spawn_bound

Mode = Literal["hybrid", "slow", "fast"]

_MODES = {"hybrid": 0, "slow": 1, "fast": 2}
_PATCH, _CELL, _MOST_PATCHES, _LONGEST_SIDE = 14, 28, 25_600, 7140
_PHASES = ("image_load", "preprocess", "vision", "projector", "prompt", "decode", "parse", "total")
_Timings = c_double * len(_PHASES)

# Name after "la_capi_": the ABIs in which it is used, result type, argument types.
_FUNCTIONS: dict[str, tuple[set[int], Any, list[Any]]] = {
    "load": ({1, 2, 3}, c_void_p, [c_char_p, c_int]),
    "free_string": ({1, 2, 3}, None, [c_void_p]),
    "last_error": ({1, 2, 3}, c_char_p, [c_void_p]),
    "locate_buffer": ({1}, c_void_p, [c_void_p, c_char_p, c_size_t, c_char_p, c_int]),
    "prepare_path": ({2}, c_int, [c_void_p, c_char_p]),
    "prepare_rgb": ({3}, c_int, [c_void_p, c_char_p, c_int, c_int, c_int]),
    "locate_prepared_ex": ({2, 3}, c_void_p, [c_void_p, c_char_p, c_int, c_int]),
    "clear_prepared": ({2, 3}, None, [c_void_p]),
    "get_last_timings": ({2, 3}, c_int, [c_void_p, ctypes.POINTER(_Timings)]),
}
_FAILURE = re.compile(r"^\[la\] .*(?:failed|null output|uninitialised).*", re.MULTILINE)
_NO_MEMORY = re.compile(r"alloc\w* failed|failed to allocate|out of memory|bad_alloc")
_DEVICE = re.compile(r"using device: (\S+)")
_CLI_DETECTION = re.compile(r'\{"label":"(.*?)","box":(\[[-\d.,]+\])\}', re.DOTALL)


class LocateError(Exception):
    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.out_of_memory = bool(_NO_MEMORY.search(f"{message}\n{log}"))


class LibraryUnusableError(LocateError):
    """The library itself cannot be used, whatever the model."""


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """Pass the same object again, and an engine that can will not encode it again."""

    rgb: bytes
    width: int
    height: int

    def __post_init__(self) -> None:
        # The engine would answer "nothing found", and say no more.
        if len(self.rgb) != self.width * self.height * 3 or not self.rgb:
            raise LocateError("The pixels do not match the image's size.")
        if max(resized(self.width, self.height)) > _LONGEST_SIDE:
            raise LocateError(f"The engine takes no image with a side over {_LONGEST_SIDE}.")

    @property
    def ppm(self) -> bytes:
        return b"P6\n%d %d\n255\n%b" % (self.width, self.height, self.rgb)


@dataclass(frozen=True, slots=True)
class Found:
    detections: list[tuple[str, tuple[float, float, float, float]]]
    """Labels, and boxes in the picture's own pixels."""
    timing: dict[str, float] = field(default_factory=dict)


def resized(width: int, height: int) -> tuple[int, int]:
    """The size to which the engine stretches an image, and in which it gives boxes."""
    patches = (width // _PATCH) * (height // _PATCH)
    if patches > _MOST_PATCHES:
        scale = math.sqrt(_MOST_PATCHES / patches)
        width, height = int(width * scale), int(height * scale)
    return math.ceil(width / _CELL) * _CELL, math.ceil(height / _CELL) * _CELL


class Library:
    """A model that stays loaded until the process ends. Not re-entrant."""

    def __init__(
        self, path: Path, model: Path, threads: int, dll_folders: Sequence[Path] = ()
    ) -> None:
        self._resources = ExitStack()
        if sys.platform == "win32":
            for folder in dll_folders:
                self._resources.enter_context(os.add_dll_directory(str(folder)))
        self.abi, self._c = _bind(path)
        self.runtime = f"library, ABI {self.abi}"
        self.bounds_tokens = self.abi >= 2
        self._prepared: Picture | None = None
        self._context, log = _logged(lambda: self._c["load"](os.fsencode(model), threads))
        if not self._context:
            raise LocateError(f"Cannot load {model}: {_last_line(log)}", log)
        self.device = _device_in(log)

    def locate(self, picture: Picture, prompt: str, mode: Mode, max_new_tokens: int) -> Found:
        timing: dict[str, float] = {}
        if self.abi == 1:
            ppm = picture.ppm
            answer = self._call("locate_buffer", ppm, len(ppm), prompt.encode(), _MODES[mode])
        else:
            if picture is not self._prepared:
                self._prepare(picture)
                timing |= self._timings(_PHASES[:4])
            answer = self._call("locate_prepared_ex", prompt.encode(), _MODES[mode], max_new_tokens)
            timing |= self._timings(_PHASES[4:7])
        if not answer:
            raise self._last_error()
        # A label that was cut short may end in half a character.
        text = ctypes.string_at(answer).decode(errors="replace")
        self._c["free_string"](answer)
        try:
            pairs = [(each["label"], each["box"]) for each in json.loads(text)["detections"]]
            return Found(_in_picture(pairs, picture), timing)
        except (ValueError, LookupError, TypeError) as error:
            raise LocateError("The engine's answer is not a list of detections.") from error

    def _prepare(self, picture: Picture) -> None:
        if self._prepared is not None:
            self._prepared = None
            self._call("clear_prepared")
        if self.abi == 3:
            size = (picture.width, picture.height, picture.width * 3)
            status = self._call("prepare_rgb", picture.rgb, *size)
        else:
            with _as_file(picture) as path:
                status = self._call("prepare_path", os.fsencode(path))
        if status != 0:
            raise self._last_error()
        self._prepared = picture

    def _call(self, name: str, *arguments: Any) -> Any:
        result, log = _logged(lambda: self._c[name](self._context, *arguments))
        _raise_logged_failure(log)
        return result

    def _last_error(self) -> LocateError:
        reason = self._c["last_error"](self._context) or b"it gave no reason"
        return LocateError(f"The engine failed: {reason.decode(errors='replace')}")

    def _timings(self, phases: Sequence[str]) -> dict[str, float]:
        timings = _Timings()
        if self._c["get_last_timings"](self._context, ctypes.byref(timings)) != 0:
            return {}
        return {phase: timings[_PHASES.index(phase)] for phase in phases}


class CommandLine:
    """The fallback, which loads the model again for every prompt."""

    runtime = "command line"
    bounds_tokens = False

    def __init__(
        self, path: Path, model: Path, threads: int, dll_folders: Sequence[Path] = ()
    ) -> None:
        self._path, self._model, self._threads = path, model, threads
        search_path = os.pathsep.join([*map(str, dll_folders), os.environ.get("PATH", "")])
        self._environment = {**os.environ, "PATH": search_path}
        _, log = self._run("info")
        self.device = _device_in(log)

    def locate(self, picture: Picture, prompt: str, mode: Mode, max_new_tokens: int) -> Found:
        with _as_file(picture) as image:
            options = ["--prompt", prompt, "--mode", mode, "--threads", str(self._threads)]
            text, log = self._run("detect", "--input", image, *options)
        # Its labels are not escaped, so this is not JSON. The count exposes a label that fakes one.
        pairs = _CLI_DETECTION.findall(text)
        try:
            if re.search(rf"^{len(pairs)} detections", log, re.MULTILINE):
                return Found(_in_picture([(a, json.loads(b)) for a, b in pairs], picture))
        except ValueError as error:
            raise LocateError("The command line gave a malformed box.") from error
        raise LocateError("The command line's answer does not match its count of detections.")

    def _run(self, command: str, *options: str) -> tuple[str, str]:
        argv = [str(self._path), command, "--model", str(self._model), *options]
        pipe = subprocess.PIPE
        try:
            child = spawn_bound(argv, stdout=pipe, stderr=pipe, env=self._environment)
        except OSError as error:
            raise LocateError(f"Cannot run {self._path}: {error.strerror}.") from error
        text, log = (stream.decode(errors="replace") for stream in child.communicate())
        _raise_logged_failure(log)
        if child.returncode != 0:
            message = f"{self._path.name} ended with status {child.returncode}: {_last_line(log)}"
            raise LocateError(message, log)
        return text, log


def _bind(path: Path) -> tuple[int, dict[str, Any]]:
    try:
        library = ctypes.CDLL(str(path))
        abi = library.la_capi_abi_version()
        functions = {}
        for name, (abis, result, arguments) in _FUNCTIONS.items():
            if abi in abis:
                function = functions[name] = getattr(library, f"la_capi_{name}")
                function.restype, function.argtypes = result, arguments
    except (OSError, AttributeError) as error:
        raise LibraryUnusableError(f"Cannot use the library {path}: {error}") from error
    if not functions:
        raise LibraryUnusableError(f"{path} has ABI {abi}; only 1, 2 and 3 are known.")
    return abi, functions


def _logged(call: Callable[[], Any]) -> tuple[Any, str]:
    """The call's result, and what it wrote to standard error."""
    start = os.lseek(2, 0, os.SEEK_END)
    result = call()
    end = os.lseek(2, 0, os.SEEK_END)
    os.lseek(2, start, os.SEEK_SET)
    return result, os.read(2, end - start).decode(errors="replace")


def _raise_logged_failure(log: str) -> None:
    if failure := _FAILURE.search(log):
        raise LocateError(f"The engine failed: {failure[0].strip()}", log)


def _last_line(log: str) -> str:
    return log.strip().rpartition("\n")[2] or "it gave no reason"


def _device_in(log: str) -> str:
    """ggml's name, such as CUDA0. The engine names none when it has fallen back to the CPU."""
    return named[1] if (named := _DEVICE.search(log)) else "cpu"


def _in_picture(
    pairs: Sequence[tuple[str, Sequence[float]]], picture: Picture
) -> list[tuple[str, tuple[float, float, float, float]]]:
    width, height = resized(picture.width, picture.height)
    across, down = picture.width / width, picture.height / height
    return [
        (str(label), (x1 * across, y1 * down, x2 * across, y2 * down))
        for label, (x1, y1, x2, y2) in pairs
    ]


@contextmanager
def _as_file(picture: Picture) -> Iterator[str]:
    """On Linux the screenshot stays in memory; elsewhere it is in a private folder for one call."""
    if sys.platform == "linux":
        with open(os.memfd_create("theia-picture"), "wb") as file:
            file.write(picture.ppm)
            file.flush()
            yield f"/proc/{os.getpid()}/fd/{file.fileno()}"
    else:
        with tempfile.TemporaryDirectory(prefix="theia-") as folder:
            path = Path(folder, "picture.ppm")
            path.write_bytes(picture.ppm)
            yield str(path)
