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


def require_caret_in_clicked_field(job: Job) -> None:
    """Keys that follow a click on a field are meant for it, however slow the application is."""
    point, window = job.clicked or (job.plan and job.plan.clicked), job.window
    if job.plan:
        job.plan.clicked = None
    job.clicked = None
    if not (point and window and job.view.has_trees):
        return
    path = job.view.desktop.accessibility.path_at(window, point)
    box = path[0].box if path and path[0].role in ("textbox", "password") else None
    if box is None:
        return

    def arrived() -> bool:
        focused = job.view.desktop.accessibility.focused(window)
        # Some pages answer a click by opening another field over the first.
        return focused is None or focused.box is None or bool(focused.box.intersect(box))

    if not job.wait_for(arrived, _WINDOW_MANAGER_S):
        raise ProblemError(
            "focus_lost",
            "The field that was clicked did not take the focus.",
            "Look at the window, then type without a place if the caret is where it should be.",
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
