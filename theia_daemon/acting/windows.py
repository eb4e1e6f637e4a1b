"""Arranging windows and starting applications. Each request is read back."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace

import psutil

from theia_daemon.acting.focus import bring_forward
from theia_daemon.acting.job import Job, Prepared
from theia_daemon.finding.windows import select_window
from theia_daemon.models import actions as a
from theia_daemon.policy.bounds import Bounds
from theia_daemon.problems import ProblemError, invalid
from theia_native.children import find_program, launch
from theia_native.desktop import Window, WindowState

_WINDOW_MANAGER_S = 3.0
_STATES: dict[str, WindowState] = {
    "minimize_window": "minimized",
    "maximize_window": "maximized",
    "restore_window": "normal",
}


class WindowActions:
    def __init__(self, bounds: Bounds, environment: Mapping[str, str]) -> None:
        self._bounds = bounds
        self._environment = environment

    def focus(self, job: Job, action: a.FocusWindow) -> Prepared:
        window = self._select(job, action)
        if job.plan:
            job.plan.focus, job.plan.clicked = window, None

        def send() -> None:
            job.commit()
            job.aim_at(bring_forward(job, window))

        return Prepared(send, repeatable=True)

    def set_bounds(self, job: Job, action: a.MoveWindow | a.ResizeWindow) -> Prepared:
        window = self._select(job, action)
        if isinstance(action, a.MoveWindow):
            wanted = replace(window.bounds, x=action.x, y=action.y)
        else:
            wanted = replace(window.bounds, width=action.width, height=action.height)
        if not any(wanted.intersect(monitor.bounds) for monitor in job.view.monitors):
            raise invalid("x, y", "would put the window on no monitor")

        def send() -> None:
            job.commit()
            job.view.desktop.windows.set_bounds(window, wanted)
            now = _await(job, window, lambda w: w.bounds == wanted or w.bounds != window.bounds)
            if now.bounds != wanted:
                job.note("The window took other bounds than those asked for: see `window`.")

        return Prepared(send, repeatable=True)

    def set_state(self, job: Job, action: a.SetWindowState) -> Prepared:
        window, state = self._select(job, action), _STATES[action.action]

        def send() -> None:
            job.commit()
            job.view.desktop.windows.set_state(window, state)
            _await(job, window, lambda now: now.state == state)

        return Prepared(send, repeatable=True)

    def close(self, job: Job, action: a.CloseWindow) -> Prepared:
        window = self._select(job, action)

        def send() -> None:
            before = _window_ids(job)
            job.commit()
            job.view.desktop.windows.close(window)
            job.wait_for(lambda: _window_ids(job) != before, _WINDOW_MANAGER_S)
            if window.id in _window_ids(job):
                raise ProblemError(
                    "window_refused",
                    "The window was asked to close and is still open.",
                    "It may be asking a question: take a snapshot.",
                )

        return Prepared(send)

    def open_app(self, job: Job, action: a.OpenApp) -> Prepared:
        self._bounds.require_program(action.command[0], self._environment.get("PATH"))
        program = find_program(action.command[0], self._environment)

        def send() -> None:
            before = _window_ids(job)
            job.checkpoint()
            child = launch([program, *action.command[1:]], self._environment)
            job.receipt.pid = child.pid
            job.receipt.outcome, job.receipt.retry_safe = "delivered", False
            with contextlib.suppress(psutil.Error):
                self._bounds.note_launch(psutil.Process(child.pid))
            if not action.wait_for_window:
                return

            def opened() -> bool:
                if child.returncode:
                    raise ProblemError(
                        "launch_failed",
                        f"The program ended with status {child.returncode} and opened no window.",
                        "Run it in a terminal to see why.",
                    )
                new = [w for w in job.view.stack() if w.id not in before and w.kind != "popup"]
                # A launcher, or a second instance, hands over to another process and exits.
                own = [w for w in new if child.returncode == 0 or _descends(w.pid, child.pid)]
                job.aim_at(next(filter(self._bounds.allows, own), None))
                return job.window is not None

            if not job.wait_for(opened, action.timeout_ms / 1000):
                raise ProblemError(
                    "wait_timeout",
                    f"The program started, but opened no window within {action.timeout_ms} ms.",
                    "Do not start it again: wait for its window, or look at GET /windows.",
                )

        return Prepared(send)

    def _select(self, job: Job, action: a.WindowAction) -> Window:
        selector = action.title if action.window is None else action.window
        window = select_window(job.view, self._bounds, selector, action.exact)
        job.aim_at(window)
        return window


def _window_ids(job: Job) -> set[int]:
    return {window.id for window in job.view.stack() if window.kind != "popup"}


def _descends(pid: int | None, ancestor: int) -> bool:
    """True too where the platform does not name a window's process."""
    if pid is None or pid == ancestor:
        return True
    try:
        return any(parent.pid == ancestor for parent in psutil.Process(pid).parents())
    except psutil.Error:
        return False


def _await(job: Job, window: Window, holds: Callable[[Window], bool]) -> Window:
    windows = job.view.desktop.windows
    done = job.wait_for(lambda: holds(windows.get(window.id)), _WINDOW_MANAGER_S)
    now = windows.get(window.id)
    job.aim_at(now)
    if not done:
        raise ProblemError(
            "window_refused",
            "The window manager did not carry out the request.",
            "A maximised, tiled or fixed-size window may not allow it.",
        )
    return now
