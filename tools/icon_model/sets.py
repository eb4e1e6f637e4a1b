"""Fetches the icon sets and turns their files into labelled pictures."""

import json
import random
import re
import subprocess
import tarfile
import tomllib
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import resvg_py
from numpy.typing import NDArray

from tools import debian

HERE = Path(__file__).parent
LABELS: dict[str, str] = tomllib.loads((HERE / "labels.toml").read_text(encoding="utf-8"))
RENDER_SIDE = 48
OTHERS_PER_SET = 900
# An unlisted "trash-alt" is probably still a trash can, so it must not teach "other".
VARIANT = re.compile(
    r"-?\d+|(^|-)(alt|variant|circle|square|box|simple|round|rounded|outline|fill|filled|solid|"
    r"small|large|big|short|long|thin|thick|bold|light|rtl|ltr|gtk|stock|vertical|horizontal)(?=-|$)"
)


@dataclass(frozen=True)
class IconSet:
    name: str
    files: list[str]
    npm: str = ""
    deb: str = ""
    zip: str = ""
    style: str = "$"
    dark: bool = False
    held_out: bool = False


@dataclass(frozen=True)
class Picture:
    source: IconSet
    name: str
    concepts: tuple[str, ...]
    """What it may show; empty for "other"."""
    bgra: NDArray[np.uint8]


class Labels:
    def __init__(self) -> None:
        self._concepts: dict[str, list[str]] = defaultdict(list)
        for concept, names in LABELS.items():
            for name in names.split():
                self._concepts[name].append(concept)

    def of(self, source: IconSet, name: str) -> tuple[str, ...] | None:
        """None when the picture is best left out."""
        keys = [f"lo:{name}"] if source.zip else [f"{source.name}:{name}", name]
        for key in keys:
            if concepts := self._concepts.get(key):
                return None if "skip" in concepts else tuple(concepts)
        return None if VARIANT.sub("", name).strip("-") in self._concepts else ()


def icon_sets() -> list[IconSet]:
    table = tomllib.loads((HERE / "sets.toml").read_text(encoding="utf-8"))
    return [IconSet(name, **fields) for name, fields in table.items()]


def pictures(source: IconSet, labels: Labels, work: Path) -> Iterator[Picture]:
    """Every picture of a listed concept, and a sample of the others."""
    folder = _unpacked(source, work / source.name)
    others = {}
    for path in sorted(p for glob in source.files for p in folder.glob(glob) if p.is_file()):
        name = _icon_name(source, path)
        concepts = labels.of(source, name)
        if concepts:
            yield Picture(source, name, concepts, _render(path))
        elif concepts is not None:
            others[name] = path
    for name in random.Random(0).sample(sorted(others), min(len(others), OTHERS_PER_SET)):
        yield Picture(source, name, (), _render(others[name]))


def _icon_name(source: IconSet, path: Path) -> str:
    stem = re.sub(r"^[ls]c_", "", path.stem) if source.zip else path.stem
    return re.sub(source.style, "", re.sub(r"[-_]+", "-", stem.lower()))


def _unpacked(source: IconSet, folder: Path) -> Path:
    content = folder / "package"
    if not content.exists():
        if source.npm:
            folder.mkdir(parents=True, exist_ok=True)
            subprocess.run(["npm", "pack", "--silent", source.npm], cwd=folder, check=True)
            with tarfile.open(next(folder.glob("*.tgz"))) as archive:
                archive.extractall(folder, [m for m in archive if _is_packaged(m)])
            if source.npm.startswith("@iconify-json/"):
                _write_drawings(content)
        else:
            debian.unpacked(source.deb, folder)
        if source.zip:
            with zipfile.ZipFile(next(content.rglob(source.zip))) as images:
                images.extractall(content)
    return content


def _is_packaged(member: tarfile.TarInfo) -> bool:
    return member.isfile() and ".." not in member.name and member.name.startswith("package/")


def _write_drawings(content: Path) -> None:
    """Iconify keeps a set's drawings in one file, without their `svg` elements."""
    whole = json.loads((content / "icons.json").read_bytes())
    for name, own in whole["icons"].items():
        icon = {"left": 0, "top": 0, "width": 16, "height": 16} | whole | own
        drawing = (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
            ' viewBox="{left} {top} {width} {height}">{body}</svg>'
        )
        (content / f"{name}.svg").write_text(drawing.format_map(icon), encoding="utf-8")


def _render(path: Path) -> NDArray[np.uint8]:
    if path.suffix == ".svg":
        png = resvg_py.svg_to_bytes(
            svg_path=str(path), width=RENDER_SIDE, skip_system_fonts=True, dpi=96
        )
    else:
        png = path.read_bytes()
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise ValueError(f"{path} is not an image")
    if pixels.ndim == 2:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGRA)
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA), np.uint8)
