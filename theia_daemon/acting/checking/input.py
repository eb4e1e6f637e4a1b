"""What came of clicks, text, releases and waits."""

import contextlib
from collections.abc import Callable

from theia_daemon.acting import touches as t
from theia_daemon.acting.checking.effect import Check
from theia_daemon.acting.context import Context
from theia_daemon.acting.sent import Sent
from theia_daemon.problems import ProblemError
from theia_daemon.seeing.comparing import has_changed
from theia_native import roles
from theia_native.elements import Element
from theia_native.errors import NotRespondingError, StaleElementError, UnsupportedError

_READ_BACK_S = 1.0
_CONSUME_S = 5.0
_AFTER_FIRST_CHANGE_S = 0.2
_ANIMATION_S = 0.3
_UNREADABLE = (UnsupportedError, StaleElementError, NotRespondingError)


def clicked(context: Context, touch: t.Click) -> Check:
    """The caret is now taken to be where the click went, at the start of a line."""

    def check(sent: Sent) -> t.Facts:
        window = context.window
        context.session.line, context.input.last_click = "", (window, context.receiver)
        if context.plan and window and window.kind != "popup":
            context.plan.aim_keys(window, touch.aim.point)
        return {}

    return check


def released(context: Context, touch: t.Release) -> Check:
    def check(sent: Sent) -> t.Facts:
        held = context.input
        if (held.keys or held.buttons) and held.holder is None:
            raise ProblemError(
                "outcome_unknown", "The system did not take every release.", "Send it again."
            )
        return {}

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
        return {"waited": result}

    return check


def pasted(context: Context, touch: t.Paste) -> Check:
    has_landed = _landing_test(context, touch.text)

    def check(sent: Sent) -> t.Facts:
        # The application fetches the text in its own time; restoring sooner pastes the old.
        consumed = context.pace.wait_for(has_landed, _CONSUME_S)
        context.pace.pause(_AFTER_FIRST_CHANGE_S)
        if not consumed:
            raise ProblemError(
                "outcome_unknown",
                f"The window showed no change within {_CONSUME_S:g} s of the paste.",
                "Look at the window; if the text is missing, type it with method: keys.",
            )
        return {"chars": len(touch.text)}

    return check


def typed_text(context: Context, touch: t.Text) -> t.Facts:
    focused, text = context.receiver, touch.text
    element = focused.element or _focused_element(context)
    stays_in_field = "\t" not in text and ("\n" not in text or focused.takes_lines)
    if element and "editable" in element.states and stays_in_field:
        return _holds(context, element, text, touch.replaces)
    return {}


def entered_text(context: Context, touch: t.Entry) -> t.Facts:
    if touch.element.role in roles.TAKE_TEXT - {"spinbutton"}:
        return _holds(context, touch.element, touch.text, touch.replaces)
    return {}


def chosen_option(context: Context, touch: t.ListChoice) -> t.Facts:
    return _holds(context, touch.combo, touch.option.name, whole=True)


def _holds(context: Context, element: Element, text: str, whole: bool) -> t.Facts:
    """Says whether the element holds the text, and never the text."""

    def holds() -> bool:
        content = context.surface.elements.read_text(element.handle)
        return content == text if whole else text in content

    if element.role != "password":
        with contextlib.suppress(*_UNREADABLE):
            return {"text_matches": context.pace.wait_for(holds, _READ_BACK_S)}
    return {}


def _focused_element(context: Context) -> Element | None:
    if context.window and context.surface.has_trees:
        with contextlib.suppress(*_UNREADABLE):
            return context.surface.elements.focused(context.window)
    return None


def _landing_test(context: Context, text: str) -> Callable[[], bool]:
    """By the field's content where that can be read, and otherwise by the window's pixels."""
    surface, camera = context.surface, context.camera
    if (element := context.receiver.element) and "editable" in element.states:
        with contextlib.suppress(UnsupportedError):
            read = surface.elements.read_text
            if (earlier := read(element.handle)) != text:
                return lambda: read(element.handle) != earlier
    # A focus ring that is still fading in must not pass for the paste.
    context.pace.pause_after_input(_ANIMATION_S)
    area = context.window.bounds if context.window else surface.bounds
    before = camera.grab(surface, area)
    return lambda: has_changed(before, camera.grab(surface, area))
