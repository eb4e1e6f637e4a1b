"""Where the daemon keeps its files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def default_home() -> Path:
    """`$THEIA_HOME`, else the platform's per-user folder."""
    chosen = os.environ.get("THEIA_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return user_data_path("theia-daemon", appauthor=False)
