"""The pool, with real worker processes. These tests also run on Windows and macOS."""

import os
import subprocess
import sys
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.support import waiting
from tests.support.grounders import is_gone
from theia_grounding.pool.pool import Call, Pool
from theia_grounding.pool.shared_pixels import CAPACITY
from theia_grounding.pool.slot import Policy
from theia_grounding.pool.worker import Launch
from theia_grounding.priority import urgently
from theia_grounding.types import GroundingError, Image

LAUNCH = Launch("tests.support.pool_service:Service")
wait_until = partial(waiting.wait_until, timeout=90)
TINY = Image.of(np.zeros((2, 2, 4), np.uint8))


@pytest.fixture
def make_pool(monkeypatch):
    root = str(Path(__file__).parents[3])
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([root, os.environ.get("PYTHONPATH", root)]))
    with ExitStack() as stack:

        def make(workers=1, launch=LAUNCH, **changes):
            policy = replace(Policy(timeout=60, start_timeout=60, queue_size=8), **changes)
            pool = Pool("test", launch, ["cpu"] * workers, policy, subprocess.Popen)
            return stack.enter_context(closing(pool))

        yield make


@pytest.fixture
def background():
    executor = ThreadPoolExecutor(8)
    yield executor.submit
    executor.shutdown(wait=False)


def call(pool, method, *arguments, image=TINY):
    return pool.run([Call(method, image, arguments)])[0]


def failure(pool, method, *arguments):
    with pytest.raises(GroundingError) as raised:
        call(pool, method, *arguments)
    return raised.value


def test_pixels_arrive_intact_whatever_their_size(make_pool):
    pool, random = make_pool(), np.random.default_rng(0)
    for shape in [(1080, 1920, 4), (1, 1, 4), (37, 501, 4), (CAPACITY // 4096 + 1, 1024, 4)]:
        image = Image.of(np.frombuffer(random.bytes(np.prod(shape)), np.uint8).reshape(shape))
        assert call(pool, "checksum", image=image) == (shape, zlib.crc32(image.pixels))


def test_a_batch_is_spread_over_workers_and_comes_back_in_order(make_pool, tmp_path, background):
    calls = [Call("hold", TINY, (str(tmp_path), name)) for name in "ab"]
    answers = background(make_pool(workers=2).run, calls)
    wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
    (tmp_path / "b").unlink()
    (tmp_path / "a").unlink()
    assert answers.result(60) == ["a", "b"]


def test_a_lone_caller_loads_one_worker_and_keeps_to_it(make_pool):
    pool = make_pool(workers=3)
    assert len({call(pool, "pid") for _ in range(10)}) == len(pool.status().pids) == 1


def test_a_request_survives_one_crash_but_not_two(make_pool, tmp_path):
    pool = make_pool()
    assert call(pool, "crash_once", str(tmp_path / "crashed")) == "survived"
    error = failure(pool, "crash")
    assert (error.code, error.message) == ("engine_failed", "The test worker ended with status 3.")
    assert call(pool, "pid")
    assert pool.status().restarts == 3


def test_restarts_back_off(make_pool):
    pool = make_pool()
    failure(pool, "crash")
    started = time.monotonic()
    failure(pool, "crash")
    assert time.monotonic() - started >= 0.5


def test_a_request_that_cannot_be_sent_leaves_the_pool_working(make_pool):
    pool = make_pool()
    assert failure(pool, "pid", lambda: "cannot be pickled").code == "engine_failed"
    assert call(pool, "pid")


def test_running_out_of_memory_replaces_the_worker(make_pool):
    pool = make_pool()
    first = call(pool, "pid")
    assert failure(pool, "run_out_of_memory").code == "out_of_memory"
    assert call(pool, "pid") != first


def test_an_exception_keeps_the_worker_and_quotes_nothing(make_pool):
    pool = make_pool()
    first = call(pool, "pid")
    error = failure(pool, "stumble")
    assert "KeyError at pool_service.py" in error.message
    assert "screen" not in error.message
    assert call(pool, "pid") == first


def test_a_frozen_worker_misses_the_deadline_and_is_replaced(make_pool):
    pool = make_pool(timeout=3, keep_warm=True)
    frozen = call(pool, "pid")
    psutil.Process(frozen).suspend()
    assert failure(pool, "pid").code == "engine_timeout"
    wait_until(lambda: is_gone(frozen) and pool.status().state == "ready")
    assert call(pool, "pid") != frozen


def test_an_answer_that_comes_too_late_goes_to_nobody(make_pool, tmp_path, background):
    pool = make_pool(workers=2)
    pool.warm()
    calls = [Call("hold", TINY, (str(tmp_path), "late")), Call("stumble", TINY)]
    with pytest.raises(GroundingError):
        pool.run(calls)
    wait_until((tmp_path / "late").exists)
    (tmp_path / "late").unlink()
    assert set(pool.run([Call("checksum", TINY)] * 8)) == {((2, 2, 4), zlib.crc32(TINY.pixels))}


def test_a_full_queue_refuses_at_once(make_pool, tmp_path, background):
    pool = make_pool(queue_size=1)
    held = background(call, pool, "hold", str(tmp_path), "held")
    wait_until((tmp_path / "held").exists)
    queued = background(call, pool, "pid")
    wait_until(lambda: pool.status().queue_depth == 2)
    assert failure(pool, "pid").code == "busy"
    (tmp_path / "held").unlink()
    assert held.result(60) == "held"
    assert queued.result(60)
    assert pool.status().queue_depth == 0


def test_a_warm_worker_that_is_killed_comes_back_unasked(make_pool):
    pool = make_pool(keep_warm=True)
    psutil.Process(call(pool, "pid")).kill()
    wait_until(lambda: pool.status().restarts == 1 and pool.status().state == "ready")


def test_an_idle_worker_is_unloaded_and_comes_back_when_needed(make_pool):
    pool = make_pool(idle_unload=0.2)
    first = call(pool, "pid")
    wait_until(lambda: is_gone(first) and pool.status().state == "idle")
    assert call(pool, "pid") != first
    assert pool.status().restarts == 0


def test_a_failed_load_is_reported_until_the_files_change(make_pool, tmp_path):
    fault = tmp_path / "fault"
    fault.touch()
    launch = replace(LAUNCH, arguments=(str(fault),))
    pool = make_pool(launch=launch, keep_warm=True)
    assert [failure(pool, "pid").remedy for _ in range(20)] == ["Mend it."] * 20
    status = pool.status()
    assert (status.state, status.detail, status.pids) == ("failed", "It is broken.", ())
    assert status.restarts < 10
    fault.unlink()
    pool.use(replace(launch, stamp="changed"))
    assert call(pool, "pid")
    assert pool.status().state == "ready"


def test_a_missing_interpreter_is_named(make_pool, tmp_path):
    error = failure(make_pool(launch=replace(LAUNCH, python=str(tmp_path / "python"))), "pid")
    assert error.code == "engine_unavailable"
    assert str(tmp_path / "python") in error.message


def test_closing_ends_busy_workers_and_their_callers(make_pool, tmp_path, background):
    pool = make_pool()
    held = background(failure, pool, "hold", str(tmp_path), "held")
    wait_until((tmp_path / "held").exists)
    (pid,) = pool.status().pids
    pool.close()
    assert is_gone(pid)
    assert held.result(60).code == failure(pool, "pid").code == "engine_unavailable"


OWNER = """
import subprocess, sys
import numpy as np
from theia_grounding.pool.pool import Call, Launch, Policy, Pool
from theia_grounding.types import Image
launch = Launch("tests.support.pool_service:Service")
pool = Pool("test", launch, ["cpu"], Policy(60, 60, 1), subprocess.Popen)
pool.run([Call("hold", Image.of(np.zeros((99, 99, 4), np.uint8)), (sys.argv[1], "held"))])
"""


@pytest.mark.usefixtures("make_pool")
def test_a_busy_worker_leaves_when_its_owner_is_killed(tmp_path):
    with subprocess.Popen([sys.executable, "-c", OWNER, tmp_path]) as owner:
        try:
            wait_until((tmp_path / "held").exists)
            workers = psutil.Process(owner.pid).children(recursive=True)
            assert workers
            if sys.platform == "linux":
                shared = [
                    each.path for each in workers[0].memory_maps() if "theia-pixels" in each.path
                ]
                assert [path.split()[0] for path in shared] == ["/memfd:theia-pixels"]
        finally:
            owner.kill()
    wait_until(lambda: all(is_gone(worker.pid) for worker in workers))


@pytest.mark.skipif(sys.platform == "win32", reason="counts file descriptors")
def test_replacing_workers_leaks_no_descriptor(make_pool):
    pool, counts = make_pool(), []
    for stamp in range(3):
        pool.use(replace(LAUNCH, stamp=stamp))
        call(pool, "pid")
        counts.append(psutil.Process().num_fds())
    assert counts[-1] <= counts[0]
    assert pool.status().restarts == 2


def test_an_urgent_call_passes_a_full_queue_and_the_call_under_way(make_pool, tmp_path, background):
    pool = make_pool(queue_size=2)
    worker = call(pool, "pid")
    bulk = [background(call, pool, "hold_politely", str(tmp_path), name) for name in "abc"]
    wait_until(lambda: pool.status().queue_depth == 3 and any(tmp_path.iterdir()))
    assert failure(pool, "pid").code == "busy"
    with urgently():
        assert [call(pool, "pid") for _ in range(3)] == [worker] * 3
    assert not any(each.done() for each in bulk)
    (tmp_path / "go").touch()
    assert [each.result(60) for each in bulk] == list("abc")
    assert (pool.status().pids, pool.status().restarts) == ((worker,), 0)
