"""Turns screens with known controls into what the reader would ask of the network."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.language.sentences import understand
from theia_grounding.matching.roles import TICKS
from theia_grounding.reading.page import text_height
from theia_grounding.reading.pixels import Plane, grey_of
from theia_grounding.reading.shapes import find_shapes
from theia_grounding.reading.widgets import underlined
from theia_grounding.roles import Guess, detect
from theia_grounding.roles.view import excerpt_of, view_of
from theia_grounding.types import Box

ROLES = (
    "other", "button", "textbox", "password", "combobox", "checkbox", "radio", "switch", "slider",
    "window",
)  # fmt: skip
REAL = Path(__file__).with_name("real.jsonl")
DEV = Path(__file__).parents[2] / "benchmarks/cases/dev/images"
UNKNOWN = -1
_JPEG_SHARE = 0.25
_MAY_BE = {
    "field": ("textbox", "password", "combobox"),
    "combo": ("combobox", "other"),  # It may be a whole row, with its caption.
    "button": ("button", "other", "combobox"),
    "menu": ("other", "button"),
    "item": ("other", "button"),
    "tab": ("other", "button"),
}


@dataclass(frozen=True)
class Known:
    roles: tuple[str, ...]
    """Any of them is right."""
    box: Box
    checked: int = UNKNOWN
    disabled: int = UNKNOWN


@dataclass(frozen=True)
class Sample:
    view: NDArray[np.uint8]
    box: Box
    truth: Known
    screen: str


def drawn_screens(folder: Path) -> Iterator[tuple[str, Plane, list[dict[str, Any]]]]:
    """Each one's name, pixels and controls."""
    for file in sorted(folder.glob("*.json")):
        rng, pixels = random.Random(file.stem), cv2.imread(file.with_suffix(".png"))
        if rng.random() < _JPEG_SHARE:
            pixels = _as_jpeg(pixels, rng)
        yield file.stem, pixels, json.loads(file.read_text())


def drawn_samples(folder: Path) -> Iterator[Sample]:
    for name, pixels, controls in drawn_screens(folder):
        known = [
            Known(
                (c["role"],),
                Box(*c["box"]),
                c["checked"] if c["role"] in TICKS else UNKNOWN,
                c["disabled"],
            )
            for c in controls
            if c["role"] in ROLES
        ]
        yield from samples_of(name, pixels, known)


def real_samples() -> Iterator[Sample]:
    for screen in map(json.loads, REAL.read_text().splitlines()):
        known = [
            Known(tuple(roles.split()), Box(*box))
            for roles, boxes in screen["controls"].items()
            for box in boxes
        ]
        name, pixels = screen["image"], cv2.imread(DEV / screen["image"])
        yield from samples_of(name, pixels, known)
        if name.endswith(".png") and (rng := random.Random(name)).random() < 2 * _JPEG_SHARE:
            yield from samples_of(name, _as_jpeg(pixels, rng), known)


def named_samples() -> Iterator[Sample]:
    """Of the other dev screens, only the fields and what is none, as far as their cases tell."""
    labelled = {json.loads(line)["image"] for line in REAL.read_text().splitlines()}
    for name, cases in dev_cases().items():
        known = [Known(_MAY_BE[kind], box) for kind, box in cases if kind in _MAY_BE]
        if name not in labelled:
            pixels = cv2.imread(DEV / name)
            for each in (pixels, _as_jpeg(pixels, random.Random(name))):
                yield from (s for s in samples_of(name, each, known) if s.truth in known)


def dev_cases() -> dict[str, list[tuple[str, Box]]]:
    """For each screen, the controls of which a case says what kind they are."""
    screens = defaultdict(list)
    for case in map(json.loads, DEV.with_name("cases.jsonl").read_text("utf-8").splitlines()):
        kinds = {query.kind for query in understand(case["description"])} - {"any"}
        if case["box"] and len(kinds) == 1:
            screens[Path(case["image"]).name].append((kinds.pop(), Box(*case["box"])))
    return screens


def _as_jpeg(pixels: Plane, rng: random.Random) -> Plane:
    jpeg = cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(65, 92)))
    return cv2.imdecode(jpeg[1], cv2.IMREAD_COLOR)


def samples_of(screen: str, pixels: Plane, known: Sequence[Known]) -> list[Sample]:
    samples: dict[bytes, Sample] = {}

    def judge(grey: Plane, box: Box) -> Guess:
        truth = _truth(box, known)
        if truth and len(truth.roles) < len(ROLES):
            view = view_of(excerpt_of(grey, box))
            samples[view.tobytes()] = Sample(view, box, truth, screen)
        return Guess(truth.roles[0] if truth else "other", {}, 0, 0)

    shapes = find_shapes(grey_of(cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)), judge)
    unit = text_height(shapes)
    for box in underlined(detect(pixels, unit), shapes.rules, unit):
        judge(shapes.grey, box)
    return list(samples.values())


def _truth(box: Box, known: Sequence[Known]) -> Known | None:
    """None where a box is neither a control nor clearly something else."""
    fits = [(_fit(box, each), each) for each in known if box.grow(3).intersect(each.box)]
    fit, best = max(fits, key=lambda pair: pair[0], default=(0, None))
    return best if fit >= 0.55 else None if fit >= 0.4 else Known(("other",), box)


def _fit(box: Box, control: Known) -> float:
    whole, role = control.box, control.roles[0]
    across = min(box.x2, whole.x2) - max(box.x1, whole.x1)
    down = max(min(box.y2, whole.y2) - max(box.y1, whole.y1), 0)
    if box == whole:
        return 2
    if control.roles == ("other",):
        return 0
    if role == "slider":  # Its knob, its track, or a box that stands on that.
        return across / box.width * (whole.y1 < box.y2 <= whole.y2 + 2)
    if role in TICKS:  # A toolkit's box has room around the mark.
        is_first = role == "switch" or box.x1 - whole.x1 < 0.45 * whole.width
        return across * down / box.area * is_first
    # The arrow of a drop-down list or a spin button may be set off from its words.
    is_main_part = box.width >= 0.35 * whole.width and box.x1 - whole.x1 < 0.3 * whole.width
    level = down / (box.height + whole.height - down)
    return min(level, (across / box.width) ** 2) * is_main_part


def balanced(drawn: Sequence[Sample], real: Sequence[Sample]) -> list[Sample]:
    """Real controls are few and count twice. Most drawn shapes are none, and half of those do."""
    rng = random.Random(0)
    kept = [each for each in drawn if each.truth.roles != ("other",) or rng.random() < 0.5]
    return [*kept, *real, *(each for each in real if "other" not in each.truth.roles)]
