"""The file that says what bounded mode allows."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

from theia_daemon.models.actions import ACTION_MODELS
from theia_daemon.textfiles import FileError, read_toml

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
