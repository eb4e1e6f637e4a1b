"""Typing by paste: only when asked, with the chord that fits, and the clipboard put back."""

import contextlib
import re
import time
from collections.abc import Callable

from theia_daemon.acting.job import Job
from theia_daemon.policy.reader import Seen
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.camera import Camera
from theia_daemon.seeing.comparing import has_changed
from theia_native.errors import DesktopError, UnsupportedError

_TERMINAL = re.compile(r"term|konsole|alacritty|kitty|tilix|ptyxis|ghostty|^foot|kgx", re.I)
_CONSUME_S = 5.0
_AFTER_FIRST_CHANGE_S = 0.2
_ANIMATION_S = 0.3


def _command_key(job: Job) -> str:
    return "win" if job.view.desktop.platform == "macos" else "ctrl"


def _paste_chord(job: Job, focused: Seen) -> list[str]:
    in_terminal = focused.role == "terminal" or (job.window and _TERMINAL.search(job.window.app))
    if in_terminal and job.view.desktop.platform not in ("macos", "windows"):
        return ["ctrl", "shift", "v"]
    return [_command_key(job), "v"]


def _strike(job: Job, chord: list[str]) -> None:
    job.commit()
    with job.holding(chord):
        pass


class Paster:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera

    def select_all(self, job: Job) -> None:
        _strike(job, [_command_key(job), "a"])

    def paste(self, job: Job, text: str, focused: Seen) -> None:
        clipboard = job.view.desktop.clipboard
        earlier = clipboard.read()
        has_landed = self._landing_test(job, text, focused)
        job.receipt.via = "paste"
        clipboard.write(text)
        try:
            _strike(job, _paste_chord(job, focused))
            # The application fetches the text in its own time; restoring sooner pastes the old.
            consumed = job.wait_for(has_landed, _CONSUME_S)
            job.pause(_AFTER_FIRST_CHANGE_S)
        finally:
            with contextlib.suppress(DesktopError):
                clipboard.clear() if earlier is None else clipboard.write(earlier)
        if not consumed:
            raise ProblemError(
                "outcome_unknown",
                f"The window showed no change within {_CONSUME_S:g} s of the paste.",
                "Look at the window; if the text is missing, type it with method: keys.",
            )
        job.receipt.chars = len(text)

    def _landing_test(self, job: Job, text: str, focused: Seen) -> Callable[[], bool]:
        """By the field's content where that can be read, and otherwise by the window's pixels."""
        if (element := focused.element) and "editable" in element.states:
            with contextlib.suppress(UnsupportedError):
                read = job.view.desktop.accessibility.read_text
                if (earlier := read(element.handle)) != text:
                    return lambda: read(element.handle) != earlier
        # A focus ring that is still fading in must not pass for the paste.
        job.pause(job.hands.last_input + _ANIMATION_S - time.monotonic())
        area = job.window.bounds if job.window else job.view.bounds
        before = self._camera.grab(job.view, area)
        return lambda: has_changed(before, self._camera.grab(job.view, area))
