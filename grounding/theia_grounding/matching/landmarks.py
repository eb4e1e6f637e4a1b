"""What rules a control out, given where a landmark of its description lies."""

from __future__ import annotations

from itertools import pairwise

from theia_grounding.language.labels import key_of
from theia_grounding.language.lexicon import PANELS, Direction
from theia_grounding.language.query import Relation
from theia_grounding.matching import geometry
from theia_grounding.matching.captions import ends_in_colon, in_row
from theia_grounding.matching.roles import CAPTIONS, TICKS
from theia_grounding.matching.scene import Scene, is_picture, is_read_from_pixels
from theia_grounding.types import Box, Control

OPPOSITES: dict[Direction, Direction] = {
    "left": "right", "right": "left", "above": "below", "below": "above",
}  # fmt: skip
_SECTIONS = frozenset({"section", "group"})


def may_be_in(control: Control, anchor: str, scene: Scene) -> bool:
    """Nothing in a section is over its heading, and nothing in a panel is past its edge."""
    title, _, noun = anchor.rpartition(" ")
    if title.islower() or noun not in _SECTIONS | PANELS or not (key := key_of(title)):
        return True
    box = control.box
    headings = [c for c, shown in zip(scene.controls, scene.keys, strict=True) if shown == key]

    def may_hold(heading: Box) -> bool:
        if noun == "list" and abs(box.y1 - heading.y1) < 4 * heading.height:
            return True  # A list may have its caption before it.
        # Across an edge, a section's name is that of its page, in a list of pages.
        return noun in _SECTIONS if scene.are_parted(heading, box) else box.y2 > heading.y1

    return not headings or any(c.role not in CAPTIONS or may_hold(c.box) for c in headings)


def are_apart(anchors: list[Box], scene: Scene) -> bool:
    """Not so for a field and its caption, which are one landmark."""
    return any(not in_row(*two) or scene.are_parted(*two) for two in pairwise(anchors))


def is_past_a_caption(control: Control, anchors: list[Box], scene: Scene) -> bool:
    """In a form of two columns, a picture belongs to the caption that is nearest before it."""
    box = control.box
    row = (c.box for c in scene.controls if in_row(c.box, box) and ends_in_colon(c))
    last = max((each.x1 for each in row if each.x2 <= box.x1), default=-1)
    return is_picture(control) and bool(anchors) and all(anchor.x2 < last for anchor in anchors)


def is_that_way(control: Control, relation: Relation, anchors: list[Box]) -> bool:
    """Words are their own evidence, and need only not lie the other way. A picture is not."""
    opposite = OPPOSITES.get(relation.direction)
    distances = (opposite and geometry.distance_towards(opposite, a, control.box) for a in anchors)
    return not is_picture(control) and any(distance is None for distance in distances)


def is_anothers(control: Control, anchors: list[Box]) -> bool:
    """A checkbox that shows a label of its own is not that of the words further off."""
    box = control.box
    shows_label = control.name and (is_read_from_pixels(control) or box.width > 3 * box.height)
    if control.role not in TICKS:
        return False
    level = [anchor for anchor in anchors if in_row(anchor, box)]
    touches = any(box.grow(2 * box.height).intersect(anchor) for anchor in level)
    return not level or (bool(shows_label) and not touches)
