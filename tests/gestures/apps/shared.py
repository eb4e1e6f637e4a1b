"""What the desk shows in every toolkit, and how it tells a test what it received."""

import json
import sys
from pathlib import Path

TEXT = (
    "The quick brown fox jumps over the lazy dog.\n"
    "Pack my box with five dozen jugs, then rest.\n"
    "A second fox waits by the river."
)
_RECORD = Path(sys.argv[1])
_values = {"menu": []}


def tell(**values):
    _values.update(values)
    new = _RECORD.with_suffix(".new")
    new.write_text(json.dumps(_values))
    new.replace(_RECORD)


def chose(label):
    tell(menu=[*_values["menu"], label])


def took(kind, path):
    if path and kind == "save":
        Path(path).write_text("saved")
    tell(**{kind: str(path or "")})
