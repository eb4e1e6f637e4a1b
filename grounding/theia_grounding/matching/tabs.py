"""A strip of tabs as pixels show it: buttons that touch, and the open tab as bare words."""

from __future__ import annotations

from itertools import pairwise

from theia_grounding.matching.captions import in_row
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box

_SEAM = 4


def tab_strip(scene: Scene) -> list[int]:
    """Empty unless there is just one strip, since a count across several would be a guess."""
    worded = {
        number: control
        for number, control in enumerate(scene.controls)
        if is_read_from_pixels(control) and len(control.name) > 1
    }
    buttons = sorted((c.box for c in worded.values() if c.role == "button"), key=lambda b: b.x1)
    touching = [a for a in buttons if any(a != b and _touch(a, b) for b in buttons)]
    if not touching or not all(in_row(a, b) for a, b in pairwise(touching)):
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


def _touch(a: Box, b: Box) -> bool:
    return in_row(a, b) and a.grow(_SEAM).intersect(b) is not None
