"""Turns screens into lines of text that are on a tab, and lines that are not."""

import random
from collections.abc import Iterator
from pathlib import Path

import cv2

from theia_grounding.matching.captions import in_row
from theia_grounding.reading.pixels import Plane, grey_of
from theia_grounding.reading.shapes import find_shapes
from theia_grounding.reading.texts import SMALLEST_TEXT, is_word_shaped
from theia_grounding.roles.view import around, excerpt_of, view_of
from theia_grounding.types import Box
from tools.role_model.samples import DEV, Known, Sample, dev_cases, drawn_screens

ROLES = ("other", "tab")
_OTHERS_KEPT = 0.15
_REPEATS = {"other": 2, "tab": 6}
"""Real controls are few."""


def drawn_samples(folder: Path) -> Iterator[Sample]:
    rng = random.Random(0)
    for name, pixels, controls in drawn_screens(folder):
        tabs = [Box(*control["box"]) for control in controls if control["role"] == "tab"]
        grey, lines = _lines(pixels)
        for box in lines:
            is_tab = any(tab.contains(*box.center) for tab in tabs)
            if is_tab or rng.random() < _OTHERS_KEPT:
                yield _sample(name, grey, box, ROLES[is_tab])


def real_samples() -> Iterator[Sample]:
    """The dev cases say what some controls are. Where one is a tab, its row is left in doubt."""
    for name, cases in dev_cases().items():
        known = [(ROLES[kind == "tab"], box) for kind, box in cases]
        tabs = [box for role, box in known if role == "tab"]
        grey, lines = _lines(cv2.imread(DEV / name))
        for box in lines:
            roles = {role for role, control in known if control.contains(*box.center)}
            if len(roles) == 1:
                yield from [_sample(name, grey, box, role := roles.pop())] * _REPEATS[role]
            elif tabs and not any(in_row(tab, box) for tab in tabs):
                yield _sample(name, grey, box, "other")


def _lines(pixels: Plane) -> tuple[Plane, list[Box]]:
    shapes = find_shapes(grey_of(cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)))
    boxes = (line.box for line in shapes.lines)
    return shapes.grey, [b for b in boxes if b.height >= SMALLEST_TEXT and is_word_shaped(b)]


def _sample(screen: str, grey: Plane, words: Box, role: str) -> Sample:
    box = around(words)
    return Sample(view_of(excerpt_of(grey, box)), box, Known((role,), box), screen)
