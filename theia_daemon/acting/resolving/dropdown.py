"""Choosing a combo box's option with the pointer, where the toolkit offers no other way."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving.aiming import at_point
from theia_daemon.finding.snapshots import Referent
from theia_daemon.problems import ProblemError
from theia_native.desktop import Window
from theia_native.elements import Element, TreeQuery
from theia_native.geometry import Point

_OPEN_S = 10.0
_SCROLL_S = 1.0
_MIN_ROW_HEIGHT = 10
"""Less of a row than this is a sliver at the list's edge."""


class DropDown:
    """Only the last click chooses, so the application hears of no option on the way."""

    def __init__(self, context: Context, combo: Referent, option: Element) -> None:
        self._context = context
        self._window, self._combo, self._option = combo.window, combo.element, option
        self._tree = context.surface.elements

    def touches(self) -> Iterator[t.Touch]:
        """Its window must be in front."""
        window, combo, option = self._window, self._combo, self._option
        if self._open_list() is None:
            yield t.Activation(window=window, element=combo, verb="press")
        self._context.pace.wait_for(self._open_list, _OPEN_S)
        popup = self._open_list()
        if popup is None:
            raise _gave_up("did not open")
        point = yield from self._scroll_to_option(popup)

        def recheck(there: Window | None, hit_test: t.HitTest) -> None:
            # At a fractional scale, a list that scrolls may not be matched to its pop-up.
            path = hit_test()
            if not (path[0].handle == option.handle if path else self._option_point() == point):
                raise _gave_up("moved")

        aim = replace(at_point(self._context, point, popup), recheck=recheck)
        yield t.ListChoice(window=window, aim=aim, combo=combo, option=option, repeatable=True)

    def _open_list(self) -> Window | None:
        query = TreeQuery(root=self._combo.handle, max_depth=1, values=False)
        tree = self._tree.tree(self._window, query)
        box = next((e.box for e in tree.elements if e.role == "list"), None) if tree else None
        there = self._context.surface.window_at(box.center) if box else None
        return there if there and there.kind == "popup" else None

    def _scroll_to_option(self, popup: Window) -> Generator[t.Touch, None, Point]:
        # The tree does not say on which side a hidden row lies.
        for up in (-1, 1):
            while (point := self._option_point()) is None:
                if not (yield from self._scroll(popup, up)):
                    break
            else:
                return point
        raise _gave_up("did not show that option")

    def _option_point(self) -> Point | None:
        box = self._tree.refresh(self._window, self._option.handle).box
        return box.center if box and box.height >= _MIN_ROW_HEIGHT else None

    def _scroll(self, popup: Window, up: int) -> Generator[t.Touch, None, bool]:
        """One notch, seen to arrive before the next. False at the list's end."""
        middle = popup.bounds.center
        if self._context.surface.window_at(middle) != popup:
            raise _gave_up("closed")
        row = self._row_at(popup, middle)

        def has_moved() -> bool:
            return self._row_at(popup, middle) != row

        yield t.Scroll(aim=t.Aim.at(middle, popup), up=up)
        # On a busy machine, the one answer that came in time may have overtaken the notch.
        return self._context.pace.wait_for(has_moved, _SCROLL_S) or has_moved()

    def _row_at(self, popup: Window, point: Point) -> str | None:
        path = self._tree.path_at(popup, point)
        return path[0].handle if path else None


def _gave_up(what_happened: str) -> ProblemError:
    return ProblemError(
        "outcome_unknown",
        f"The combo box's list {what_happened}, so no option was clicked.",
        "Look at the screen: the list may be open, and Escape closes it.",
    )
