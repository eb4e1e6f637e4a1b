"""Remembers which questions a look-up asked, so that next time they all go in one batch.

Only questions are kept, never answers, so nothing here can go stale: a wrong guess costs time.
"""

from collections import deque
from dataclasses import dataclass, field

from theia_native.atspi.wire import Call, Ref
from theia_native.geometry import Point, Rect

_PLACES = 32


@dataclass(slots=True)
class Habits:
    """Those of one application."""

    focus_calls: list[Call] = field(default_factory=list)
    last_field: Ref | None = None
    _places: deque[tuple[Rect, list[Call]]] = field(default_factory=lambda: deque(maxlen=_PLACES))

    def calls_at(self, point: Point) -> list[Call]:
        known = [(box, calls) for box, calls in tuple(self._places) if box.contains(point)]
        # Of the smallest box, and of equal ones the newest.
        return min(known, key=lambda entry: entry[0].width * entry[0].height)[1] if known else []

    def remember(self, box: Rect, calls: list[Call]) -> None:
        if not self._places or self._places[0] != (box, calls):
            self._places.appendleft((box, calls))
