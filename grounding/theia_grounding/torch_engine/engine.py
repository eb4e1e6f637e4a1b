"""The torch engine: encodes an image once, keeps it, and answers all questions together."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from theia_grounding.model import Answers, Question
from theia_grounding.torch_engine.decoder import Decoder
from theia_grounding.torch_engine.devices import choose_device, choose_dtype, working_on
from theia_grounding.torch_engine.language import Language
from theia_grounding.torch_engine.model_file import ModelFile
from theia_grounding.torch_engine.replay import Replays, cuda_recorder
from theia_grounding.torch_engine.stream import Stream
from theia_grounding.torch_engine.vision import Vision, resize
from theia_grounding.torch_engine.vocabulary import Vocabulary
from theia_grounding.torch_engine.weights import Weights
from theia_grounding.types import GenerationMode, GroundingError, Image
from theia_native.cache import Budget, Cache

# Enough for a 1080p frame and the crops that refine it; 300 MB for the 3B model on a GPU.
KEPT_TOKENS = 8192
# Bounds on what is decoded together, since logits and the mask grow with it.
BATCH_QUESTIONS = 32
BATCH_TOKENS = 4096
# Not cuDNN's kernel: it builds a plan for every new length, and crops seldom repeat one.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class Engine:
    def __init__(self, path: Path, device: str, dtype: torch.dtype | None = None) -> None:
        self._device = choose_device(device)
        self.device = str(self._device)
        file = ModelFile(path)
        self._vocabulary = Vocabulary(file)
        budget = Budget(entries=KEPT_TOKENS, weight=KEPT_TOKENS)
        self._prefixes: Cache[str, Tensor] = Cache(budget, weigh=lambda prefix: prefix.shape[3])
        with (
            working_on(self._device, "loading the model"),
            ThreadPoolExecutor(torch.get_num_threads()) as threads,
        ):
            weights = Weights(file, self._device, dtype or choose_dtype(self._device), threads)
            self._vision = Vision(weights)
            self._language = Language(weights)
            replays = Replays(cuda_recorder if self._device.type == "cuda" else None)
            self._decoder = Decoder(self._language, replays)

    def ask(
        self, image: Image, questions: Sequence[Question], mode: GenerationMode, max_new_tokens: int
    ) -> Answers:
        prompts = [self._vocabulary.prompt(question) for question in questions]
        batches = list(_batches(prompts))
        streams = [Stream(question, mode, max_new_tokens) for question in questions]
        timing: dict[str, float] = {}
        with self._working():
            for batch in batches:
                prefix = self._prefix(image, timing)
                with self._timed(timing, "decode"):
                    self._decoder.run(prefix, prompts[batch], streams[batch])
        height, width = image.pixels.shape[:2]
        found = tuple(each.detections(width, height, self._vocabulary.decode) for each in streams)
        return Answers(found, timing)

    def _prefix(self, image: Image, timing: dict[str, float]) -> Tensor:
        """The keys and values of the system text and the image; the latest used are kept."""
        prefix = self._prefixes.get(image.key)
        if prefix is None:
            with self._timed(timing, "preprocess"):
                rgb = resize(image)
            with self._timed(timing, "vision"):
                cells = self._vision(rgb)
            with self._timed(timing, "prefill"):
                text = torch.tensor(self._vocabulary.before_image, device=self._device)
                prefix = self._language.prefill(torch.cat([self._language.embed(text), cells]))
            self._prefixes.put(image.key, prefix)
        return prefix

    @contextmanager
    def _working(self) -> Iterator[None]:
        try:
            with (
                working_on(self._device, "reading an image"),
                torch.inference_mode(),
                sdpa_kernel(_KERNELS),
            ):
                yield
        except GroundingError:
            # A smaller retry needs the room, and must not meet a NaN that was left behind.
            self._prefixes.clear()
            self._decoder.release()
            raise

    @contextmanager
    def _timed(self, timing: dict[str, float], phase: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        torch.get_device_module(self._device).synchronize()
        timing[phase] = timing.get(phase, 0.0) + (time.perf_counter() - started) * 1000


def _batches(prompts: list[list[int]]) -> Iterator[slice]:
    start = tokens = 0
    for index, prompt in enumerate(prompts):
        if len(prompt) > BATCH_TOKENS:
            raise GroundingError(
                "engine_failed",
                f"A question has {len(prompt)} tokens; the limit is {BATCH_TOKENS}.",
                "Shorten the description, or ask for fewer targets in one pass.",
            )
        if index - start == BATCH_QUESTIONS or tokens + len(prompt) > BATCH_TOKENS:
            yield slice(start, index)
            start, tokens = index, 0
        tokens += len(prompt)
    if prompts:
        yield slice(start, len(prompts))
