"""Capture on wlroots compositors."""

import mmap
import os
import threading

import numpy as np
from numpy.typing import NDArray

from theia_native.desktop import Capture, Monitor, Window
from theia_native.errors import DesktopError, UnsupportedError
from theia_native.geometry import Rect
from theia_native.wayland.outputs import (
    Output,
    Outputs,
    as_monitors,
    compose,
    refuse_covered_capture,
)
from theia_native.wayland.wire import Connection, Proxy

_BGRX_FORMATS = (0, 1)  # wl_shm's ARGB8888 and XRGB8888.
_RGBX_FORMATS = tuple(int.from_bytes(code, "little") for code in (b"AB24", b"XB24"))
_UPSIDE_DOWN = 1
_FLIPPED = 4


class _Buffer:
    """Memory shared with the compositor."""

    def __init__(self, shm: Proxy, layout: list[int]) -> None:
        self.layout = layout
        pixel_format, width, height, stride = layout
        fd = os.memfd_create("theia-capture")
        try:
            os.ftruncate(fd, stride * height)
            memory = mmap.mmap(fd, stride * height)
            pool = shm.create("create_pool", "wl_shm_pool", fd, stride * height)
        finally:
            os.close(fd)
        self.proxy = pool.create(
            "create_buffer", "wl_buffer", 0, width, height, stride, pixel_format
        )
        pool.send("destroy")
        self.pixels = np.frombuffer(memory, np.uint8).reshape(height, -1, 4)[:, :width]


class ScreencopyScreen:
    def __init__(self, connection: Connection, outputs: Outputs) -> None:
        self._connection = connection
        self._outputs = outputs
        self._manager = connection.bind("zwlr_screencopy_manager_v1")
        self._shm = connection.bind("wl_shm")
        self._lock = threading.Lock()  # Guards the buffers.
        self._buffers: dict[str, _Buffer] = {}

    def monitors(self) -> list[Monitor]:
        return as_monitors(self._outputs.read())

    def grab(self, area: Rect) -> Capture:
        outputs = self._outputs.read()
        with self._lock:
            for name in self._buffers.keys() - {output.name for output in outputs}:
                self._buffers.pop(name).proxy.send("destroy")
            shown = [output for output in outputs if output.bounds.intersect(area)]
            return compose(area, [Capture(self._copy(each), each.bounds) for each in shown])

    def grab_window(self, window: Window) -> Capture:
        raise refuse_covered_capture()

    def _copy(self, output: Output) -> NDArray[np.uint8]:
        frame = self._manager.create("capture_output", "zwlr_screencopy_frame_v1", 0, output.proxy)
        try:
            self._await(frame, "buffer")
            buffer = self._buffer_for(output, frame.last["buffer"])
            frame.send("copy", buffer.proxy)
            self._await(frame, "ready")
        finally:
            frame.send("destroy")
        pixels = buffer.pixels[::-1] if frame.last["flags"][0] & _UPSIDE_DOWN else buffer.pixels
        if buffer.layout[0] in _RGBX_FORMATS:
            pixels = pixels[..., [2, 1, 0, 3]]
        pixels = np.rot90(pixels, -(output.transform % 4))
        return pixels[:, ::-1] if output.transform & _FLIPPED else pixels

    def _await(self, frame: Proxy, event: str) -> None:
        self._connection.wait_for(lambda: event in frame.last or "failed" in frame.last)
        if "failed" in frame.last:
            raise DesktopError(
                "The compositor refused to copy the screen.",
                "Wake the monitor, then try again.",
                code="capture_failed",
            )

    def _buffer_for(self, output: Output, layout: list[int]) -> _Buffer:
        if layout[0] not in (*_BGRX_FORMATS, *_RGBX_FORMATS):
            raise UnsupportedError(
                f"{output.name} does not use 8 bits per colour.", "Set its depth to 8 bits."
            )
        earlier = self._buffers.get(output.name)
        if earlier is None or earlier.layout != layout:
            self._buffers[output.name] = _Buffer(self._shm, layout)
            if earlier is not None:
                earlier.proxy.send("destroy")
        return self._buffers[output.name]
