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
from theia_native.elements import Element, State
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
    if verb == "toggle":
        return _state(context, element, _flipped(element), "is as it was")
    if verb == "select":
        return _state(context, element, lambda now: bool(now.states & _CHOSEN), "is not selected")
    if verb == "scroll_into_view":
        return _state(context, element, lambda now: now.box is not None, "is still out of view")
    return None


def reached(context: Context, goal: t.Goal) -> ReadBack:
    def holds() -> object:
        return goal.holds() if goal.failure else comes_true(context, goal.holds, patient=False)

    check = _comes_true(context, holds, goal.failure, lambda: goal.facts)

    def with_text() -> t.Facts:
        facts = check()
        if facts.get("effect") == "mismatch" and "text_matches" in goal.facts:
            facts["text_matches"] = False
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
    surface, window, now = context.surface, context.window, element

    def is_so() -> bool:
        nonlocal now
        if window is not None:
            now = surface.elements.refresh(window, element.handle)
        return window is not None and holds(now)

    failure = failure and f"The {element.role}, read back, {failure}."
    return _comes_true(context, is_so, failure, lambda: _confirmed_as(now))


def _confirmed_as(element: Element) -> t.Facts:
    if "mixed" in element.states or element.role in roles.FIELDS:
        return confirmed()
    if element.role in roles.TOGGLES or element.role == "menuitem":
        return {**confirmed(), "state": "checked" if "checked" in element.states else "unchecked"}
    is_chosen = element.states & _CHOSEN or element.role == "combobox"
    return {**confirmed(), "state": "selected"} if is_chosen else confirmed()


def _comes_true(
    context: Context,
    is_so: Callable[[], object],
    failure: str | None,
    facts: Callable[[], t.Facts],
) -> ReadBack:
    """Without a `failure`, the action may have done its job although this does not hold."""
    surface = context.surface
    earlier = {other.id for other in surface.stack()} if failure else set()

    def check() -> t.Facts:
        with contextlib.suppress(*UNREADABLE, WindowGoneError):
            if is_so():
                return facts().copy()
            if failure and comes_true(context, lambda: is_so() or asks()) is False:
                return mismatch(failure)
            if failure and is_so():
                return facts().copy()
        return {}

    def asks() -> bool:
        """A program may put a question before it lets the state change."""
        return any(w.id not in earlier and w.kind == "dialog" for w in surface.stack())

    return check
