"""The cpp engine inside its worker process."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psutil

from theia_grounding.engines.discovery import ENGINE_README, CppFiles
from theia_grounding.engines.gpus import list_gpus
from theia_grounding.model import Answers, Detection, Question
from theia_grounding.pool.protocol import WorkerInfo
from theia_grounding.prompts import box_prompt
from theia_grounding.timing import Timing
from theia_grounding.types import GenerationMode, GroundingError, Image
from theia_native.locate_anything import (
    CommandLine,
    Library,
    LibraryUnusableError,
    LocateError,
    Picture,
)

_PATCH_PIXELS = 14 * 14
_BYTES_PER_PATCH_PAIR = 64
_BYTES_PER_PATCH = 80_000
_USABLE_SHARE = 0.85
_SMALLEST_BUDGET = 336 * 336
_UNKNOWN_MEMORY_BUDGET = 1036 * 588
_RETRY_TOKENS = 256


def pixel_budget(free_bytes: int) -> int:
    """The largest image whose working memory fits. Dense attention makes that quadratic."""
    pair, single = _BYTES_PER_PATCH_PAIR, _BYTES_PER_PATCH
    usable = max(0.0, free_bytes * _USABLE_SHARE)
    patches = (math.sqrt(single**2 + 4 * pair * usable) - single) / (2 * pair)
    return max(_SMALLEST_BUDGET, int(patches) * _PATCH_PIXELS)


class CppService:
    def __init__(self, device: str, files: CppFiles, threads: int) -> None:
        # Left unset, the engine takes its first GPU, be it CUDA's, Vulkan's or Metal's.
        if device not in ("auto", "auto:0", "mps"):
            os.environ["LA_DEVICE"] = re.sub("(cuda|auto):", "CUDA", device)
        remedy = f"Check the model with `theia doctor`, and the engine against {ENGINE_README}."
        with _as_grounding_error("engine_unavailable", remedy):
            self._engine, runtime = _open(files, threads)
        name = self._engine.device
        actual = "cpu" if name.lower() == "cpu" else name.replace("CUDA", "cuda:")
        # The command line holds no weights between calls, so they come out of what is free.
        reserved = files.model.stat().st_size if isinstance(self._engine, CommandLine) else 0
        free = _free_bytes(actual)
        budget = pixel_budget(free - reserved) if free else _UNKNOWN_MEMORY_BUDGET
        self.info = WorkerInfo(actual, runtime, budget)
        self._shown: tuple[str, Picture] | None = None

    def ask(
        self, image: Image, questions: Sequence[Question], mode: GenerationMode, max_new_tokens: int
    ) -> Answers:
        timing = Timing()
        with _as_grounding_error("engine_failed", "Try again; the worker is being replaced."):
            picture = self._picture(image)
            found = [self._answer(picture, q, mode, max_new_tokens, timing) for q in questions]
        return Answers(tuple(found), dict(timing))

    def _picture(self, image: Image) -> Picture:
        if self._shown is None or self._shown[0] != image.key:
            rgb = image.pixels[:, :, 2::-1].tobytes()
            self._shown = image.key, Picture(rgb, image.bounds.width, image.bounds.height)
        return self._shown[1]

    def _answer(
        self,
        picture: Picture,
        question: Question,
        mode: GenerationMode,
        tokens: int,
        timing: Timing,
    ) -> tuple[Detection, ...]:
        # Always a box, since the engine drops points.
        with timing.phase("engine"):
            found = self._engine.locate(picture, box_prompt(question.descriptions), mode, tokens)
        timing.add(found.timing)
        if not found.detections and self._engine.bounds_tokens and tokens < _RETRY_TOKENS:
            # The bound may have cut the answer off before its box.
            return self._answer(picture, question, mode, _RETRY_TOKENS, timing)
        # A box without area is a sliver here, and must not pass for a point.
        return tuple(Detection(label, box) for label, box in found.detections if box[:2] != box[2:])


def _open(files: CppFiles, threads: int) -> tuple[Library | CommandLine, str]:
    why = ""
    if files.library is not None:
        try:
            library = Library(files.library, files.model, threads, files.dll_folders)
        except LibraryUnusableError as error:
            if files.cli is None:
                raise
            why = f" ({error})"
        else:
            return library, library.runtime
    assert files.cli is not None
    cli = CommandLine(files.cli, files.model, threads, files.dll_folders)
    return cli, cli.runtime + why


def _free_bytes(device: str) -> int:
    """0 when unknown."""
    if device.startswith("cuda:"):
        gpus, index = list_gpus(), int(device.removeprefix("cuda:"))
        return gpus[index].free_bytes if index < len(gpus) else 0
    shares_host_memory = device == "cpu" or device.startswith(("Metal", "MTL"))
    return psutil.virtual_memory().available if shares_host_memory else 0


@contextmanager
def _as_grounding_error(code: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except LocateError as error:
        if error.out_of_memory:
            message = f"locate-anything.cpp ran out of memory. {error}"
            raise GroundingError("out_of_memory", message, "Free some memory.") from error
        raise GroundingError(code, str(error), remedy) from error
