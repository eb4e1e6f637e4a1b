"""Unpacks Debian packages without installing them."""

import subprocess
from pathlib import Path


def unpacked(package: str, folder: Path) -> Path:
    """The package's files, which are downloaded into `folder` unless they are there."""
    content = folder / "package"
    if not content.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=folder, check=True)
        subprocess.run(["dpkg", "-x", next(folder.glob("*.deb")), content], check=True)
    return content
