"""Where the scripts in .ci/rigs/ install."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]


def rig_folder(name):
    folder = (ROOT / os.environ.get("THEIA_RIGS", ".rigs")).resolve() / name
    assert folder.is_dir(), f"Run .ci/rigs/{name}.sh first."
    return folder
