"""Puts the cases to a running daemon."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from theia_client import InvalidRequestError, Theia, TheiaError
from theia_client.calls import Call
from theia_daemon.bench.cases import Case
from theia_daemon.bench.scoring import Look, Report, Result
from theia_daemon.models.locating import MAX_TARGETS, LocateResult, TargetResult, folded
from theia_daemon.textfiles import FileError

# One bad answer should not cost the rest of a long run.
_PASSING_FAILURES = ("engine_failed", "engine_timeout", "out_of_memory")


@dataclass(frozen=True)
class Setup:
    backend: str
    mode: str | None = None
    strategy: str | None = None
    batch_size: int = MAX_TARGETS


def run(
    client: Theia, folder: Path, cases: Sequence[Case], setup: Setup, done: Callable[[int], None]
) -> Report:
    """Calls `done` with the number of cases that each request answered."""
    client.request("POST", "/warm", backend=setup.backend)  # Loading an engine is not latency.
    by_image = defaultdict(list)
    for case in cases:
        by_image[case.image].append(case)
    results = []
    times: dict[Look, list[float]] = defaultdict(list)
    for image, its_cases in by_image.items():
        frame_id = _upload(client, folder / image, its_cases)
        for number, batch in enumerate(_batches(its_cases, setup.batch_size)):
            answers, cached, milliseconds = _locate(client, frame_id, batch, setup)
            if milliseconds is not None:
                look: Look = "cached" if cached else "same image" if number else "first look"
                times[look].append(milliseconds)
            results += [Result.of(*pair) for pair in zip(batch, answers, strict=True)]
            done(len(batch))
    return Report.of(setup.backend, results, times)


def _upload(client: Theia, path: Path, cases: Sequence[Case]) -> str:
    try:
        upload: Call[Any] = Call("POST", "/frames", upload=path.read_bytes())
        frame = client.send(upload)
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}") from error
    except InvalidRequestError as error:
        raise FileError(f"{path}: {error.detail}") from error
    width, height = frame["width"], frame["height"]
    for case in cases:
        if case.lies_outside(width, height):
            size = f"{width}x{height} pixels"
            raise FileError(f"{path}: the box of {case.description!r} lies outside its {size}")
    return str(frame["frame_id"])


def _batches(cases: Sequence[Case], size: int) -> Iterator[list[Case]]:
    """A request may not hold one description twice."""
    batch: dict[str, Case] = {}
    for case in cases:
        if len(batch) == size or folded(case.description) in batch:
            yield list(batch.values())
            batch = {}
        batch[folded(case.description)] = case
    yield list(batch.values())


def _locate(
    client: Theia, frame_id: str, batch: Sequence[Case], setup: Setup
) -> tuple[list[TargetResult], bool, float | None]:
    """The answers, whether they were cached, and their milliseconds unless the engine failed."""
    targets = [{"id": str(at), "description": case.description} for at, case in enumerate(batch)]
    options = {"backend": setup.backend, "mode": setup.mode, "strategy": setup.strategy}
    start = time.perf_counter()
    try:
        body = client.request(
            "POST", "/locate_batch", frame_id=frame_id, targets=targets, **options
        )
    except TheiaError as error:
        if error.code not in _PASSING_FAILURES:
            raise
        failed = {"status": "error", "reason": error.detail}
        return [TargetResult.model_validate(target | failed) for target in targets], False, None
    milliseconds = (time.perf_counter() - start) * 1000
    located = LocateResult.model_validate(body)
    return located.targets, located.cached, milliseconds
