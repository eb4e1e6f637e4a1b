"""Memory through which one worker is handed images.

It has no name that outlives its users, so the system frees it however they die.
"""

import importlib
import mmap
import os
import secrets
import sys

import numpy as np

from theia_grounding.pool.protocol import ImageRef
from theia_grounding.types import Image

# Enough for a 5K screen. macOS and Windows cannot grow such memory; untouched pages take no RAM.
CAPACITY = 64 << 20
_GIVE_WAY = CAPACITY - 1
"""The last byte is a flag, which unlike a message can be set and taken back without blocking."""

Handle = int | str
"""A file descriptor that the worker inherits, or on Windows the mapping's name."""


def _new_handle() -> Handle:
    name = f"theia-{secrets.token_hex(8)}"
    if sys.platform == "win32":
        return name
    else:
        if sys.platform == "linux":
            descriptor = os.memfd_create("theia-pixels")
        else:
            # multiprocessing's wrapper of these calls would start a tracker process.
            posix = importlib.import_module("_posixshmem")
            descriptor = posix.shm_open(f"/{name}", os.O_CREAT | os.O_EXCL | os.O_RDWR, 0o600)
            posix.shm_unlink(f"/{name}")
        os.ftruncate(descriptor, CAPACITY)
        return int(descriptor)


class SharedPixels:
    def __init__(self, handle: Handle | None = None) -> None:
        """Makes the memory, or with a handle attaches to it."""
        self.handle = _new_handle() if handle is None else handle
        if sys.platform == "win32":
            self._memory = mmap.mmap(-1, CAPACITY, tagname=str(self.handle))
        else:
            self._memory = mmap.mmap(int(self.handle), CAPACITY)
        self._key: str | None = None

    @property
    def descriptors(self) -> tuple[int, ...]:
        """What the worker has to inherit."""
        return (self.handle,) if isinstance(self.handle, int) else ()

    def write(self, image: Image) -> ImageRef:
        height, width = image.pixels.shape[:2]
        if image.pixels.nbytes > _GIVE_WAY:
            return ImageRef(image.key, height, width, image.pixels.tobytes())
        if image.key != self._key:
            if sys.platform == "linux":
                # Written past the mapping, the pages stay out of the daemon's resident set.
                os.pwrite(int(self.handle), image.pixels.data, 0)
            else:
                self._memory[: image.pixels.nbytes] = image.pixels.data.cast("B")
            self._key = image.key
        return ImageRef(image.key, height, width)

    def read(self, ref: ImageRef) -> Image:
        """A copy, since engines keep images and the next one overwrites this memory."""
        data = ref.inline or self._memory[: ref.height * ref.width * 4]
        return Image(np.frombuffer(data, np.uint8).reshape(ref.height, ref.width, 4), ref.key)

    def ask_to_give_way(self, asked: bool) -> None:
        self._memory[_GIVE_WAY] = asked

    def asked_to_give_way(self) -> bool:
        return bool(self._memory[_GIVE_WAY])

    def close(self) -> None:
        self._memory.close()
        for descriptor in self.descriptors:
            os.close(descriptor)
