"""What came of clicks, moves, releases, waits and the clipboard."""

from theia_daemon.acting import touches as t
from theia_daemon.acting.checking.effect import Check, ReadBack, confirmed
from theia_daemon.acting.context import Context
from theia_daemon.acting.sent import Sent
from theia_daemon.finding.receiver import UNREAD, Clicked
from theia_daemon.problems import ProblemError

_RING = 2


def clicked(context: Context, touch: t.Click) -> Check:
    """The caret is now taken to be where the click went, at the start of a line."""
    window, point, inspector = context.window, touch.aim.point, context.inspector
    receiver, before, focus = context.receiver, None, UNREAD
    if touch.then_keys or context.plan:
        if not context.reads_receivers:
            receiver = inspector.at(window, point, inspector.path_at(window, point))
        if receiver.is_field and receiver.box:
            before = inspector.look(receiver.box.grow(_RING))
        elif touch.then_keys:
            focus = inspector.focused_in_tree(window)
            before = inspector.look(window.client) if window and not focus.is_telling else None
    click = Clicked(window, point, receiver, before, focus)

    def check(sent: Sent) -> t.Facts:
        context.session.line, context.input.last_click = "", click
        if context.plan and window and window.kind != "popup":
            context.plan.aim_keys(window, click)
        return {}

    return check


def released(context: Context, touch: t.Release) -> Check:
    def check(sent: Sent) -> t.Facts:
        held = context.input
        if (held.keys or held.buttons) and held.holder is None:
            raise ProblemError(
                "outcome_unknown", "The system did not take every release.", "Send it again."
            )
        return confirmed()

    return check


def waited(context: Context, touch: t.Pause) -> Check:
    def check(sent: Sent) -> t.Facts:
        if touch.until is None:
            context.pace.idle(touch.seconds)
            return {}
        result = context.session.waiter.wait(*touch.until, context.pace.idle)
        # Waiting for a window says that the keys which follow are meant for it.
        if context.plan and result.window:
            context.plan.aim_keys(context.surface.windows.get(result.window.id))
        return {"waited": result, **confirmed()}

    return check


def hovered(context: Context, touch: t.Hover) -> ReadBack:
    return lambda: confirmed(context.surface.input.position() == touch.aim.point)


def clipboard(context: Context, touch: t.ClipboardChange) -> ReadBack:
    def check() -> t.Facts:
        if (context.surface.clipboard.read() or "") == (touch.text or ""):
            return confirmed()
        return {}  # A clipboard manager may have put something back.

    return check
