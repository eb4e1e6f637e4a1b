"""Choosing a combo box's option with the pointer, where the toolkit offers no other way."""

from dataclasses import replace

from theia_daemon.acting.aiming import Aimer
from theia_daemon.acting.job import Job
from theia_daemon.acting.pointer import PointerActions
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

    def __init__(self, job: Job, combo: Referent, option: Element) -> None:
        self._job = job
        self._window, self._combo, self._option = combo.window, combo.element, option
        self._tree = job.view.desktop.accessibility

    def choose(self, aimer: Aimer, pointer: PointerActions) -> None:
        """Its window must be in front, and the policy must have judged the option."""
        job = self._job
        job.commit()
        if self._open_list() is None:
            self._tree.perform(self._combo.handle, "press")
        job.wait_for(self._open_list, _OPEN_S)
        popup = self._open_list()
        if popup is None:
            raise _gave_up("did not open")
        point = self._scroll_to_option(popup)

        def recheck() -> None:
            if self._row_at(popup, point) != self._option.handle:
                raise _gave_up("moved")

        aim = replace(aimer.at_point(job, point, popup), recheck=recheck)
        aimer.confirm(job, aim)
        pointer.click_at(job, aim).send()
        job.aim_at(self._window)

    def _open_list(self) -> Window | None:
        query = TreeQuery(root=self._combo.handle, max_depth=1, values=False)
        tree = self._tree.tree(self._window, query)
        box = next((e.box for e in tree.elements if e.role == "list"), None) if tree else None
        there = self._job.view.window_at(box.center) if box else None
        return there if there and there.kind == "popup" else None

    def _scroll_to_option(self, popup: Window) -> Point:
        # The tree does not say on which side a hidden row lies.
        for up in (-1, 1):
            while (point := self._option_point()) is None:
                if not self._scroll(popup, up):
                    break
            else:
                return point
        raise _gave_up("did not show that option")

    def _option_point(self) -> Point | None:
        box = self._tree.refresh(self._window, self._option.handle).box
        return box.center if box and box.height >= _MIN_ROW_HEIGHT else None

    def _scroll(self, popup: Window, up: int) -> bool:
        """One notch, seen to arrive before the next. False at the list's end."""
        job, middle = self._job, popup.bounds.center
        if job.view.window_at(middle) != popup:  # The wheel would turn whatever lay under it.
            raise _gave_up("closed")
        row = self._row_at(popup, middle)

        def has_moved() -> bool:
            return self._row_at(popup, middle) != row

        job.move_pointer(middle)
        with job.hands.sending() as device:
            device.scroll(up, 0)
        # On a busy machine, the one answer that came in time may have overtaken the notch.
        return job.wait_for(has_moved, _SCROLL_S) or has_moved()

    def _row_at(self, popup: Window, point: Point) -> str | None:
        path = self._tree.path_at(popup, point)
        return path[0].handle if path else None


def _gave_up(what_happened: str) -> ProblemError:
    return ProblemError(
        "outcome_unknown",
        f"The combo box's list {what_happened}, so no option was clicked.",
        "Look at the screen: the list may be open, and Escape closes it.",
    )
