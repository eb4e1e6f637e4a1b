"""Making sure that keys reach the window they are meant for."""

from theia_daemon.acting.job import Job
from theia_daemon.finding.windows import belongs_to
from theia_daemon.problems import ProblemError
from theia_native.desktop import Window

_FOCUS_GRACE_S = 0.5
_WINDOW_MANAGER_S = 3.0


def has_focus(job: Job, window: Window) -> bool:
    active = job.view.active_window()
    return active is not None and (belongs_to(active, window) or belongs_to(window, active))


def require_focus(job: Job, window: Window | None, grace: bool = False) -> None:
    """`grace` allows for a focus change that is still on its way."""
    if window and not job.wait_for(lambda: has_focus(job, window), _FOCUS_GRACE_S if grace else 0):
        raise ProblemError(
            "focus_lost",
            "The window that the keys are meant for does not have the focus.",
            "Look at the screen, then focus_window and send what is missing.",
        )


def bring_forward(job: Job, window: Window) -> Window:
    """Returns the window as it is once it has the focus."""
    windows = job.view.desktop.windows
    windows.focus(window)
    if not job.wait_for(lambda: has_focus(job, window), _WINDOW_MANAGER_S):
        raise ProblemError(
            "focus_lost",
            "The window did not take the focus.",
            "A dialog may be in the way: GET /windows lists them.",
        )
    return windows.get(window.id)
