"""A click or an accessibility action is checked by the state that it should change."""

import contextlib
from collections.abc import Callable

from theia_daemon.acting import touches as t
from theia_daemon.acting.checking.effect import (
    UNREADABLE,
    ReadBack,
    comes_true,
    confirmed,
    mismatch,
)
from theia_daemon.acting.context import Context
from theia_native import roles
from theia_native.elements import Element, ElementAction, State
from theia_native.errors import WindowGoneError

_TICKS: frozenset[State] = frozenset({"checked", "mixed"})
_CHOSEN: frozenset[State] = frozenset({"checked", "selected"})


def clicked(context: Context, touch: t.Click) -> ReadBack | None:
    element = context.receiver.element
    is_plain = touch.button == "left" and not (touch.modifiers or touch.opens or touch.then_keys)
    if element is None or not is_plain:
        return None
    if element.role in roles.FIELDS:
        return _state(context, element, lambda now: "focused" in now.states)
    return _pressed(context, element)


def activated(context: Context, touch: t.Activation) -> ReadBack | None:
    element, verb = touch.element, touch.verb
    if verb == "select" and touch.owner and touch.owner.role == "combobox":
        return _chosen(context, touch.owner, element)
    if verb == "press":
        return _pressed(context, element)
    goals: dict[ElementAction, tuple[Callable[[Element], bool], str]] = {
        "toggle": (_flipped(element), "is as it was"),
        "select": (lambda now: bool(now.states & _CHOSEN), "is not selected"),
        "expand": (lambda now: "expanded" in now.states, "is not expanded"),
        "collapse": (lambda now: "expanded" not in now.states, "is still expanded"),
        "scroll_into_view": (lambda now: now.box is not None, "is still out of view"),
    }
    return _state(context, element, *goals[verb]) if verb in goals else None


def chosen(context: Context, touch: t.ListChoice) -> ReadBack:
    check = _chosen(context, touch.combo, touch.option)

    def with_text() -> t.Facts:
        facts = check()
        if "effect" in facts:
            facts["text_matches"] = facts["effect"] == "confirmed"
        return facts

    return with_text


def _pressed(context: Context, element: Element) -> ReadBack | None:
    """Only a tick must follow a press: a toggle button may spring back, and a row just open."""
    if element.role in ("checkbox", "switch"):
        return _state(context, element, _flipped(element), "is as it was")
    if element.role == "radio":
        return _state(context, element, lambda now: "checked" in now.states, "is not selected")
    if element.role in ("togglebutton", "menuitem"):
        return _state(context, element, _flipped(element))
    if element.role in roles.ITEMS | {"tab"}:
        return _state(context, element, lambda now: "selected" in now.states)
    return None


def _chosen(context: Context, combo: Element, option: Element) -> ReadBack:
    failure = "shows another option" if combo.value is not None else None
    return _state(context, combo, lambda now: now.value == option.name, failure)


def _flipped(element: Element) -> Callable[[Element], bool]:
    return lambda now: now.states & _TICKS != element.states & _TICKS


def _state(
    context: Context, element: Element, holds: Callable[[Element], bool], failure: str | None = None
) -> ReadBack:
    """Without a `failure`, the action may have done its job although this does not hold."""
    surface, window = context.surface, context.window
    earlier = {other.id for other in surface.stack()} if failure else set()

    def is_so() -> bool:
        return window is not None and holds(surface.elements.refresh(window, element.handle))

    def check() -> t.Facts:
        with contextlib.suppress(*UNREADABLE, WindowGoneError):
            if failure is None:
                return confirmed(is_so())
            came = comes_true(context, lambda: is_so() or asks())
            if came is False:
                return mismatch(f"The {element.role}, read back, {failure}.")
            return confirmed(is_so())
        return {}

    def asks() -> bool:
        """A program may put a question before it lets the state change."""
        return any(w.id not in earlier and w.kind == "dialog" for w in surface.stack())

    return check
