"""Actions that send no input: the clipboard, waits and small looks."""

from theia_daemon.acting.job import Job, Prepared
from theia_daemon.finding.waiter import Waiter, colours_match
from theia_daemon.models import actions as a
from theia_daemon.models.base import Region
from theia_daemon.policy.bounds import Bounds
from theia_daemon.seeing.camera import Camera
from theia_native.geometry import Point


class UtilityActions:
    def __init__(self, camera: Camera, waiter: Waiter, bounds: Bounds) -> None:
        self._camera = camera
        self._waiter = waiter
        self._bounds = bounds

    def clipboard(self, job: Job, action: a.WriteClipboard | a.ClearClipboard) -> Prepared:
        def send() -> None:
            job.commit()
            if isinstance(action, a.WriteClipboard):
                job.view.desktop.clipboard.write(action.text)
                job.receipt.chars = len(action.text)
            else:
                job.view.desktop.clipboard.clear()

        return Prepared(send, visible=False, repeatable=True)

    def wait(self, job: Job, action: a.Wait) -> Prepared:
        until = action.until
        probe = until and self._waiter.prepare(job.view, until)

        def send() -> None:
            if until and probe:
                job.receipt.waited = self._waiter.wait(until, probe, job.pause)
                # Waiting for a window says that the keys which follow are meant for it.
                if job.plan and (window := job.receipt.waited.window):
                    job.plan.focus = job.view.desktop.windows.get(window.id)
                    job.plan.clicked = None
            else:
                job.pause((action.duration_ms or 0) / 1000)

        return Prepared(send, visible=False, repeatable=True)

    def look(self, job: Job, action: a.Pixel | a.PixelMatches | a.GetActiveWindow) -> Prepared:
        """Reads at once, so that a dry run answers too."""
        receipt = job.receipt
        if isinstance(action, a.GetActiveWindow):
            window = job.view.desktop.windows.active()
            job.aim_at(window if self._bounds.allows(window) else None)
            receipt.screen = Region.of(job.view.monitors[0].bounds)
        else:
            receipt.rgb = self._camera.pixel(job.view, Point(action.x, action.y))
            if isinstance(action, a.PixelMatches):
                receipt.matches = colours_match(receipt.rgb, action.rgb, action.tolerance)
        return Prepared(lambda: None, visible=False, repeatable=True)
