"""A fast PNG encoder for screens.

The image is cut into strips that are compressed independently. That keeps the work in the
processor's cache, lets threads share it, and spares a strip that has not changed since last time.
"""

import os
import struct
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray
from xxhash import xxh3_128_intdigest

_STRIP_PIXELS = 1920 * 60
_FILTER_UP = 2
_ADLER_BASE = 65521
_ZLIB_HEADER = b"\x78\x01"
_LAST_BLOCK = b"\x03\x00"

Parts = tuple[bytes, ...]
"""A file in pieces. Pictures that have a strip in common share its memory."""
_Key = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Strip:
    chunk: bytes
    adler: int
    length: int


class PngEncoder:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "png")
        self._previous: dict[_Key, _Strip] = {}

    def encode(self, pixels: NDArray[np.uint8]) -> Parts:
        """From BGRX to an 8-bit RGB PNG."""
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        step = max(1, _STRIP_PIXELS // width)
        previous, keys = self._previous, []
        started: dict[_Key, Future[_Strip]] = {}
        for top in range(0, height, step):
            block = pixels[top : top + step]
            keys.append(key := (width, xxh3_128_intdigest(block.data)))
            if key not in previous and key not in started:
                started[key] = self._threads.submit(_compress, block)
        strips = {key: previous.get(key) or started[key].result() for key in keys}
        self._previous = strips
        return _assemble(width, height, [strips[key] for key in keys])


def _compress(block: NDArray[np.uint8]) -> _Strip:
    height, width = block.shape[:2]
    rows = np.zeros((height, 1 + 3 * width), np.uint8)
    # The first row stays unfiltered, so that the strip does not depend on the one above.
    rows[1:, 0] = _FILTER_UP
    filtered = block[1:] - block[:-1]
    for channel in range(3):
        rows[0, 1 + channel :: 3] = block[0, :, 2 - channel]
        rows[1:, 1 + channel :: 3] = filtered[:, :, 2 - channel]
    compressor = isal_zlib.compressobj(1, wbits=-15)
    deflated = compressor.compress(rows.data) + compressor.flush(isal_zlib.Z_FULL_FLUSH)
    return _Strip(_chunk(b"IDAT", deflated), isal_zlib.adler32(rows.data), rows.size)


def _adler_of(strips: list[_Strip]) -> int:
    low, high = 1, 0
    for strip in strips:
        high = (high + (strip.adler >> 16) + strip.length * (low - 1)) % _ADLER_BASE
        low = (low + (strip.adler & 0xFFFF) - 1) % _ADLER_BASE
    return high << 16 | low


def _chunk(kind: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join((struct.pack(">I", len(data)), kind, data, struct.pack(">I", checksum)))


def _assemble(width: int, height: int, strips: list[_Strip]) -> Parts:
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    ending = _chunk(b"IDAT", _LAST_BLOCK + struct.pack(">I", _adler_of(strips)))
    return (
        b"\x89PNG\r\n\x1a\n" + header + _chunk(b"IDAT", _ZLIB_HEADER),
        *(strip.chunk for strip in strips),
        ending + _chunk(b"IEND", b""),
    )
