"""LocateAnything on this machine, through locate-anything.cpp or PyTorch, as the daemon sees it."""

import itertools
import math
import platform
import sys
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

from theia_grounding.config import GroundingConfig
from theia_grounding.engines import discovery
from theia_grounding.engines.gpus import list_gpus
from theia_grounding.engines.vision import ImageQuestions, Traits
from theia_grounding.model import Answers
from theia_grounding.pool.pool import Call, Pool
from theia_grounding.pool.slot import Policy
from theia_grounding.pool.worker import Launch, Spawn
from theia_grounding.status import EngineStatus
from theia_grounding.timing import Timing
from theia_grounding.types import GenerationMode, GroundingError

GRID = 28
MAX_PIXELS = 25_600 * 14 * 14
_GPU_SIDE, _CPU_SIDE = 1920, 1024


class LocalEngine:
    def __init__(
        self, name: Literal["cpp", "torch"], config: GroundingConfig, spawn: Spawn
    ) -> None:
        self.name = name
        self._config, self._spawn = config, spawn
        self._lock = threading.Lock()  # Guards making and closing the pool.
        self._pool: Pool | None = None
        self._closed = False

    def _launch(self) -> Launch:
        """Looks at the files each time, so that a new or changed one needs no restart."""
        if self.name == "cpp":
            files = discovery.find_cpp(self._config)
            return Launch(
                "theia_grounding.engines.cpp_service:CppService",
                (files, self._config.cpp_threads),
                stamp=discovery.stamp(files.model, files.library, files.cli),
            )
        python = discovery.find_torch_python(self._config)
        model = discovery.find_model(self._config)
        factory = "theia_grounding.engines.torch_service:TorchService"
        return Launch(factory, (str(model),), python, discovery.stamp(model))

    @cached_property
    def _devices(self) -> list[str]:
        """One for each worker. auto:N is cuda:N, if the engine's build can use CUDA."""
        devices: list[str] = []
        for device in self._config.devices:
            count = len(list_gpus()) if device in ("auto", "cuda") else 0
            alone = "cuda:0" if device == "cuda" else device
            devices += [f"{device}:{index}" for index in range(count)] or [alone]
        workers = self._config.model_workers or len(devices)
        return list(itertools.islice(itertools.cycle(devices), workers))

    def _current_pool(self) -> tuple[Pool, Launch]:
        launch, devices, config = self._launch(), self._devices, self._config
        with self._lock:
            if self._closed:
                raise GroundingError("engine_unavailable", "The daemon is stopping.", "Start it.")
            if self._pool is None:
                policy = Policy(
                    config.model_timeout_s,
                    config.worker_start_timeout_s,
                    config.engine_queue_size,
                    config.model_idle_unload_s,
                )
                self._pool = Pool(self.name, launch, devices, policy, self._spawn)
            self._pool.use(launch)
            return self._pool, launch

    def suits_ladder(self) -> bool:
        # Without a GPU in sight, nothing is looked for and no model is loaded to learn that.
        has_metal = sys.platform == "darwin" and platform.machine() == "arm64"
        on_cpu = {"cpu"} if has_metal else {"cpu", "auto"}
        if set(self._devices) <= on_cpu and not self._config.model_on_cpu:
            return False
        try:
            pool, _ = self._current_pool()
        except discovery.NotSetUpError:
            return False
        # A build without GPU support falls back to the CPU, which only its worker can tell.
        return self._config.model_on_cpu or any(info.device != "cpu" for info in pool.infos())

    def traits(self) -> Traits:
        pool, launch = self._current_pool()
        infos = pool.infos()
        return Traits(
            identity=launch,
            max_pixels=min(MAX_PIXELS, *(info.max_pixels or MAX_PIXELS for info in infos)),
            default_side=_CPU_SIDE if all(info.device == "cpu" for info in infos) else _GPU_SIDE,
            grid=GRID,
            one_pass=True,
        )

    def ask(
        self, requests: Sequence[ImageQuestions], mode: GenerationMode, max_new_tokens: int
    ) -> list[Answers]:
        pool, _ = self._current_pool()
        shares = [self._share_out(request, pool.size) for request in requests]
        calls = [
            Call("ask", share.image, (share.questions, mode, max_new_tokens))
            for share in itertools.chain(*shares)
        ]
        answers = iter(pool.run(calls))
        return [_join([next(answers) for _ in parts]) for parts in shares]

    def _share_out(self, request: ImageQuestions, workers: int) -> list[ImageQuestions]:
        """torch decodes a batch together; cpp takes questions in turn, so any free worker may."""
        count = len(request.questions)
        size = math.ceil(count / workers) if self.name == "torch" else 1
        return [
            ImageQuestions(request.image, request.questions[at : at + size])
            for at in range(0, count, size)
        ]

    def warm(self) -> None:
        pool, _ = self._current_pool()
        pool.warm()

    def status(self) -> EngineStatus:
        status = self._pool.status() if self._pool else EngineStatus(self.name, "idle")
        try:
            self._launch()
        except discovery.NotSetUpError as error:
            return replace(status, state="unconfigured", detail=error.message, remedy=error.remedy)
        except GroundingError as error:
            return replace(status, state="failed", detail=error.message, remedy=error.remedy)
        if status.device == "cpu" and not (status.detail or self._config.model_on_cpu):
            return replace(
                status, detail="On a CPU the ladder skips it, unless model_on_cpu is set."
            )
        return status

    def close(self) -> None:
        with self._lock:
            self._closed = True
        if self._pool is not None:
            self._pool.close()


def _join(parts: Sequence[Answers]) -> Answers:
    timing = Timing()
    for part in parts:
        timing.add(part.timing)
    return Answers(tuple(each for part in parts for each in part.detections), dict(timing))
