"""Captures without a copy: the server writes into shared memory, and the caller borrows that."""

import ctypes
import mmap
import os
import weakref

import numpy as np
from numpy.typing import NDArray
from xcffib import xproto

from theia_native.geometry import Rect
from theia_native.x11.connection import ALL_PLANES, Connection, reply, succeeded


class SharedCapture:
    """Has one buffer, and writes to it only when no array refers to it any more."""

    def __init__(self, connection: Connection) -> None:
        self._x = connection
        self._usable = (
            connection.is_local
            and "MIT-SHM" in connection.extensions
            and hasattr(os, "memfd_create")
        )
        self._buffer: mmap.mmap | None = None
        self._loan: weakref.ref[object] | None = None
        with connection as x:
            self._segment = x.xcb.generate_id()

    def grab(self, area: Rect) -> NDArray[np.uint8] | None:
        """In the server's format. None where the caller must capture in another way."""
        is_lent = self._loan is not None and self._loan() is not None
        if is_lent or not self._usable:
            return None
        size = area.width * area.height * 4
        with self._x as x:
            if self._buffer is None or len(self._buffer) < size:
                self._attach(size)
            if self._buffer is None:
                return None
            image = reply(
                x.shm.GetImage(
                    x.root, area.x, area.y, area.width, area.height, ALL_PLANES,
                    xproto.ImageFormat.ZPixmap, self._segment, 0,
                )
            )  # fmt: skip
        if image is None:
            return None
        loan = (ctypes.c_uint8 * len(self._buffer)).from_buffer(self._buffer)
        self._loan = weakref.ref(loan)
        return np.frombuffer(memoryview(loan), np.uint8, image.size)

    def release(self) -> None:
        """Borrowed pixels stay valid: the memory goes when the last array does."""
        buffer, self._buffer, self._loan = self._buffer, None, None
        if buffer is not None:
            with self._x as x:
                x.shm.Detach(self._segment)
                x.xcb.flush()  # No waiting, since the server may be frozen.

    def _attach(self, size: int) -> None:
        self.release()
        try:
            with open(os.memfd_create("theia-capture"), "r+b", buffering=0) as memory:
                memory.truncate(size)
                buffer = mmap.mmap(memory.fileno(), size)
                self._x.send_descriptor(memory.fileno())
        except OSError:
            return
        # A server that is old, or behind a proxy, refuses.
        self._usable = succeeded(self._x.shm.AttachFdChecked(self._segment, False))
        self._buffer = buffer if self._usable else None
