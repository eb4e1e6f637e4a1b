"""A set-up of the cpp engine around locate_double.c, and pictures for it to search."""

import atexit
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from theia_grounding.types import Box, Image

BGR = {"red": (0, 0, 255), "green": (0, 255, 0), "blue": (255, 0, 0)}


@cache
def build(kind):
    """The library of ABI `kind`, or with "cli" the command line. Compiled once in a test run."""
    folder = Path(tempfile.mkdtemp(prefix="locate-double-"))
    atexit.register(shutil.rmtree, folder)
    if kind == "cli":
        output, flags = folder / "locate-anything-cli", ["-DABI=1", "-DCLI"]
    else:
        output, flags = folder / "liblocate_anything.so", [f"-DABI={kind}", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, "-o", output, Path(__file__).with_suffix(".c")], check=True)
    return output


@dataclass(frozen=True)
class LoggedCall:
    device: str
    size: tuple[int, int]
    tokens: int
    prompt: str


class Double:
    def __init__(self, folder, kind=1, options=""):
        self.model = folder / "model.gguf"
        self.set_options(options)
        engine = "cpp_cli" if kind == "cli" else "cpp_library"
        self.settings = {engine: build(kind), "model_path": self.model}

    def set_options(self, options):
        self.model.write_text(f"GGUF {options}")

    def calls(self, name):
        """The logged calls named load, encode or prompt."""
        log = Path(f"{self.model}.log")
        lines = log.read_text(encoding="utf-8").split("\n")[:-1] if log.exists() else []
        return [
            LoggedCall(device, (int(width), int(height)), int(tokens), prompt)
            for call, device, width, height, tokens, prompt in (line.split("\t") for line in lines)
            if call == name
        ]


def pretend_gpus(folder, *free_mib):
    """Writes an nvidia-smi into the folder, which the caller puts first on PATH."""
    rows = "".join(f"echo '{n}, GPU-{n}a, Test GPU, {free}'\n" for n, free in enumerate(free_mib))
    tool = folder / "nvidia-smi"
    tool.write_text(f"#!/bin/sh\n{rows}")
    tool.chmod(0o755)


def picture(width, height, **colours):
    """White, with a rectangle (a Box, or a list of them) of each colour that is named."""
    pixels = np.full((height, width, 4), 255, np.uint8)
    for colour, boxes in colours.items():
        for box in [boxes] if isinstance(boxes, Box) else boxes:
            pixels[box.y1 : box.y2, box.x1 : box.x2, :3] = BGR[colour]
    return Image.of(pixels)
