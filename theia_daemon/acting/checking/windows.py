"""Each request about a window or a program is read back."""

from collections.abc import Callable

import psutil

from theia_daemon.acting import touches as t
from theia_daemon.acting.checking.effect import Check, confirmed
from theia_daemon.acting.context import Context
from theia_daemon.acting.sent import Sent
from theia_daemon.problems import ProblemError
from theia_daemon.surfaces.windows import disclosed, has_focus
from theia_native.desktop import Window

_WINDOW_MANAGER_S = 3.0
_LOADING_S = 5.0


def focused(context: Context, touch: t.Focus) -> Check:
    def check(sent: Sent) -> t.Facts:
        surface = context.surface
        if not context.pace.wait_for(lambda: has_focus(surface, touch.window), _WINDOW_MANAGER_S):
            raise ProblemError(
                "focus_lost",
                "The window did not take the focus.",
                "A dialog may be in the way: GET /windows lists them.",
            )
        context.window = surface.windows.get(touch.window.id)
        return confirmed()

    return check


def placed(context: Context, touch: t.Placement) -> Check:
    def check(sent: Sent) -> t.Facts:
        wanted, was = touch.bounds, touch.window.bounds
        now = _await(context, touch.window, lambda w: w.bounds == wanted or w.bounds != was)
        if now.bounds == wanted:
            return confirmed()
        return {"notes": ["The window took other bounds than those asked for: see `window`."]}

    return check


def in_state(context: Context, touch: t.StateChange) -> Check:
    def check(sent: Sent) -> t.Facts:
        _await(context, touch.window, lambda now: now.state == touch.state)
        return confirmed()

    return check


def closed(context: Context, touch: t.Closing) -> Check:
    before = _window_ids(context)

    def check(sent: Sent) -> t.Facts:
        context.pace.wait_for(lambda: _window_ids(context) != before, _WINDOW_MANAGER_S)
        if touch.window.id in _window_ids(context):
            raise ProblemError(
                "window_refused",
                "The window was asked to close and is still open.",
                "It may be asking a question: take a snapshot.",
            )
        return confirmed()

    return check


def opened(context: Context, touch: t.Launch) -> Check:
    before, surface, timeout_ms = _window_ids(context), context.surface, touch.window_timeout_ms

    def has_window(sent: Sent) -> bool:
        child = sent.child
        assert child is not None
        if child.returncode:
            raise ProblemError(
                "launch_failed",
                f"The program ended with status {child.returncode} and opened no window.",
                "Run it in a terminal to see why.",
            )
        new = [w for w in surface.stack() if w.id not in before and w.kind != "popup"]
        new = [window for window in new if window.purpose != "splash"]
        # A launcher, or a second instance, hands over to another process and exits.
        own = [w for w in new if child.returncode == 0 or _descends(w.pid, child.pid)]
        context.window = min(
            disclosed(surface, own), key=lambda w: w.kind == "dialog", default=None
        )
        return context.window is not None

    def is_ready(sent: Sent) -> bool:
        """A program that is still loading may yet rename its first window, or replace it."""
        if not has_window(sent):
            return False
        context.pace.catch_up(context.window, _LOADING_S)
        return has_window(sent)

    def check(sent: Sent) -> t.Facts:
        if timeout_ms is None:
            return {}
        if context.pace.wait_for(lambda: is_ready(sent), timeout_ms / 1000, for_caller=True):
            return confirmed()
        raise ProblemError(
            "wait_timeout",
            f"The program started, but opened no window within {timeout_ms} ms.",
            "Do not start it again: wait for its window, or look at GET /windows.",
        )

    return check


def _window_ids(context: Context) -> set[int]:
    return {window.id for window in context.surface.stack() if window.kind != "popup"}


def _descends(pid: int | None, ancestor: int) -> bool:
    """True too where the platform does not name a window's process."""
    if pid is None or pid == ancestor:
        return True
    try:
        return any(parent.pid == ancestor for parent in psutil.Process(pid).parents())
    except psutil.Error:
        return False


def _await(context: Context, window: Window, holds: Callable[[Window], bool]) -> Window:
    windows = context.surface.windows
    done = context.pace.wait_for(lambda: holds(windows.get(window.id)), _WINDOW_MANAGER_S)
    now = context.window = windows.get(window.id)
    if not done:
        raise ProblemError(
            "window_refused",
            "The window manager did not carry out the request.",
            "A maximised, tiled or fixed-size window may not allow it.",
        )
    return now
