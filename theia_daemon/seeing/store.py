"""Recent frames, in memory only, under a byte budget."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from theia_daemon.models.base import Region
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.frame import Frame, Provenance
from theia_daemon.seeing.pixels import decode_png
from theia_daemon.seeing.png import Parts, PngEncoder
from theia_native.memory import return_free_memory

_MAX_FRAMES = 256
_QUIET_S = 1.5
_PACKED_SHARE = 8
"""Packed frames get an eighth of the budget: they are what an idle daemon holds."""


class FrameStore:
    """Frames are packed losslessly once the daemon is quiet, or when they fill half the budget."""

    def __init__(self, budget_bytes: int, on_quiet: Callable[[], None]) -> None:
        self._on_quiet = on_quiet
        self._budget = budget_bytes
        self._changed = threading.Condition()
        self._raw: OrderedDict[str, Frame] = OrderedDict()
        self._packed: OrderedDict[str, tuple[Provenance, Parts]] = OrderedDict()
        self._packed_bytes = 0
        self._used_at = 0.0
        self._dirty = False
        self._png = PngEncoder()
        threading.Thread(target=self._tidy_forever, name="frame-packer", daemon=True).start()

    def add(self, frame: Frame, png: Parts | None = None) -> Frame:
        """`png`, where the caller has the whole frame encoded already, spares packing it."""
        with self._changed:
            if png is None:
                self._raw[frame.id] = frame
            else:
                self._keep_packed(frame.origin, png)
            self._evict(keep=frame.id)
            self.touch()
        return frame

    def get(self, frame_id: str) -> Frame:
        with self._changed:
            self.touch()
            if frame := self._raw.get(frame_id):
                self._raw.move_to_end(frame_id)
                return frame
            if frame_id not in self._packed:
                raise ProblemError(
                    "stale_frame",
                    "frame_id: that frame is unknown or has been dropped.",
                    "Capture again.",
                )
            origin, png = self._packed[frame_id]
        return self.add(Frame(decode_png(b"".join(png)), origin))

    def get_part(self, frame_id: str, region: Region | None) -> Frame:
        """That frame, or its part within `region`, which is kept too."""
        frame = self.get(frame_id)
        return frame if region is None else self.add(frame.part(region.rect))

    def touch(self) -> None:
        """Note that memory was used, so that it is handed back when the daemon goes quiet."""
        with self._changed:
            if not self._dirty or self._is_crowded():
                self._changed.notify()
            self._used_at, self._dirty = time.monotonic(), True

    def usage(self) -> tuple[int, int]:
        """Frames and bytes."""
        with self._changed:
            return len(self._raw.keys() | self._packed), self._raw_bytes() + self._packed_bytes

    def _raw_bytes(self) -> int:
        return sum(frame.pixels.nbytes for frame in self._raw.values())

    def _is_crowded(self) -> bool:
        return len(self._raw) > 1 and self._raw_bytes() > self._budget // 2

    def _keep_packed(self, origin: Provenance, png: Parts) -> None:
        if origin.id not in self._packed:
            self._packed[origin.id] = origin, png
            self._packed_bytes += sum(map(len, png))
        self._packed.move_to_end(origin.id)

    def _evict(self, keep: str) -> None:
        packed_budget = self._budget // _PACKED_SHARE
        while len(self._packed) > 1 and (
            self._packed_bytes > packed_budget or len(self._packed) > _MAX_FRAMES
        ):
            self._packed_bytes -= sum(map(len, self._packed.popitem(last=False)[1][1]))
        for frame_id in list(self._raw):
            within = self._raw_bytes() + self._packed_bytes <= self._budget
            if within and len(self._raw) <= _MAX_FRAMES:
                break
            if frame_id != keep:
                del self._raw[frame_id]

    def _tidy_forever(self) -> None:
        while True:
            if not self._pack_one():
                self._on_quiet()
                return_free_memory()

    def _pack_one(self) -> bool:
        """Waits until there is tidying to do. False when no frame is left to pack."""
        with self._changed:
            while not self._is_crowded():
                quiet_in = self._used_at + _QUIET_S - time.monotonic()
                if self._dirty and quiet_in <= 0:
                    break
                self._changed.wait(quiet_in if self._dirty else None)
            if not self._raw:
                self._dirty = False
                return False
            frame = next(iter(self._raw.values()))
            packed = self._packed.get(frame.id)
        png = packed[1] if packed else self._png.encode(frame.pixels)
        with self._changed:
            self._raw.pop(frame.id, None)
            self._keep_packed(frame.origin, png)
            self._evict(keep=next(reversed(self._raw), frame.id))
        return True
