"""A service for the pool's tests, which misbehaves on request."""

import os
import time
import zlib
from pathlib import Path

from theia_grounding.pool.protocol import WorkerInfo
from theia_grounding.priority import give_way_if_asked
from theia_grounding.types import GroundingError


class Service:
    def __init__(self, device, broken_while=None):
        if broken_while is not None and Path(broken_while).exists():
            raise GroundingError("engine_unavailable", "It is broken.", "Mend it.")
        self.info = WorkerInfo(device, "test")

    def checksum(self, image):
        print("noise on standard output", flush=True)
        return image.pixels.shape, zlib.crc32(image.pixels)

    def pid(self, image):
        return os.getpid()

    def hold(self, image, folder, value):
        """Makes the file `value` in the folder, and answers once that file is gone."""
        marker = Path(folder, value)
        marker.touch()
        while marker.exists():
            time.sleep(0.01)
        return value

    def hold_politely(self, image, folder, value):
        """Makes the file `value`, and gives way until the file `go` is there too."""
        Path(folder, value).touch()
        while not Path(folder, "go").exists():
            give_way_if_asked()
            time.sleep(0.01)
        return value

    def crash(self, image):
        os._exit(3)

    def crash_once(self, image, marker):
        if not Path(marker).exists():
            Path(marker).touch()
            os._exit(3)
        return "survived"

    def run_out_of_memory(self, image):
        raise MemoryError

    def stumble(self, image):
        raise KeyError("text from the screen")
