"""torch against locate-anything.cpp, through the daemon, on the same model and images.

    python -m benchmarks.engines --cpp-library LIBRARY                  # CPU, one-layer model
    python -m benchmarks.engines --cpp-library LIBRARY --device cuda:0  # GPU, the real shapes

The result cache is off and every request brings a new image, so nothing is kept for either.
"""

import argparse
import io
import math
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from numpy.typing import NDArray
from PIL import Image

from tests.support.daemon import Daemon
from theia_grounding.engines.gpus import list_gpus

Size = tuple[int, int]
CONTROLS = "Save Open Close Print Undo Redo Copy Paste Find Help Share Zoom Bold Back Next Stop"
TARGETS = [
    {"id": name, "description": f"{name} button in the toolbar"} for name in CONTROLS.split()
]
PROBE_CENTRE = (0.2, 0.3)
FULL_HD = (1920, 1080)


@dataclass(frozen=True)
class Plan:
    size: Size
    warm_ups: int
    runs: int


# torch records a CUDA graph when it meets a shape for the second time.
GPU = Plan((1280, 720), warm_ups=2, runs=3)
# The size at which the daemon shows a 16:9 screen to a model on a CPU.
CPU = Plan((1024, 576), warm_ups=0, runs=1)


class Engine:
    def __init__(self, daemon: Daemon, name: str, device: str) -> None:
        self._daemon, self._name = daemon, name
        self._random = np.random.default_rng(0)
        daemon.http.timeout = None
        loaded = daemon.ok("/warm", backend=name)
        if loaded["device"] != device:
            sys.exit(f"{name} runs on {loaded['device']}, not on {device}.")
        self.worker = psutil.Process(loaded["pids"][0])

    def _clocks(self) -> NDArray[np.float64]:
        return np.array([time.perf_counter(), sum(self.worker.cpu_times()[:2])])

    def seconds(self, size: Size, count: int) -> NDArray[np.float64]:
        """The wall time of one /locate_batch, and the worker's CPU time. Answers must be right."""
        picture = io.BytesIO()
        pixels = self._random.integers(0, 256, (*size[::-1], 3), np.uint8)
        Image.fromarray(pixels).save(picture, "BMP")
        upload = self._daemon.http.post("/frames", content=picture.getvalue()).raise_for_status()
        request = {"frame_id": upload.json()["frame_id"], "targets": TARGETS[:count]}
        options = {"backend": self._name, "mode": "exact", "strategy": "direct", "max_side": 1920}
        started = self._clocks()
        answer = self._daemon.ok("/locate_batch", **request, **options)
        elapsed = self._clocks() - started
        centre = np.multiply(size, PROBE_CENTRE)
        for target in answer["targets"]:
            if target["status"] != "found" or math.dist(target["center"].values(), centre) > 2:
                sys.exit(f"{self._name} missed the probe model's box: {target}")
        if "ran out of memory" in self._daemon.log():
            sys.exit(f"{self._name} ran out of memory and was shown a smaller image.")
        return elapsed


@contextmanager
def peak(read: Callable[[], int]) -> Iterator[Callable[[], int]]:
    """Samples `read` while the block runs, and gives the largest value so far."""
    samples, done = [read()], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(read())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield lambda: max(*samples, read())
    finally:
        done.set()
        watcher.join()


def memory_gauge(device: str) -> Callable[[Engine], int]:
    """The worker's resident bytes, or all that the GPU has given out since this call."""
    if device == "cpu":
        return lambda engine: engine.worker.memory_info().rss
    index = int(device.removeprefix("cuda:"))
    free = list_gpus()[index].free_bytes
    return lambda _: free - list_gpus()[index].free_bytes


def measure(engine: Engine, plan: Plan) -> dict[int, NDArray[np.float64]]:
    medians = {}
    for count in (1, len(TARGETS)):
        times = [engine.seconds(plan.size, count) for _ in range(plan.warm_ups + plan.runs)]
        medians[count] = np.median(times[plan.warm_ups :], axis=0)
    return medians


def compare(options: argparse.Namespace, folder: Path) -> None:
    on_gpu = options.device != "cpu"
    plan, model = GPU if on_gpu else CPU, folder / "probe.gguf"
    plan = replace(plan, runs=options.runs or plan.runs)
    make = [sys.executable, "-m", "tests.support.make_probe_model", str(model)]
    subprocess.run([*make, "--full"] if on_gpu else make, check=True)
    settings = {"model_path": model, "cpp_library": options.cpp_library, "devices": options.device}
    gauge, seconds = memory_gauge(options.device), {}
    for name in ("cpp", "torch"):
        with Daemon(folder / name, result_cache_size=0, model_timeout_s=3600, **settings) as daemon:
            engine = Engine(daemon, name, options.device)
            # Memory has requests of its own, so that sampling it slows no timed one.
            sizes = [plan.size, FULL_HD] if on_gpu and name == "torch" else [plan.size]
            for size in sizes:
                with peak(partial(gauge, engine)) as largest:
                    engine.seconds(size, len(TARGETS) if name == "torch" else 1)
                    print(f"{name}: peak memory at {size[0]}x{size[1]}: {largest() / 1e9:.2f} GB")
            seconds[name] = measure(engine, plan)
    print(f"{plan.size[0]}x{plan.size[1]} on {options.device}, median of {plan.runs}")
    for count, theirs in seconds["cpp"].items():
        ours = seconds["torch"][count]
        for clock, cpp, torch in zip(("wall", "CPU"), theirs, ours, strict=True):
            times = f"cpp {cpp:.3f} s, torch {torch:.3f} s, {cpp / torch:.1f} times faster"
            print(f"{count:2} targets, {clock} time: {times}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--cpp-library", type=Path, required=True, help="liblocate_anything")
    parser.add_argument("--device", default="cpu", help="cpu or cuda:N")
    parser.add_argument("--runs", type=int, default=0, help="timed requests of each kind")
    options = parser.parse_args()
    devices = ["cpu", *(f"cuda:{index}" for index in range(len(list_gpus())))]
    if options.device not in devices or options.runs < 0:
        parser.error(f"--device must be one of {', '.join(devices)}, and --runs positive")
    with tempfile.TemporaryDirectory() as folder:
        compare(options, Path(folder))


if __name__ == "__main__":
    main()
