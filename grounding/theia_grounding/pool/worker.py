"""The pool's handle on one worker process."""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import psutil

from theia_grounding.pool.protocol import START, Reply, Request, receive, send
from theia_grounding.pool.shared_pixels import SharedPixels
from theia_grounding.types import GroundingError, Image

Spawn = Callable[..., subprocess.Popen[bytes]]

_LOG_TAIL_BYTES = 2000
_OUT_OF_MEMORY_SIGNS = ("out of memory", "bad_alloc", "failed to allocate", "MemoryError")


@dataclass(frozen=True, slots=True)
class Launch:
    """How to make a worker. A worker whose Launch is no longer the pool's is replaced."""

    factory: str
    """module:name, called in the worker with its device and `arguments`."""
    arguments: tuple[Any, ...] = ()
    python: str = sys.executable
    stamp: Hashable = None
    """Identifies the contents of the files that it loads."""


class WorkerDiedError(GroundingError):
    """The process ended for no stated reason, so another worker may well succeed."""


class Worker:
    """Used by one thread; only `kill`, `alive` and `ask_to_give_way` are for others."""

    def __init__(
        self, name: str, launch: Launch, spawn: Spawn, on_exit: Callable[[], None]
    ) -> None:
        self.launch = launch
        self._name = name
        self._ids = itertools.count()
        self._overdue = False
        with ExitStack() as resources:
            self._pixels = SharedPixels()
            resources.callback(self._pixels.close)
            # A file, not a pipe: it never blocks the writer, and the worker can read it back.
            self._log = resources.enter_context(tempfile.TemporaryFile(buffering=0))
            self._process = self._spawn(spawn)
            self._resources = resources.pop_all()
        self.pid = self._process.pid
        threading.Thread(
            target=self._watch, args=(on_exit,), name=f"{name}-exit", daemon=True
        ).start()

    def _spawn(self, spawn: Spawn) -> subprocess.Popen[bytes]:
        # -E keeps the daemon's PYTHONPATH away from another interpreter.
        flags = [] if self.launch.python == sys.executable else ["-E"]
        boot, native = Path(__file__).with_name("boot.py"), files("theia_native")
        return spawn(
            [self.launch.python, *flags, str(boot), str(native), self._name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            pass_fds=self._pixels.descriptors,
            # CUDA then numbers GPUs as nvidia-smi does.
            # onnxruntime reports to Microsoft unless told otherwise before it loads.
            env={"CUDA_DEVICE_ORDER": "PCI_BUS_ID", **os.environ, "ORT_DISABLE_TELEMETRY": "1"},
        )

    def _watch(self, on_exit: Callable[[], None]) -> None:
        self._process.wait()
        on_exit()

    @property
    def alive(self) -> bool:
        return self._process.returncode is None

    def load(self, device: str, timeout: float) -> Reply:
        arguments = (self._pixels.handle, self.launch.factory, device, *self.launch.arguments)
        return self._exchange(Request(next(self._ids), START, arguments), timeout)

    def call(self, method: str, image: Image, arguments: tuple[Any, ...], timeout: float) -> Reply:
        request = Request(next(self._ids), method, arguments, self._pixels.write(image))
        return self._exchange(request, timeout)

    def ask_to_give_way(self, asked: bool) -> None:
        with suppress(ValueError):  # It has just been closed.
            self._pixels.ask_to_give_way(asked)

    def _exchange(self, request: Request, timeout: float) -> Reply:
        """Raises only when the worker has died, or hung and was killed."""
        assert self._process.stdin is not None and self._process.stdout is not None
        # Killing ends a blocked write as well as a blocked read, on every platform.
        watchdog = threading.Timer(timeout, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            with suppress(OSError):
                send(self._process.stdin, request)
                while (reply := receive(self._process.stdout)) is not None:
                    if isinstance(reply, Reply) and reply.id == request.id:
                        return reply
            # The watchdog also ends a worker that only closed its pipe.
            self._process.wait()
        finally:
            watchdog.cancel()
        if self._overdue:
            raise GroundingError(
                "engine_timeout",
                f"The {self._name} worker gave no answer in {timeout:g} s and was stopped.",
                "Try again, search a smaller region, or raise the engine's timeout setting.",
            )
        raise self.cause_of_death()

    def _give_up(self) -> None:
        self._overdue = True
        self.kill()

    def cause_of_death(self) -> GroundingError:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _LOG_TAIL_BYTES))
        log = self._log.read().decode(errors="replace").strip()
        if any(sign in log for sign in _OUT_OF_MEMORY_SIGNS):
            message = f"The {self._name} worker ran out of memory."
            return GroundingError("out_of_memory", message, "Free memory, or lower max_side.")
        status = self._process.returncode
        how = f"signal {-status}" if status < 0 else f"status {status}"
        last_words = f": {log.splitlines()[-1]}" if log else "."
        return WorkerDiedError(
            "engine_failed",
            f"The {self._name} worker ended with {how}{last_words}",
            "Try again. If it keeps happening, check free memory and run `theia doctor`.",
        )

    def kill(self) -> None:
        if not self.alive:
            return
        # The command-line engine is the worker's own child.
        with suppress(psutil.Error):
            for child in psutil.Process(self.pid).children(recursive=True):
                child.kill()
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe is not None
            with suppress(OSError):
                pipe.close()
        self._resources.close()
