"""Typing text and pressing keys."""

import contextlib
import time
from collections.abc import Sequence

from theia_daemon.acting.aiming import Aim, Aimer
from theia_daemon.acting.focus import require_caret_in_clicked_field, require_focus
from theia_daemon.acting.job import Job, Prepared
from theia_daemon.acting.paste import Paster
from theia_daemon.acting.pointer import PointerActions
from theia_daemon.finding.windows import select_window
from theia_daemon.models import actions as a
from theia_daemon.policy.bounds import Bounds
from theia_daemon.policy.plan_limits import ARROW_KEYS
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.reader import NOTHING, Seen
from theia_daemon.problems import ProblemError
from theia_native.desktop import Window
from theia_native.elements import Element
from theia_native.errors import NotRespondingError, StaleElementError, UnsupportedError
from theia_native.keys import MODIFIERS

_FOCUS_CHECK_S = 0.01
_READ_BACK_S = 1.0
_TEXT_OF_KEY = {"space": " ", "enter": "\n", "tab": "\t"}
_KEY_OF_TEXT = {text: key for key, text in _TEXT_OF_KEY.items()}
_SHIFTS = {"shift", "shiftright"}
UNREADABLE = (UnsupportedError, StaleElementError, NotRespondingError)


def read_back(job: Job, element: Element, text: str, whole: bool = False) -> None:
    """Report whether the element holds the text, and never the text."""

    def holds() -> bool:
        content = job.view.desktop.accessibility.read_text(element.handle)
        return content == text if whole else text in content

    if element.role != "password":
        with contextlib.suppress(*UNREADABLE):
            job.receipt.text_matches = job.wait_for(holds, _READ_BACK_S)


def _as_text(keys: Sequence[str]) -> str:
    return "".join(key if len(key) == 1 else _TEXT_OF_KEY.get(key, "") for key in keys)


class KeyboardActions:
    def __init__(
        self, aimer: Aimer, pointer: PointerActions, paster: Paster, policy: Policy, bounds: Bounds
    ) -> None:
        self._aimer = aimer
        self._pointer = pointer
        self._paster = paster
        self._policy = policy
        self._bounds = bounds

    def type(self, job: Job, action: a.Type) -> Prepared:
        aim = self._aimer.aim(job, action) if action.has_place else None
        if aim is None:
            self._aim_at_focus(job, action.window, required=True)
        return self.type_at(job, aim, action)

    def type_at(self, job: Job, aim: Aim | None, action: a.Type, replace: bool = False) -> Prepared:
        """Clicks `aim` first, if there is one. `replace` selects what the field holds."""
        click = self._pointer.click_at(job, aim) if aim else None
        text, focused = action.text, NOTHING

        def check_focus() -> None:
            nonlocal focused
            self._confirm_window(job)
            focused = self._judge_text(job, text, 0, NOTHING)
            self._confirm_window(job)  # Judging by pixels takes a while.

        def check() -> None:
            self._policy.check_keys(job.hands.keys, (_KEY_OF_TEXT.get(c, c) for c in text))
            (click.check if click else check_focus)()
            self._policy.check_line(text)

        def send() -> None:
            if click:
                click.send()
                check_focus()
            if replace:
                self._paster.select_all(job)
            if action.method == "paste":
                self._paster.paste(job, text, focused)
                self._policy.note_typed(text)
            else:
                self._send_keys(job, text, action.interval, focused)

        def verify() -> None:
            element = focused.element or self._focused_element(job)
            stays_in_field = "\t" not in text and ("\n" not in text or focused.takes_lines)
            if element and "editable" in element.states and stays_in_field:
                read_back(job, element, text, whole=replace)

        return Prepared(send, check, verify)

    def press(self, job: Job, action: a.Press) -> Prepared:
        self._aim_at_focus(job, action.window)
        keys = action.keys * action.presses

        def check() -> None:
            self._check_keys(job, job.hands.keys, keys)
            self._judge_key(job, keys[0])

        def send() -> None:
            for index, key in enumerate(keys):
                if index:
                    job.pause(action.interval)
                    self._follow_focus(job, action.window)
                    # Only after a character is the focus sure to be where it was.
                    if len(key) > 1 or len(keys[index - 1]) > 1:
                        self._judge_key(job, key)
                job.commit()
                job.hands.key(key, down=True)
                job.hands.key(key, down=False)
                self._policy.note_typed(_as_text([key]))

        return Prepared(send, check)

    def hotkey(self, job: Job, action: a.Hotkey) -> Prepared:
        self._aim_at_focus(job, action.window)
        # In "Ctrl+S" the capital is spelling, not Shift.
        keys = [key.lower() for key in action.keys] if len(action.keys) > 1 else action.keys

        def check() -> None:
            held = [*job.hands.keys, *keys]
            self._check_keys(job, held, keys)
            for key in keys:
                if key not in MODIFIERS:
                    self._judge_key(job, key, held)

        def send() -> None:
            job.commit()
            with job.holding(keys, action.interval):
                self._policy.note_typed("\t" if "tab" in keys else "")

        return Prepared(send, check)

    def key_state(self, job: Job, action: a.KeyState) -> Prepared:
        down = action.action == "key_down"
        key = next((k for k in job.hands.keys if k.lower() == action.key.lower()), action.key)

        def check() -> None:
            if down:
                self._aim_at_focus(job, action.window)
                self._check_keys(job, job.hands.keys, [key])
                self._judge_key(job, key)

        def send() -> None:
            job.commit()
            job.hands.key(key, down)
            self._policy.note_typed(_as_text([key]) if down else "")

        return Prepared(send, check, repeatable=not down)

    def release_all(self, job: Job, action: a.ReleaseAll) -> Prepared:
        def send() -> None:
            keys, buttons = job.hands.release_all()
            job.receipt.released_keys = keys
            job.receipt.released_mouse_buttons = list(buttons)
            if job.hands.keys or job.hands.buttons:
                job.receipt.outcome = "unknown"
                raise ProblemError(
                    "outcome_unknown", "The system did not take every release.", "Send it again."
                )

        return Prepared(send, visible=False, repeatable=True)

    def _aim_at_focus(self, job: Job, named: int | str | None, required: bool = False) -> None:
        window: Window | None
        if job.plan and job.plan.lost_its_place:
            raise ProblemError(
                "focus_lost",
                "The step that should have placed the focus failed.",
                "Mend that step; its keys were not sent anywhere else.",
            )
        if named is not None:
            window = select_window(job.view, self._bounds, named)
        else:
            window = (job.plan and job.plan.focus) or job.view.active_window()
        if window is None and required and job.view.knows_windows:
            raise ProblemError(
                "focus_lost", "No window has the focus.", "Click or focus a window first."
            )
        job.aim_at(window)

    def _follow_focus(self, job: Job, named: int | str | None) -> None:
        if named is None and job.plan is None:
            job.aim_at(job.view.active_window())
        self._confirm_window(job)

    def _confirm_window(self, job: Job) -> None:
        self._bounds.require_window(job.window)
        # In a dry run, the plan's earlier steps have not moved the focus.
        if not (job.dry_run and job.plan):
            require_focus(job, job.window, grace=True)
            require_caret_in_clicked_field(job)
        job.view.desktop.input.ensure_ready(job.window)

    def _check_keys(self, job: Job, held: Sequence[str], keys: Sequence[str]) -> None:
        self._policy.check_keys(held, keys)
        self._policy.check_line(_as_text(keys))
        job.view.desktop.input.check_keys(keys)
        self._confirm_window(job)

    def _judge_key(self, job: Job, key: str, held: Sequence[str] | None = None) -> None:
        commands = MODIFIERS.intersection(job.hands.keys if held is None else held) - _SHIFTS
        types = key == "space" or (len(key) == 1 and (not commands or key == "v"))
        if not (types or key == "enter" or (job.plan and key in ARROW_KEYS)):
            return
        job.let_app_catch_up()
        if key == "enter":
            self._policy.check_enter(job, job.window)
        elif types:
            self._policy.check_typing(job, job.window, presses_space=key == "space")
        else:
            self._policy.check_planned_arrow(job, job.window)
        self._confirm_window(job)  # Judging by pixels takes a while.

    def _judge_text(self, job: Job, text: str, position: int, focused: Seen) -> Seen:
        """Judge what the character at `position` is about to reach, if that may be new."""
        if (
            position == 0
            or text[position - 1] == "\t"
            or (text[position - 1] == "\n" and not focused.takes_lines)
        ):
            job.let_app_catch_up()
            require_focus(job, job.window if position else None)
            up_to_tab = text[position:].partition("\t")[0]
            focused = self._policy.check_typing(job, job.window, presses_space=" " in up_to_tab)
        if text[position] == "\n" and not focused.takes_lines:
            self._policy.check_enter(job, job.window)
        return focused

    def _send_keys(self, job: Job, text: str, interval: float, focused: Seen) -> None:
        judged, focus_checked = 0, time.monotonic()

        def checkpoint(sent: int) -> None:
            nonlocal judged, focus_checked, focused
            if sent:
                job.receipt.chars = sent
            if judged < sent < len(text):
                judged, job.hands.last_input = sent, time.monotonic()
                focused = self._judge_text(job, text, sent, focused)
            if sent < len(text) and time.monotonic() - focus_checked > _FOCUS_CHECK_S:
                require_focus(job, job.window)
                focus_checked = time.monotonic()
            job.commit()

        try:
            with job.hands.sending() as device:
                device.type_text(text, interval, checkpoint)
            job.receipt.chars = len(text)
        finally:
            self._policy.note_typed(text[: job.receipt.chars or 0])

    def _focused_element(self, job: Job) -> Element | None:
        if job.window and job.view.has_trees:
            with contextlib.suppress(*UNREADABLE):
                return job.view.desktop.accessibility.focused(job.window)
        return None
