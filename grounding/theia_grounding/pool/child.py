"""A worker's side of the pool. Imports only the standard library and NumPy."""

import os
import pkgutil
import queue
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import IO, Any

from theia_grounding.pool.protocol import START, Reply, Request, receive, send
from theia_grounding.pool.shared_pixels import SharedPixels
from theia_grounding.priority import GaveWayError, reasons_to_give_way
from theia_grounding.types import GroundingError, Image


def serve() -> None:
    # Ctrl-C reaches the whole process group; the daemon ends its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    incoming, outgoing = _claim_pipes()
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, requests), daemon=True).start()
    host = _Host()
    while True:
        request = requests.get()
        _empty_log()
        send(outgoing, host.answer(request))


def _claim_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off standard input and output, which any library may use."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def _listen(incoming: IO[bytes], requests: "queue.SimpleQueue[Request]") -> None:
    try:
        while (request := receive(incoming)) is not None:
            requests.put(request)
    finally:
        # The daemon has gone. Leave at once, even in the middle of a native call.
        os._exit(0)


def _empty_log() -> None:
    """Standard error is a file, which holds only what the current request wrote."""
    os.ftruncate(2, 0)
    os.lseek(2, 0, os.SEEK_SET)


class _Host:
    _service: Any
    _pixels: SharedPixels
    _image: Image | None = None

    def answer(self, request: Request) -> Reply:
        try:
            return Reply(request.id, self._call(request))
        except GaveWayError:
            return Reply(request.id, gave_way=True)
        except GroundingError as error:
            return Reply(request.id, error=(error.code, error.message, error.remedy), fatal=True)
        except MemoryError:
            problem = ("out_of_memory", "A worker ran out of memory.", "Search a smaller region.")
            return Reply(request.id, error=problem, fatal=True)
        except Exception as error:  # noqa: BLE001 (whatever an engine raises is its caller's news)
            return Reply(request.id, error=_describe(error, request))

    def _call(self, request: Request) -> Any:
        if request.method == START:
            handle, factory, *arguments = request.arguments
            self._pixels = SharedPixels(handle)
            reasons_to_give_way.append(self._pixels.asked_to_give_way)
            self._service = pkgutil.resolve_name(factory)(*arguments)
            return self._service.info
        assert request.image is not None
        if self._image is None or self._image.key != request.image.key:
            self._image = self._pixels.read(request.image)
        return getattr(self._service, request.method)(self._image, *request.arguments)


def _describe(error: Exception, request: Request) -> tuple[str, str, str]:
    kind = type(error).__name__
    if request.method == START:
        remedy = f"Check the engine's files, and its packages in {sys.executable}."
        return "engine_unavailable", f"The engine cannot load: {kind}: {error}", remedy
    # The exception's own text may quote the screen.
    frame = traceback.extract_tb(error.__traceback__)[-1]
    message = f"The engine raised {kind} at {Path(frame.filename).name}:{frame.lineno}."
    return "engine_failed", message, "Try another backend or region, and report this as a bug."
