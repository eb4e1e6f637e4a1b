"""Choosing a window, and telling what covers it."""

from collections.abc import Sequence

from theia_daemon.link import View
from theia_daemon.models.seeing import WindowInfo
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError
from theia_native.desktop import Window
from theia_native.geometry import Point


def fits(window: Window, selector: int | str, exact: bool = False) -> bool:
    if isinstance(selector, int):
        return window.id == selector
    if exact:
        return window.title == selector
    # A query string or a shell can only pass an id as text.
    return selector == str(window.id) or selector.casefold() in window.title.casefold()


def matching_windows(
    view: View, bounds: Bounds, selector: int | str, exact: bool = False
) -> list[Window]:
    """A whole title beats a part of one."""
    found = [w for w in view.desktop.windows.stack() if fits(w, selector, exact)]
    if isinstance(selector, str):
        found = [window for window in found if window.kind != "popup"]
    allowed = [window for window in found if bounds.allows(window)]
    if found and not allowed:
        bounds.require_window(found[0])
    return [w for w in allowed if w.title.casefold() == str(selector).casefold()] or allowed


def select_window(
    view: View, bounds: Bounds, selector: int | str | None, exact: bool = False
) -> Window:
    """The one window that fits; the active one without a selector."""
    if selector is None:
        window = require_active(view)
        bounds.require_window(window)
        return window
    found = matching_windows(view, bounds, selector, exact)
    if not found:
        raise ProblemError(
            "window_not_found", "No window has that id or title.", "GET /windows lists them."
        )
    if len(found) > 1:
        raise ProblemError(
            "ambiguous",
            f"{len(found)} windows fit that title.",
            "Name one of `windows` by its id.",
            windows=[WindowInfo.of(window) for window in found],
        )
    return found[0]


def require_active(view: View) -> Window:
    window = view.desktop.windows.active()
    if window is None:
        raise ProblemError(
            "window_not_found", "No window is active.", "Focus one, or use the scope primary."
        )
    return window


def belongs_to(window: Window, owner: Window) -> bool:
    """Whether it is that window, or one of its menus or other pop-ups."""
    if window.id == owner.id:
        return True
    return window.kind == "popup" and (window.owner == owner.id or window.pid in (owner.pid, None))


def popups_of(window: Window, stack: Sequence[Window]) -> list[Window]:
    return [other for other in stack if other.id != window.id and belongs_to(other, window)]


def shown(stack: Sequence[Window]) -> list[Window]:
    return [window for window in stack if window.state != "minimized"]


def covering(window: Window, stack: Sequence[Window]) -> list[Window]:
    """The other windows that lie over part of it."""
    above: list[Window] = []
    for other in shown(stack):
        if other.id == window.id:
            break
        if not belongs_to(other, window) and other.bounds.intersect(window.bounds):
            above.append(other)
    return above


def topmost_at(point: Point, stack: Sequence[Window]) -> Window | None:
    return next((window for window in shown(stack) if window.bounds.contains(point)), None)
