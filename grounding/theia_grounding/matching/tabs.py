"""Counts along a strip of tabs that is read from pixels."""

from __future__ import annotations

from itertools import pairwise

from theia_grounding.matching.captions import in_row
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box

_WIDEST_GAP = 4
"""In heights of a tab or of its words."""


def tab_strip(scene: Scene) -> list[int]:
    """Empty unless there is just one strip, since a count across several would be a guess."""
    worded = {
        number: control
        for number, control in enumerate(scene.controls)
        if is_read_from_pixels(control) and len(control.name) > 1
        if control.role in {"tab", "button", "text"}
    }
    strip = [number for number, control in worded.items() if control.role == "tab"]
    if not all(in_row(worded[a].box, worded[b].box) for a, b in pairwise(strip)):
        return []
    # Words beside them may be a tab that was not made out, which would spoil the count.
    others = [control.box for control in worded.values() if control.role != "tab"]
    is_whole = not any(_adjoin(worded[n].box, box, scene) for n in strip for box in others)
    return strip if is_whole else []


def _adjoin(tab: Box, other: Box, scene: Scene) -> bool:
    gap = max(other.x1 - tab.x2, tab.x1 - other.x2)
    is_near = in_row(tab, other) and gap <= _WIDEST_GAP * min(tab.height, other.height)
    return is_near and not scene.are_parted(tab, other)
