"""Sets a slider that no tree tells of: holds its knob, and moves it until the number is right."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving import controls
from theia_daemon.acting.resolving.controls import Control
from theia_daemon.acting.resolving.stillness import await_change
from theia_daemon.finding.drawn.sliders import grip_of, number_of
from theia_daemon.problems import ProblemError, invalid
from theia_daemon.seeing.frame import Frame
from theia_native.errors import UnsupportedError
from theia_native.geometry import Point, Rect

_ACROSS, _ABOVE = 220, 56
_OVERRUN = 12
MOST_MOVES = 20


def set_to(context: Context, control: Control, text: str) -> Iterator[t.Touch]:
    wanted, window, track = _number(text), control.window, control.element.box
    assert track is not None
    area = Rect(
        track.x - _ACROSS, track.y - _ABOVE, track.width + 2 * _ACROSS, track.height + 2 * _ABOVE
    )
    area = (window and area.intersect(window.client)) or area

    def read(frame: Frame, x: int) -> float | None:
        grip = frame.to_pixels(Rect(x, track.y, 1, 1)).x1
        return number_of(context.inspector.read(frame.image), frame.to_pixels(track), grip)

    def at(x: int) -> t.Aim:
        return t.Aim.at(Point(x, track.center.y), window)

    frame = context.inspector.look(area)
    grip = grip_of(frame.pixels, frame.to_pixels(track))
    start = frame.area.x + round((grip or 0) / frame.scale)
    if grip is None or (shown := read(frame, start)) is None:
        raise UnsupportedError(
            "This slider shows no number of its own, so pixels cannot tell its value.",
            "Drag its knob, or switch the application's accessibility tree on.",
        )

    def drag(aim: t.Aim) -> Iterator[t.Touch]:
        yield t.ButtonChange(aim=aim.moved_to(at(start).point), button="left", down=True)
        seen, x = {start: shown}, start
        while seen[x] != wanted and len(seen) < MOST_MOVES:
            if (place := next_place(seen, wanted, track)) is None:
                break
            before = context.inspector.look(area)
            yield t.Hover(aim=at(place))
            if (now := read(await_change(context, window, before), place)) is None:
                break
            seen[x := place] = now
        if seen[x] != wanted:
            yield t.ButtonChange(aim=at(start), button="left", down=False)
            raise ProblemError(
                "effect_mismatch",
                "The slider showed that number at no place that was tried, so it was put back.",
                "Give a number within its range and steps, or use its arrow keys.",
            )
        goal = t.Goal.text(lambda: read(context.inspector.look(area), x) == wanted, None)
        yield t.ButtonChange(aim=at(x), button="left", down=False, goal=goal, repeatable=True)

    if shown == wanted:
        facts = t.Facts(effect="confirmed", text_matches=True)
        return iter([t.Nothing(window=window, aim=control.middle, facts=facts, repeatable=True)])
    return controls.by_input(context, control, drag)


def _number(text: str) -> float:
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise invalid("value", "a slider takes a number", "Give the number that it should show.")


def next_place(seen: Mapping[int, float], wanted: float, track: Rect) -> int | None:
    """From the numbers that places have given so far. None once no other can give that one."""
    left, right = track.x - _OVERRUN, track.right + _OVERRUN
    places = sorted(seen)
    for a, b in pairwise(places):
        if (seen[a] < wanted) != (seen[b] < wanted):
            guess = a + (b - a) * (wanted - seen[a]) / (seen[b] - seen[a])
            # A scale that is far from even must still be narrowed down.
            least = max((b - a) // 3 * (len(seen) > 4), 1)
            return min(max(round(guess), a + least), b - least) if b - a > 1 else None
    first, last = places[0], places[-1]
    if seen[first] == seen[last]:
        step = track.width // 4
        tries = (last + step, first - step)[:: 1 if wanted > seen[first] else -1]
        return next((x for x in (min(max(x, left), right) for x in tries) if x not in seen), None)
    guess = first + (last - first) * (wanted - seen[first]) / (seen[last] - seen[first])
    # Each miss doubles the stride, so that it soon passes the number or reaches an end.
    stride = 2 ** (len(seen) - 2)
    guess = max(guess, last + stride) if guess > first else min(guess, first - stride)
    place = round(min(max(guess, left), right))
    return None if place in seen else place
