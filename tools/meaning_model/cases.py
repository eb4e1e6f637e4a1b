"""The descriptions that the ranking is fitted to: the dev cases, and more on the same screens."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from theia_daemon.bench.cases import read_cases
from theia_grounding.matching.captions import in_row
from theia_grounding.types import Box, Control

DEV = Path(__file__).parents[2] / "benchmarks/cases/dev"
DESCRIBED = Path(__file__).with_name("described.jsonl")
"""A model was shown boxes drawn on each screen. A line without a box is about what is absent."""


@dataclass(frozen=True)
class Case:
    description: str
    box: Box | None
    is_tight: bool = False
    """The box is around a control's words or picture, and not the whole of it."""

    def is_met_by(self, control: Control) -> bool:
        box, own = self.box, control.box
        if box is None or not self.is_tight or box.contains(*own.center):
            return box is not None and box.contains(*own.center)
        is_words = box.width > 1.2 * box.height
        if control.role in ("checkbox", "radio") and control.name and is_words:
            return in_row(own, box) and 0 <= box.x1 - own.center[0] <= 2 * own.height
        # A picture in a field is a control of its own.
        is_whole = control.role in ("button", "tab", "text") or own.area < 3 * box.area
        return own.grow(4).contains(*box.center) and (is_whole or box.width > 2 * box.height)


def by_screen() -> dict[Path, list[Case]]:
    cases = defaultdict(list)
    for each in read_cases(DEV):
        box = Box(*map(round, each.box)) if each.box else None
        cases[DEV / each.image].append(Case(each.description, box))
    for line in map(json.loads, DESCRIBED.read_text(encoding="utf-8").splitlines()):
        box = line["box"] and Box(*line["box"])
        cases[DEV / "images" / line["image"]] += (
            Case(text, box, is_tight=True)
            for style in ("sentence", "name", "purpose")
            for text in line.get(style, ())
        )
    return cases
