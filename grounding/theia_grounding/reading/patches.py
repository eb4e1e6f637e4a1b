"""Brings the controls of an earlier look up to date from a look at what has changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from theia_grounding.matching.roles import FIELDS_AND_COMBOS, TICKS
from theia_grounding.reading.changes import CONTEXT, REACH
from theia_grounding.reading.shapes import TALLEST_CONTROL
from theia_grounding.types import Box, Control
from theia_native.roles import Roles

_NAMED_BY_NEIGHBOURS: Roles = FIELDS_AND_COMBOS | TICKS | {"icon", "image"}
_SELF_CONTAINED: Roles = FIELDS_AND_COMBOS | TICKS | {"button"}
_CAPTION_REACH, _WIDEST_ROW, _LINE, _RING = 360, 900, 24, 3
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
    scopes = [_scope_of(change, controls) for change in changed]
    areas = [_area_for(scope, controls, bounds) for scope in scopes]
    if sum(area.area for area in areas) > _LARGEST_SHARE * bounds.area:
        return None
    current = list(controls)
    for scope, area in zip(scopes, areas, strict=True):
        seen = (_moved(control, area) for control in controls_in(area))
        current = [control for control in current if not scope.renews(control)]
        current += (control for control in seen if scope.renews(control))
    return current


def may_be_stale(control: Control, changed: Sequence[Box]) -> bool:
    """A text area or a panel is too large to be seen whole in a part, so `patched` leaves it."""
    is_large = control.box.height > TALLEST_CONTROL
    return is_large and any(control.box.intersect(_named_from(change)) for change in changed)


@dataclass(frozen=True, slots=True)
class _Scope:
    """Which controls a change may have altered."""

    change: Box
    named: Box
    """Where a field, a tick box or an icon may go by words that the change touched."""

    def renews(self, control: Control) -> bool:
        reach = self.named if control.role in _NAMED_BY_NEIGHBOURS else self.change
        return control.box.intersect(reach) is not None and control.box.height <= TALLEST_CONTROL


def _scope_of(change: Box, controls: Sequence[Control]) -> _Scope:
    """What happens within a button, a tick box or a named field is no caption for anything else."""
    pixels = change.grow(-REACH)
    widgets = (c.box.grow(_RING) for c in controls if c.role in _SELF_CONTAINED and c.name)
    is_contained = any(box.intersect(pixels) == pixels for box in widgets)
    return _Scope(change, change if is_contained else _named_from(change))


def _named_from(words: Box) -> Box:
    return Box(words.x1 - CONTEXT, words.y1 - _LINE, words.x2 + _WIDEST_ROW, words.y2 + _LINE)


def _area_for(scope: _Scope, controls: Sequence[Control], bounds: Box) -> Box:
    """The change, the controls that it may have altered, and room for their captions."""
    renewed = (control.box for control in controls if scope.renews(control))
    box = reduce(Box.union, renewed, scope.change).grow(CONTEXT)
    wider = replace(box, x1=box.x1 - _CAPTION_REACH, x2=box.x2 + _CAPTION_REACH // 2)
    return wider.intersect(bounds) or bounds


def _moved(control: Control, area: Box) -> Control:
    key, parent = (own and f"{own}+{area.x1},{area.y1}" for own in (control.key, control.parent))
    return replace(control, box=control.box.shift(area.x1, area.y1), key=key, parent=parent)
