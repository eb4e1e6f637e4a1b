"""Turns the wheel through a list or a window, to show what no tree tells of."""

from collections.abc import Iterator

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.seeing.comparing import has_changed
from theia_native.desktop import Window
from theia_native.geometry import Point, Rect

_MOVE_S = 0.4
_STILL_S = 0.05
_PATIENCE_S = 2.0
_MOST_TURNS = 400


def await_stillness(context: Context, window: Window | None, area: Rect) -> None:
    context.pace.catch_up(window, _PATIENCE_S)
    last = context.inspector.look(area)

    def is_still() -> bool:
        nonlocal last
        context.pace.pause(_STILL_S)
        earlier, last = last, context.inspector.look(area)
        return not has_changed(earlier, last)

    context.pace.wait_for(is_still, _PATIENCE_S)


class Wheel:
    """Down to the end, then up to the start. Ask `has_moved` after each turn has been sent."""

    def __init__(self, context: Context, window: Window | None, area: Rect, point: Point) -> None:
        self._context, self._window, self._area, self._point = context, window, area, point
        self._before = context.inspector.look(area)
        self._is_at_end = False

    def __iter__(self) -> Iterator[t.Touch]:
        aim = t.Aim.at(self._point, self._window)
        for up in (-1, 1):
            for _ in range(_MOST_TURNS):
                self._before = self._context.inspector.look(self._area)
                yield t.Scroll(aim=aim, up=up, only_prepares=True)
                if self._is_at_end:
                    break

    def has_moved(self) -> bool:
        context = self._context

        def differs() -> bool:
            return has_changed(self._before, context.inspector.look(self._area))

        context.pace.wait_for(differs, _MOVE_S)
        await_stillness(context, self._window, self._area)
        self._is_at_end = not differs()
        return not self._is_at_end
