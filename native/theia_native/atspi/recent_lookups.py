"""Remembers which questions a look-up asked, so that next time they all go in one batch.

Only questions are kept, never answers, so nothing here can go stale: a wrong guess costs time.
"""

from dataclasses import dataclass, field

from theia_native.atspi.wire import Call, Ref
from theia_native.cache import Cache
from theia_native.geometry import Point, Rect

_PLACES = 32


@dataclass(slots=True)
class RecentLookups:
    """Those of one application."""

    focus_calls: list[Call] = field(default_factory=list)
    last_field: Ref | None = None
    _places: Cache[Rect, list[Call]] = field(default_factory=lambda: Cache(_PLACES))

    def calls_at(self, point: Point) -> list[Call]:
        known = [entry for entry in reversed(self._places.items()) if entry[0].contains(point)]
        # Of the smallest box, and of equal ones the newest.
        return min(known, key=lambda entry: entry[0].width * entry[0].height)[1] if known else []

    def remember(self, box: Rect, calls: list[Call]) -> None:
        self._places.put(box, calls)
