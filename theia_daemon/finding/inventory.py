"""The open windows, with the health of their processes."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import psutil

from theia_daemon.link import View
from theia_daemon.models.seeing import WindowDetails
from theia_daemon.policy.bounds import Bounds
from theia_native.desktop import Window
from theia_native.errors import WindowGoneError


def list_windows(view: View, bounds: Bounds) -> list[WindowDetails]:
    windows, active = view.desktop.windows, view.active_window()

    def describe(window: Window) -> WindowDetails:
        details = WindowDetails.of(window)
        details.active = active is not None and active.id == window.id
        with contextlib.suppress(WindowGoneError):
            details.responding = windows.responding(window)
        if window.pid:
            with contextlib.suppress(psutil.Error):
                process = psutil.Process(window.pid)
                details.process, details.memory_bytes = process.name(), process.memory_info().rss
        return details

    # Side by side, since each hung window takes its whole deadline to say nothing.
    with ThreadPoolExecutor(8) as threads:
        listed = (w for w in windows.stack() if w.kind != "popup" and bounds.allows(w))
        return list(threads.map(describe, listed))
