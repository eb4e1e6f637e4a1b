"""The entries of an open menu as pixels show it: a column of labels in a frame under its title."""

from __future__ import annotations

from itertools import pairwise
from statistics import median, mode

from theia_grounding.matching.captions import in_row
from theia_grounding.matching.scene import Scene, is_picture, is_read_from_pixels
from theia_grounding.types import Box


def menu_entries(scene: Scene) -> list[int]:
    """Empty if one may have been missed, since a count would then be a guess."""
    titles = [c.box for c in scene.controls if c.role == "menu" and is_read_from_pixels(c)]
    frames = [frame for frame in scene.frames if any(_hangs_from(t, frame) for t in titles)]
    if not frames:
        return []
    # The window's own content is wider, and what ends at a separator is shorter.
    narrowest = min(box.width for box in frames)
    frame = max((box for box in frames if box.width <= narrowest + 4), key=lambda box: box.height)
    words = {
        number: control.box
        for number, control in enumerate(scene.controls)
        if frame.intersect(control.box) == control.box and not is_picture(control)
        if control.role in ("text", "label") and len(control.name) > 1
    }
    if not words:
        return []
    starts = [box.x1 for box in words.values() if box.x1 < frame.center[0]] or [frame.x1]
    left, entries = mode(starts), list[int]()
    for number in sorted(words, key=lambda each: (words[each].y1, words[each].height)):
        is_new = not entries or not in_row(words[entries[-1]], words[number])
        if is_new and abs(words[number].x1 - left) <= 3:
            entries.append(number)
    rows = [frame.y1, *(words[number].center[1] for number in entries), frame.y2]
    gaps = [below - above for above, below in pairwise(rows)]
    pitch = median(gaps[1:-1] or [0])
    is_whole = max(gaps) < 1.8 * pitch and max(gaps[0], gaps[-1]) < pitch
    return entries if is_whole else []


def _hangs_from(title: Box, frame: Box) -> bool:
    size = title.height
    return 0 <= frame.y1 - title.y2 <= 1.5 * size and 0 <= title.x1 - frame.x1 <= 2 * size
