"""Frames of a PipeWire stream, read through GStreamer."""

import contextlib
import fcntl
import os
import select
import subprocess
import threading
import time
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from theia_native.children import spawn_bound
from theia_native.errors import DesktopError

PROGRAM = "gst-launch-1.0"
INSTALL = (
    "On Debian or Ubuntu: sudo apt-get install gstreamer1.0-tools gstreamer1.0-pipewire"
    " gstreamer1.0-plugins-base"
)
_FIRST_FRAME_SECONDS = 8
_IDLE_SECONDS = 30
_CATCH_UP_SECONDS = 1
_PIPE_BYTES = 1 << 20


class FrameStream:
    """Keeps the last frame, since one comes only when the screen changes.

    It ends by itself once nobody asks, so that an idle daemon copies no frames.
    """

    def __init__(self, remote: int, node: int, size: tuple[int, int], env: Mapping[str, str]):
        """Takes over the descriptor `remote`."""
        self.size = width, height = size
        pipeline = (
            f"pipewiresrc fd={remote} path={node} always-copy=true"
            " ! queue leaky=downstream max-size-buffers=1 ! videoconvert"
            " ! videoscale add-borders=false"
            f" ! video/x-raw,format=BGRx,width={width},height={height} ! fdsink sync=false"
        )
        try:
            self._process = spawn_bound(
                [PROGRAM, "-q", *pipeline.split()],
                env=env,
                pass_fds=[remote],
                bufsize=0,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        except OSError as error:
            raise _failed(f"{PROGRAM} cannot be started") from error
        finally:
            os.close(remote)
        self._frame: NDArray[np.uint8] | None = None
        self._changed = threading.Condition()
        self._arriving = True
        self._wanted_until = time.monotonic() + _IDLE_SECONDS
        self._reader = threading.Thread(target=self._read, name="pipewire", daemon=True)
        self._reader.start()

    def renew(self) -> bool:
        """Keep it running; false if it has ended or is about to."""
        now = time.monotonic()
        if not self._reader.is_alive() or now > self._wanted_until - 1:
            return False
        self._wanted_until = now + _IDLE_SECONDS
        return True

    def latest(self) -> NDArray[np.uint8]:
        """Waits for a frame that is on its way, since the last one is then out of date."""
        with self._changed:
            known = self._frame
            patience = _FIRST_FRAME_SECONDS if known is None else _CATCH_UP_SECONDS
            self._changed.wait_for(lambda: not self._arriving or self._frame is not known, patience)
        if (frame := self._frame) is None:
            raise _failed("GStreamer delivered no frame")
        return frame

    def close(self) -> None:
        self._process.kill()
        self._reader.join()

    def _read(self) -> None:
        with self._process:
            while (frame := self._next_frame()) is not None:
                self._publish(frame)
            self._publish(None)
            self._process.kill()

    def _publish(self, frame: NDArray[np.uint8] | None) -> None:
        with self._changed:
            self._frame, self._arriving = frame, False
            self._changed.notify_all()

    def _next_frame(self) -> NDArray[np.uint8] | None:
        assert self._process.stdout is not None
        pipe = self._process.stdout.fileno()
        with contextlib.suppress(PermissionError):  # A small pipe is only slower.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        readable = select.poll()
        readable.register(pipe, select.POLLIN)
        frame = np.empty((self.size[1], self.size[0], 4), np.uint8)
        rest = frame.data.cast("B")
        while rest:
            patience = self._wanted_until - time.monotonic()
            if patience <= 0:
                return None
            if readable.poll(patience * 1000):
                self._arriving = True
                if not (count := os.readv(pipe, [rest])):
                    return None
                rest = rest[count:]
        return frame


def _failed(cause: str) -> DesktopError:
    return DesktopError(f"The screen cannot be captured: {cause}.", INSTALL, code="capture_failed")
