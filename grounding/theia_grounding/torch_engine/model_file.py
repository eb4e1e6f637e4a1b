"""Reads the header of a GGUF file and maps its tensors.

`gguf.GGUFReader` makes several arrays for each of the 450,000 vocabulary entries, which takes
many seconds and hundreds of megabytes. Unpacking the tensors is still the gguf package's job.
"""

import math
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gguf.constants import (
    GGML_QUANT_SIZES,
    GGUF_DEFAULT_ALIGNMENT,
    GGMLQuantizationType,
    GGUFValueType,
)
from numpy.typing import NDArray

from theia_grounding.types import GroundingError

ARCHITECTURE = "locateanything"
# The struct code of each value type, by its number; strings and arrays have none.
_CODES = "BbHhIif?  Qqd"


def unusable(path: Path, reason: str) -> GroundingError:
    return GroundingError(
        "engine_unavailable",
        f"{path} is not a usable LocateAnything model: {reason}.",
        "Download it again with `theia model pull`.",
    )


@dataclass(frozen=True, slots=True)
class Stored:
    """A tensor as the file holds it."""

    shape: tuple[int, ...]
    kind: GGMLQuantizationType
    rows: NDArray[np.uint8]
    """The bytes, one row for each index of the first dimension."""


class _Cursor:
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self.offset = 0

    def numbers(self, code: str, count: int) -> tuple[Any, ...]:
        layout = struct.Struct(f"<{count}{code}")
        values = layout.unpack_from(self._data, self.offset)
        self.offset += layout.size
        return values

    def number(self, code: str) -> Any:
        return self.numbers(code, 1)[0]

    def string(self) -> str:
        start = self.offset + 8
        self.offset = start + struct.unpack_from("<Q", self._data, self.offset)[0]
        if self.offset > len(self._data):
            raise ValueError("its header is cut short")
        return self._data[start : self.offset].decode()

    def values(self, kind: int, count: int) -> list[Any]:
        match GGUFValueType(kind):
            case GGUFValueType.STRING:
                return [self.string() for _ in range(count)]
            case GGUFValueType.ARRAY:
                return [self.values(self.number("I"), self.number("Q")) for _ in range(count)]
            case _:
                return list(self.numbers(_CODES[kind], count))


class ModelFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            with path.open("rb") as file:
                # A private mapping: PyTorch wants writable memory, though it never writes here.
                data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            self._settings, self.tensors = _parse(data)
        except (OSError, ValueError, struct.error) as error:
            raise unusable(path, str(error)) from error
        if self._settings.get("general.architecture") != ARCHITECTURE:
            raise unusable(path, "it holds another kind of model")

    def setting(self, name: str, default: float | None = None) -> Any:
        value = self._settings.get(f"{ARCHITECTURE}.{name}", default)
        if value is None:
            raise unusable(self.path, f"it has no setting {name}")
        return value

    def tensor(self, name: str) -> Stored:
        if name not in self.tensors:
            raise unusable(self.path, f"it has no tensor {name}")
        return self.tensors[name]


def _parse(data: mmap.mmap) -> tuple[dict[str, Any], dict[str, Stored]]:
    cursor = _Cursor(data)
    if cursor.numbers("s", 4) != (b"GGUF",) or cursor.number("I") not in (2, 3):
        raise ValueError("it is not a GGUF file of version 2 or 3")
    tensor_count, setting_count = cursor.numbers("Q", 2)
    settings = {
        cursor.string(): cursor.values(cursor.number("I"), 1)[0] for _ in range(setting_count)
    }
    entries = []
    for _ in range(tensor_count):
        name = cursor.string()
        shape = cursor.numbers("Q", cursor.number("I"))[::-1]
        entries.append((name, shape, GGMLQuantizationType(cursor.number("I")), cursor.number("Q")))
    padding = -cursor.offset % settings.get("general.alignment", GGUF_DEFAULT_ALIGNMENT)
    body = np.frombuffer(data, np.uint8)[cursor.offset + padding :]
    tensors = {}
    for name, shape, kind, start in entries:
        block_length, block_bytes = GGML_QUANT_SIZES[kind]
        end = start + math.prod(shape) // block_length * block_bytes
        if end > len(body):
            raise ValueError(f"it is cut short in {name}")
        tensors[name] = Stored(shape, kind, body[start:end].reshape(shape[0], -1))
    return settings, tensors
