"""What has the focus, and what a key would do to it."""

import time
from collections.abc import Sequence

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.judging.verdict import Verdict, Verdicts, activation
from theia_daemon.finding.receiver import UNREAD, Receiver
from theia_daemon.policy.plan_limits import ARROW_KEYS
from theia_daemon.policy.policy import Policy
from theia_daemon.problems import ProblemError
from theia_daemon.surfaces.windows import has_focus
from theia_native import roles
from theia_native.desktop import Window
from theia_native.geometry import Point
from theia_native.keys import MODIFIERS

_COMMAND_KEYS = MODIFIERS - {"shift", "shiftright"}
_FOCUS_GRACE_S = 0.5
_FOCUS_CHECK_S = 0.01
_CARET_S = 3.0


def chord(context: Context, policy: Policy, touch: t.Chord) -> Verdicts:
    _confirm_window(context, touch.window, touch.clicked)
    yield Verdict(touch.window)
    if not touch.same_receiver:
        yield from _keys(context, policy, touch.window, touch.keys)


def key_change(context: Context, policy: Policy, touch: t.KeyChange) -> Verdicts:
    if touch.down:  # Letting go is never the dangerous thing to do.
        yield from chord(context, policy, t.Chord(window=touch.window, keys=[touch.key]))


def text(context: Context, policy: Policy, touch: t.Text) -> Verdicts:
    """Before the first character, and again at each one, since some move the focus."""
    window, position = touch.window, touch.position
    is_start = position == 0 and not touch.judged
    if is_start:
        _confirm_window(context, window, touch.clicked)
        yield Verdict(window)
    elif time.monotonic() - context.focus_checked_at > _FOCUS_CHECK_S:
        _require_focus(context, window)
    if touch.judged or not policy.judges:
        return
    sent_last = touch.text[position - 1 : position]
    if is_start or sent_last == "\t" or (sent_last == "\n" and not context.receiver.takes_lines):
        context.pace.pause_after_input()
        if not is_start:
            _require_focus(context, window)
        up_to_tab = touch.text[position:].partition("\t")[0]
        yield _typing(context, policy, window, presses_space=" " in up_to_tab)
    if touch.text[position] == "\n" and not context.receiver.takes_lines:
        yield from _enter(context, policy, window)
    if is_start:
        _confirm_window(context, window)  # Judging by pixels takes a while.


def _keys(context: Context, policy: Policy, window: Window | None, keys: Sequence[str]) -> Verdicts:
    is_command = not _COMMAND_KEYS.isdisjoint([*context.input.keys, *keys])
    for key in keys if policy.judges else ():
        types = key == "space" or (len(key) == 1 and (not is_command or key == "v"))
        if not (types or key == "enter" or (context.plan and key in ARROW_KEYS)):
            continue
        context.pace.pause_after_input()
        if key == "enter":
            yield from _enter(context, policy, window)
        elif types:
            yield _typing(context, policy, window, presses_space=key == "space")
        else:
            focused = context.inspector.focused_in_tree(window)
            yield Verdict(window, focused, policy.of_planned_arrow(focused))
        _confirm_window(context, window)  # Judging by pixels takes a while.


def _typing(
    context: Context, policy: Policy, window: Window | None, presses_space: bool
) -> Verdict:
    focused = context.inspector.focused_in_tree(window)
    if focused.role in roles.PRESSABLE and presses_space:
        return activation(context, policy, window, focused)
    if not focused.labels and focused.role not in roles.TAKE_TEXT:
        focused = context.inspector.focused_in_pixels(window)
        clicked_window, clicked = context.input.last_click or (None, UNREAD)
        if focused is UNREAD and clicked.role in roles.TAKE_TEXT and clicked_window == window:
            focused = clicked
    return Verdict(window, focused, policy.of_text_entry(focused))


def _enter(context: Context, policy: Policy, window: Window | None) -> Verdicts:
    """Enter presses the focused control, or else a dialog's default button."""
    focused = context.inspector.focused_in_tree(window)
    if focused.role == "password" or focused.takes_lines:
        yield Verdict(window, focused, policy.of_text_entry(focused))
        return
    if focused.role in roles.ITEMS:
        yield activation(context, policy, window, focused, opens=True)
    is_pressed = focused.role in roles.PRESSABLE
    pressed = focused if is_pressed else context.inspector.default_button(window)
    if pressed is UNREAD and window is not None and window.kind == "dialog":
        finding = policy.of_question(context.inspector.question(window, None))
        yield Verdict(window, Receiver("pixels", "dialog"), finding)
    else:
        yield activation(context, policy, window, pressed)


def _confirm_window(context: Context, window: Window | None, clicked: Point | None = None) -> None:
    context.surface.input.ensure_ready(window)
    # In a dry run, the plan's earlier steps have not moved the focus.
    if not (context.dry_run and context.plan):
        _require_focus(context, window, _FOCUS_GRACE_S)
        if window and clicked:
            _require_caret(context, window, clicked)


def _require_focus(context: Context, window: Window | None, grace_s: float = 0) -> None:
    """The grace allows for a change of focus that is still on its way."""
    if window and not context.pace.wait_for(lambda: has_focus(context.surface, window), grace_s):
        raise ProblemError(
            "focus_lost",
            "The window that the keys are meant for does not have the focus.",
            "Look at the screen, then focus_window and send what is missing.",
        )
    context.focus_checked_at = time.monotonic()


def _require_caret(context: Context, window: Window, clicked: Point) -> None:
    """Keys that follow a click on a field are meant for it, however slow the application is."""
    path = context.inspector.path_at(window, clicked)
    box = path[0].box if path and path[0].role in ("textbox", "password") else None
    if box is None:
        return

    def arrived() -> bool:
        focused = context.surface.elements.focused(window)
        # Some pages answer a click by opening another field over the first.
        return focused is None or focused.box is None or bool(focused.box.intersect(box))

    if not context.pace.wait_for(arrived, _CARET_S):
        raise ProblemError(
            "focus_lost",
            "The field that was clicked did not take the focus.",
            "Look at the window, then type without a place if the caret is where it should be.",
        )
