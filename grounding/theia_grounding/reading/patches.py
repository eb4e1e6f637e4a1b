"""Brings the controls of an earlier look up to date from a look at what has changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from theia_grounding.matching.roles import FIELDS, TOGGLES
from theia_grounding.reading.changes import CONTEXT
from theia_grounding.reading.shapes import TALLEST_CONTROL
from theia_grounding.types import Box, Control

_NAMED_BY_NEIGHBOURS = FIELDS | TOGGLES | {"icon", "image"}
_CAPTION_REACH, _WIDEST_ROW, _LINE = 360, 900, 24
_LARGEST_SHARE = 0.25


def patched(
    controls: Sequence[Control],
    changed: Sequence[Box],
    bounds: Box,
    controls_in: Callable[[Box], list[Control]],
) -> list[Control] | None:
    """None when so much has changed that a whole look is the better way.

    `controls_in` looks at a part of the new image, and answers in that part's coordinates.
    """
    areas = [_around(change, controls, bounds) for change in changed]
    if sum(area.area for area in areas) > _LARGEST_SHARE * bounds.area:
        return None
    current = list(controls)
    for change, area in zip(changed, areas, strict=True):
        seen = (_moved(control, area) for control in controls_in(area))
        current = [control for control in current if not _is_touched(control, change)]
        current += (control for control in seen if _is_touched(control, change))
    return current


def may_alter(change: Box, control: Control) -> bool:
    """A field, a tick box or an icon goes by the words beside it, so those count too."""
    if control.role in _NAMED_BY_NEIGHBOURS:
        change = Box(
            change.x1 - CONTEXT, change.y1 - _LINE, change.x2 + _WIDEST_ROW, change.y2 + _LINE
        )
    return control.box.intersect(change) is not None


def is_renewable(control: Control) -> bool:
    """A text area or a panel is too large to be seen whole in a part, and stays as it was."""
    return control.box.height <= TALLEST_CONTROL


def _is_touched(control: Control, change: Box) -> bool:
    return is_renewable(control) and may_alter(change, control)


def _around(change: Box, controls: Sequence[Control], bounds: Box) -> Box:
    """The change, the controls that it touches, and room for their captions."""
    touched = (control.box for control in controls if _is_touched(control, change))
    box = reduce(Box.union, touched, change).grow(CONTEXT)
    wider = replace(box, x1=box.x1 - _CAPTION_REACH, x2=box.x2 + _CAPTION_REACH // 2)
    return wider.intersect(bounds) or bounds


def _moved(control: Control, area: Box) -> Control:
    key, parent = (own and f"{own}+{area.x1},{area.y1}" for own in (control.key, control.parent))
    return replace(control, box=control.box.shift(area.x1, area.y1), key=key, parent=parent)
