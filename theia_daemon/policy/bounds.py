"""Bounded mode: what a manifest allows. All else fails closed."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import psutil
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from theia_daemon.link import View
from theia_daemon.models.actions import ACTION_MODELS
from theia_daemon.problems import ProblemError
from theia_daemon.textfiles import FileError, read_toml
from theia_native.desktop import Window
from theia_native.geometry import Rect

READ_CLIPBOARD = "read_clipboard"


class Manifest(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    applications: list[str] = []
    own_windows: bool = False
    actions: list[str] = []
    programs: list[str] = []

    @field_validator("actions")
    @classmethod
    def _known(cls, actions: list[str]) -> list[str]:
        if unknown := set(actions) - {*ACTION_MODELS, READ_CLIPBOARD}:
            raise ValueError(f"no such action: {', '.join(sorted(unknown))}")
        return actions


def load_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate(read_toml(path))
    except ValidationError as error:
        first = error.errors()[0]
        raise FileError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _refusal(what: str) -> ProblemError:
    return ProblemError(
        "out_of_bounds",
        f"The daemon is bounded, and its manifest does not allow {what}.",
        "Stay within the allowed windows, or ask the person to change the manifest and restart.",
    )


def _plain_name(name: str) -> str:
    return name.casefold().removesuffix(".exe")


class Bounds:
    """Without a manifest it allows everything."""

    def __init__(self, manifest: Manifest | None) -> None:
        self._manifest = manifest
        self._launched: list[psutil.Process] = []

    @property
    def limited(self) -> bool:
        return self._manifest is not None

    def note_launch(self, process: psutil.Process) -> None:
        if self.limited:
            self._launched = [*(p for p in self._launched if p.is_running()), process]

    def allows(self, window: Window | None) -> bool:
        if self._manifest is None:
            return True
        if window is None:
            return False
        # A title proves nothing: any page or document chooses its own.
        applications = set(map(_plain_name, self._manifest.applications))
        if window.app and _plain_name(window.app) in applications:
            return True
        if window.pid is None:
            return False
        try:
            process = psutil.Process(window.pid)
            return _plain_name(process.name()) in applications or (
                self._manifest.own_windows
                and any(p in self._launched for p in (process, *process.parents()))
            )
        except psutil.Error:
            return False

    def require_window(self, window: Window | None) -> None:
        if not self.allows(window):
            raise _refusal("that window" if window else "the bare desktop")

    def require_action(self, name: str) -> None:
        # Letting go of keys is never the dangerous thing to do.
        if self._manifest and name not in (*self._manifest.actions, "release_all"):
            raise _refusal(f"the action {name}")

    def require_program(self, program: str, search_path: str | None) -> None:
        if self._manifest is None:
            return
        wanted = shutil.which(program, path=search_path)
        allowed = {shutil.which(name, path=search_path) for name in self._manifest.programs}
        if wanted is None or wanted not in allowed:
            raise _refusal("that program")

    def require_visible(self, view: View, area: Rect) -> None:
        if self.hidden_parts(view, area):
            raise _refusal("all that this area shows; capture an allowed window instead")

    def hidden_parts(self, view: View, area: Rect) -> list[Rect]:
        """The parts of the area that show anything but an allowed window."""
        if not self.limited:
            return []
        hidden: list[Rect] = []
        unclaimed = [area]
        for window in view.stack():
            if window.state == "minimized":
                continue
            if not self.allows(window):
                hidden += filter(None, (part.intersect(window.bounds) for part in unclaimed))
            unclaimed = _without(unclaimed, window.bounds)
        return hidden + unclaimed


def _without(parts: Sequence[Rect], hole: Rect) -> list[Rect]:
    rest: list[Rect] = []
    for part in parts:
        cut = part.intersect(hole)
        if cut is None:
            rest.append(part)
            continue
        around = (
            Rect.from_edges(part.x, part.y, part.right, cut.y),
            Rect.from_edges(part.x, cut.bottom, part.right, part.bottom),
            Rect.from_edges(part.x, cut.y, cut.x, cut.bottom),
            Rect.from_edges(cut.right, cut.y, part.right, cut.bottom),
        )
        rest += (piece for piece in around if piece.width and piece.height)
    return rest
