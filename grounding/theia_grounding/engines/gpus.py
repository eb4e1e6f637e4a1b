"""NVIDIA GPUs, from the tool that comes with their driver. It takes no CUDA context."""

import csv
import os
import subprocess
from dataclasses import dataclass

_QUERY = ["--query-gpu=index,uuid,name,memory.free", "--format=csv,noheader,nounits"]


@dataclass(frozen=True, slots=True)
class Gpu:
    name: str
    free_bytes: int
    """0 when the driver cannot tell, as with unified memory."""


def list_gpus() -> list[Gpu]:
    """The GPUs that this process may use; position N is cuda:N."""
    try:
        listing = subprocess.run(
            ["nvidia-smi", *_QUERY],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=20,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return []
    rows = [row for row in csv.reader(listing.splitlines(), skipinitialspace=True) if len(row) == 4]
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        rows = [
            row
            for wanted in map(str.strip, visible.split(","))
            for row in rows
            if wanted == row[0] or (wanted.startswith("GPU-") and row[1].startswith(wanted))
        ]
    return [Gpu(name, int(free) << 20 if free.isdigit() else 0) for _, _, name, free in rows]
