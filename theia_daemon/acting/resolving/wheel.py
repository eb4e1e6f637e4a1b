"""Turns the wheel in a pane or a list, and keeps track of how far that has taken it."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving.stillness import await_change, await_stillness
from theia_daemon.finding.drawn import ink
from theia_daemon.finding.drawn.scrolling import Lane, lanes, shift_between
from theia_daemon.seeing.comparing import new_content
from theia_daemon.seeing.frame import Frame
from theia_grounding.types import Box
from theia_native import roles
from theia_native.desktop import Window
from theia_native.geometry import Point, Rect

DOWN, UP = 1, -1
Turns = Generator[t.Touch, None, bool]
"""It says in the end whether the view has moved."""

_PAGE = 0.7
"""The rest of the view is seen twice, so that nothing is only ever seen cut in half."""
_MOST_NOTCHES = 25
_NEAR, _NARROWEST_PANE = 150, 64
_CHANGED_BY_WHEEL = roles.FIELDS | {"combobox", "slider", "tab"}


class Wheel:
    """Over blank ground, and no further at once than that reaches: what is scrolled under the
    pointer gets the next notch, and a drop-down, spin box or slider would be changed by it.
    """

    def __init__(
        self, context: Context, window: Window | None, area: Rect, avoid: Sequence[Rect] = ()
    ) -> None:
        self.area = area
        self.offset = 0
        """Pixels of a frame, down from where it began."""
        self.view: Box | None = None
        """Around all that has moved so far."""
        self.tried: Rect | None = None
        """Another pane can only be outside of this."""
        self._context, self._window, self._avoid = context, window, avoid
        self._lane: Lane | None = None
        self._notch = 0
        """0 until a turn is known not to have been cut short by an end."""
        self._last = 0
        """How far a notch took it in the last turn."""
        self._has_gone_down = self._is_no_pane = False

    def page(self, direction: int) -> Turns:
        start, left = self.offset, None
        while (yield from self.turn(direction, left)):
            assert self.view is not None
            left = round(_PAGE * self.view.height) - abs(self.offset - start)
            if left < abs(self._last):
                break
        return self.offset != start

    def go_back(self) -> Iterator[t.Touch]:
        """To the nearest notch, or to the very end if it began there."""
        direction = UP if self.offset > 0 else DOWN
        while (left := -direction * self.offset) > 0:
            half = (self._notch or abs(self._last)) // 2
            if left <= half and self._has_gone_down:
                return
            if not (yield from self.turn(direction, left + half)):
                return

    def turn(self, direction: int, most: int | None = 0) -> Turns:
        """One notch, or as many as safely fit into `most` pixels. None stands for a page."""
        before = self._context.inspector.look(self.area)
        if self._is_no_pane or (place := self._place(before, direction)) is None:
            return False
        point, room = place
        most = round(_PAGE * self.view.height) if most is None and self.view else most or 0
        notches = min(most, room + self._notch) // self._notch if self._notch else 1
        notches = min(max(notches, 1), _MOST_NOTCHES)
        up = yield from self._scroll(point, direction * notches, before)
        if up and self._last * up > 0:
            self._notch = max(self._notch, abs(self._last))
        self._last = round(up / notches) or self._last * (up != 0)
        self.offset += up
        self._has_gone_down |= self.offset > 0
        return up != 0

    def _scroll(self, point: Point, notches: int, before: Frame) -> Generator[t.Touch, None, int]:
        """Returns how far the content has gone up."""
        context, aim = self._context, t.Aim.at(point, self._window)
        yield t.Scroll(aim=aim, up=-notches, only_prepares=True)
        after = await_change(context, self._window, before)
        shift = shift_between(before.pixels, after.pixels)
        if shift and shift.up * notches > 0 and shift.view.width >= _NARROWEST_PANE:
            self.view = shift.view.union(self.view or shift.view)
            self.tried = after.to_desktop(self.view).grow(_NARROWEST_PANE)
            return shift.up
        if self.view and _has_moved(before, after, after.to_desktop(self.view)):
            return notches * (self._notch or abs(self._last) or self.view.height)
        if not self.view and new_content(
            before, after, Rect(point.x, point.y, 1, 1).grow(_NEAR), None
        ):
            self._is_no_pane = True  # It zooms, or moves a knob.
            yield t.Scroll(aim=aim, up=notches, only_prepares=True)
            await_change(context, self._window, after)
        return 0

    def _place(self, frame: Frame, direction: int) -> tuple[Point, int] | None:
        """With how many pixels may pass under it."""
        first = self._lane
        found = lanes(frame.pixels, frame.scale)
        # A list or text area in the pane has another ground.
        for lane in sorted(found, key=lambda lane: bool(first and lane.colour != first.colour)):
            y = lane.rows[0 if direction == DOWN else -1]
            point = frame.to_desktop(Box(lane.x, y, lane.x + 1, y + 1)).origin
            is_own = not first or lane.x == first.x or (self.view and self.view.contains(lane.x, y))
            if is_own and self._is_free(point):
                self._lane = first or lane
                rows = Box(lane.x, lane.rows.start, lane.x + 1, lane.rows.stop)
                self.tried = self.tried or frame.to_desktop(rows).grow(_NEAR)
                return point, len(lane.rows) - 1
        return None

    def _is_free(self, point: Point) -> bool:
        context, window = self._context, self._window
        there = context.surface.window_at(point)
        if any(rect.contains(point) for rect in self._avoid) or (
            window and there and there.id != window.id
        ):
            return False
        return not any(
            e.role in _CHANGED_BY_WHEEL and "multiline" not in e.states
            for e in context.inspector.path_at(window, point)[:1]
        )


def _has_moved(before: Frame, after: Frame, view: Rect, share: float = 0.5) -> bool:
    """Where too little is seen twice to tell how far. A scroll bar may light up at the end."""
    rows = replace(view, width=view.width - min(24, view.width // 3))
    changes = new_content(before, after, rows, None)
    return bool(changes) and Rect.around(changes).height > share * view.height


class ListWheel(Wheel):
    """Over the start of a list's rows."""

    def __init__(self, context: Context, window: Window | None, area: Rect) -> None:
        super().__init__(context, window, area)
        self.view = context.inspector.look(area).image.bounds
        self._is_in_page = window is not None and window.kind != "popup"

    def _place(self, frame: Frame, direction: int) -> tuple[Point, int]:
        if self._is_in_page:
            return Point(self.area.x + 4, self.area.center.y), 0
        return self.area.center, self.area.height

    def _scroll(self, point: Point, notches: int, before: Frame) -> Generator[t.Touch, None, int]:
        context, window, aim = self._context, self._window, t.Aim.at(point, self._window)
        if context.surface.input.position() != point:  # The row under it lights up.
            yield t.Hover(aim=aim, only_prepares=True)
            before = await_stillness(context, window, self.area)
        around = context.inspector.look(window.client if window and self._is_in_page else self.area)
        yield t.Scroll(aim=aim, up=-notches, only_prepares=True)
        await_change(context, window, around)
        if self._is_in_page and self._page_shift(around):  # It may take the wheel too.
            beside = replace(self.area, y=around.area.y, height=around.area.height)
            yield from Wheel(context, window, around.area, [beside]).turn(
                UP if notches > 0 else DOWN
            )
            self.area = replace(self.area, y=self.area.y - self._page_shift(around))
        elif window and not self._is_in_page:
            self.area = context.surface.windows.get(window.id).bounds
        after = context.inspector.look(self.area)
        if after.pixels.shape != before.pixels.shape:
            return notches
        if notches > 0 and ink.is_blank(after.pixels):  # A GTK menu goes on past its last row.
            yield t.Scroll(aim=aim, up=notches, only_prepares=True)
            await_change(context, window, after)
            return 0
        if (shift := shift_between(before.pixels, after.pixels)) and shift.up * notches > 0:
            return shift.up
        has_moved = _has_moved(before, Frame(after.pixels, before.origin), before.area, 0)
        return notches * (self._notch or len(after.pixels)) if has_moved else 0

    def _page_shift(self, before: Frame) -> int:
        """How far what is beside the list has gone up since then."""
        after, columns = self._context.inspector.look(before.area), before.to_pixels(self.area)
        old, new = before.pixels.copy(), after.pixels.copy()
        old[:, columns.x1 : columns.x2] = new[:, columns.x1 : columns.x2] = 0
        shift = shift_between(old, new)
        return round(shift.up / after.scale) if shift else 0
