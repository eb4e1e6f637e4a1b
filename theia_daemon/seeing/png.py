"""A fast PNG encoder for screens.

The image is cut into strips that are compressed independently. That keeps the work in the
processor's cache, lets threads share it, and spares a strip that has not changed since last time.
"""

import os
import struct
from concurrent.futures import ThreadPoolExecutor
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


@dataclass(frozen=True, slots=True)
class _Strip:
    chunk: bytes
    adler: int
    length: int


class PngEncoder:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(min(4, os.cpu_count() or 1), "png")
        self._previous: dict[tuple[int, int], _Strip] = {}

    def encode(self, pixels: NDArray[np.uint8]) -> Parts:
        """From BGRX to an 8-bit RGB PNG."""
        pixels = np.ascontiguousarray(pixels)
        height, width = pixels.shape[:2]
        step = max(1, _STRIP_PIXELS // width)
        blocks = [pixels[top : top + step] for top in range(0, height, step)]
        keys = [(width, xxh3_128_intdigest(block.data)) for block in blocks]
        previous = self._previous
        strips = {key: previous[key] for key in keys if key in previous}
        changed = {key: block for key, block in zip(keys, blocks, strict=True) if key not in strips}
        strips.update(zip(changed, self._threads.map(_compress, changed.values()), strict=True))
        self._previous = strips
        return _assemble(width, height, [strips[key] for key in keys])


def _compress(block: NDArray[np.uint8]) -> _Strip:
    height, width = block.shape[:2]
    rows = np.zeros((height, 1 + 3 * width), np.uint8)
    # The first row stays unfiltered, so that the strip does not depend on the one above.
    rows[1:, 0] = _FILTER_UP
    # Most rows of a screen repeat the one above. They filter to zeros, with no work.
    words = block.view(np.uint32)[:, :, 0]
    new = np.flatnonzero((words[1:] != words[:-1]).any(axis=1)) + 1
    filtered = np.concatenate((block[:1], block[new] - block[new - 1]))
    rgb = np.empty((len(filtered), width, 3), np.uint8)
    for channel in range(3):
        rgb[:, :, channel] = filtered[:, :, 2 - channel]
    rows[np.append(0, new), 1:] = rgb.reshape(len(rgb), -1)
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
