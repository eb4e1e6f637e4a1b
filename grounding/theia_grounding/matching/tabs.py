"""A strip of tabs as pixels show it: buttons that touch, or a row of bare words."""

from __future__ import annotations

from itertools import pairwise
from statistics import median_low

from theia_grounding.matching.captions import in_row
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box, Control

_SEAM = 4


def tab_strip(scene: Scene) -> list[int]:
    """Empty unless there is just one strip, since a count across several would be a guess."""
    worded = _worded(scene)
    buttons = sorted((c.box for c in worded.values() if c.role == "button"), key=lambda b: b.x1)
    touching = [a for a in buttons if any(a != b and _touch(a, b) for b in buttons)]
    if not touching:
        strips = bare_strips(scene)
        is_sole = len(strips) == 1 and _are_even([worded[n].box for n in strips[0]])
        return strips[0] if is_sole else []
    if not all(in_row(a, b) for a, b in pairwise(touching)):
        return []
    strip = touching[0].union(touching[-1])
    reach = Box(strip.x1 - strip.height, strip.y1, strip.x2 + strip.height, strip.y2)
    members = [
        number
        for number, control in worded.items()
        if control.role in {"button", "text"} and reach.intersect(control.box)
    ]
    # A closed tab beyond the open one is out of reach, and would spoil the count.
    wider = Box(reach.x1 - 8 * strip.height, reach.y1, reach.x2 + 8 * strip.height, reach.y2)
    strays = (c for n, c in worded.items() if n not in members and c.role == "button")
    return [] if any(wider.intersect(stray.box) for stray in strays) else members


def bare_strips(scene: Scene) -> list[list[int]]:
    """The rows of three or more short labels."""
    worded = _worded(scene)
    labels = [n for n, c in worded.items() if c.role in {"text", "button"} and len(c.name) < 25]
    rows: list[list[int]] = []
    for number in sorted(labels, key=lambda n: worded[n].box.x1):
        box = worded[number].box
        row = next((each for each in rows if _follows(worded[each[-1]].box, box)), None)
        if row is None:
            rows.append(row := [])
        row.append(number)
    return [row for row in rows if sum(worded[n].role == "text" for n in row) >= 3]


def _worded(scene: Scene) -> dict[int, Control]:
    return {
        number: control
        for number, control in enumerate(scene.controls)
        if is_read_from_pixels(control) and len(control.name) > 1
    }


def _are_even(boxes: list[Box]) -> bool:
    """Not so if a stray word has joined the row."""
    gaps = [right.x1 - left.x2 for left, right in pairwise(boxes)]
    return max(gaps) <= 1.6 * median_low(gaps)


def _follows(tab: Box, following: Box) -> bool:
    return in_row(tab, following) and 0 < following.x1 - tab.x2 <= 4 * following.height


def _touch(a: Box, b: Box) -> bool:
    return in_row(a, b) and a.grow(_SEAM).intersect(b) is not None
