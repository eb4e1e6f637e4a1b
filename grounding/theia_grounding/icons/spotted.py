"""Sets the proposed icons against those that the detector sees."""

from collections.abc import Sequence

from theia_grounding.icons.vocabulary import UNKNOWN
from theia_grounding.roles import Spot
from theia_grounding.types import Box, Control

_LIKELY, _ALIKE = 0.7, 0.5


def is_borne_out(icon: Control, spots: Sequence[Spot]) -> bool:
    """A nameless mark may be no icon, or two."""
    touched = [spot for spot in spots if spot.box.intersect(icon.box)]
    held = sum(spot.chance >= _LIKELY and icon.box.contains(*spot.box.center) for spot in touched)
    return icon.name != UNKNOWN or (bool(touched) and held < 2)


def missed(spots: Sequence[Spot], icons: Sequence[Control]) -> list[Spot]:
    likely = (spot for spot in spots if spot.chance >= _LIKELY)
    return [spot for spot in likely if not any(_overlap(spot.box, icon.box) for icon in icons)]


def _overlap(a: Box, b: Box) -> bool:
    """Neighbours may touch."""
    shared = a.intersect(b)
    return shared is not None and shared.area >= min(a.area, b.area) / 3


def snapped(box: Box, proposed: Sequence[Box]) -> Box:
    """The proposal that is most like it, if one is."""
    shared = {each: part.area for each in proposed if (part := each.intersect(box))}
    likeness = {each: area / (each.area + box.area - area) for each, area in shared.items()}
    return max((box, *likeness), key=lambda each: likeness.get(each, _ALIKE))
