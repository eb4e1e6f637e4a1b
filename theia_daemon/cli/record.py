"""`theia record`."""

import contextlib
import os
import time
from functools import partial
from pathlib import Path
from typing import Any

import click

from theia_client.calls import Call
from theia_daemon.cli import options
from theia_daemon.cli.connection import connect
from theia_daemon.cli.output import invalid, say
from theia_daemon.textfiles import cause_of
from theia_native.private_files import write_together


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seconds", type=float, default=60, show_default=True, help="Or until Ctrl+C.")
@click.option("--fps", type=float, help="4 by default.")
@options.area
def record(folder: Path, seconds: float, **fields: Any) -> None:
    """Record a window or region into a new or empty folder."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise invalid(f"{folder}: {error.strerror}", "Choose another folder.") from error
    if any(folder.iterdir()):
        raise invalid(f"{folder} is not empty.", "Choose a new folder.")
    client = connect()
    info = client.request("POST", "/recordings", max_seconds=seconds, **fields)
    path = f"/recordings/{info['recording_id']}"
    with contextlib.suppress(KeyboardInterrupt):
        while client.request("GET", path)["running"]:
            time.sleep(0.25)
    info = client.request("POST", f"{path}/stop")
    files = {"contact-sheet.png": "contact_sheet", "animation.gif": "animation"}
    files |= {f"frame-{f['index']:04}.jpg": f"frames/{f['index']}" for f in info["frames"]}
    images = {
        folder / name: client.send(Call("GET", f"{path}/{route}", read=lambda got: got.content))
        for name, route in files.items()
    }
    try:
        write_together(images, partial(os.open, mode=0o666))
    except OSError as error:
        raise invalid(cause_of(error), f"The daemon still has the recording, at {path}.") from error
    client.request("DELETE", path)
    say([f"Saved {len(info['frames'])} frames, a contact sheet and an animation in {folder}."])
    if "error" in info:
        say([f"It ended early: {info['error']}"], err=True)
