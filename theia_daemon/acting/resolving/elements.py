"""Pressing, ticking and unfolding: through the tree, or else by pointer where that is allowed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving import aiming, controls, pointer
from theia_daemon.acting.resolving.controls import Control
from theia_daemon.finding.targets import refreshed
from theia_daemon.models import actions as a
from theia_native import roles
from theia_native.elements import ElementAction
from theia_native.errors import UnsupportedError

_PRESS_EQUIVALENTS: tuple[ElementAction, ...] = ("press", "toggle", "select")
_TICK_S = 2.0


def click(context: Context, action: a.Click) -> Iterator[t.Touch]:
    if action.ref is None:
        yield from pointer.clicks_at(context, action, aiming.aim(context, action))
        return
    control = controls.resolve(context, action)
    plain = action.count == 1 and action.button == "left" and not action.modifiers
    verb = next((verb for verb in _PRESS_EQUIVALENTS if verb in control.element.actions), None)
    if plain and verb:
        yield control.activation(verb)
    else:
        yield from controls.by_input(
            context, control, lambda aim: pointer.clicks_at(context, action, aim)
        )


def toggle(context: Context, action: a.Toggle) -> Iterator[t.Touch]:
    control = controls.resolve(context, action)
    if action.checked is None:
        yield from _flip(context, control, None)
        return
    wanted: t.ControlState = "checked" if action.checked else "unchecked"
    tick = partial(context.states.tick, control.found)
    now = tick()
    if now is None:
        raise UnsupportedError(
            f"Whether this {control.element.role} is checked cannot be read.",
            "Look at it, and click it if it must change.",
        )
    if now == "mixed" and not context.dry_run:  # Toolkits differ on what follows it.
        yield from _flip(context, control, None)
        context.pace.wait_for(lambda: tick() != now, _TICK_S)
        now = tick()
        if control.found.in_tree:
            control = controls.of(context, refreshed(context.surface, control.found))
    if now == wanted:
        yield controls.already(control, wanted)
    elif control.element.role == "radio" and not action.checked:
        raise UnsupportedError("A radio button cannot be unchecked.", "Select another one.")
    else:
        yield from _flip(
            context, control, t.Goal.state(lambda: tick() == wanted, control.found, wanted)
        )


def _flip(context: Context, control: Control, goal: t.Goal | None) -> Iterator[t.Touch]:
    verb: ElementAction = "select" if goal and control.element.role == "radio" else "toggle"
    if verb in control.element.actions:
        yield replace(control.activation(verb), goal=goal, repeatable=goal is not None)
    else:
        yield from controls.one_click(context, control, goal)


def fold(context: Context, action: a.Fold) -> Iterator[t.Touch]:
    control, verb = controls.resolve(context, action), action.action
    wanted: t.ControlState = "expanded" if verb == "expand" else "collapsed"
    now = context.states.fold(found := control.found)
    # Some toolkits say nothing of what is folded.
    silence = "collapsed" if found.in_tree else None
    goal = t.Goal.state(lambda: (context.states.fold(found) or silence) == wanted, found, wanted)
    if now == wanted:
        yield controls.already(control, wanted)
    elif verb in control.element.actions:
        yield replace(control.activation(verb), goal=goal)
    elif now is None:
        raise UnsupportedError(f"That element cannot {verb}.", "Click or scroll instead.")
    elif not found.in_tree and (drawn := context.states.drawn(found).fold()):
        on_mark = replace(control, aim=lambda: control.aim().moved_to(drawn[1].center))
        yield from controls.one_click(context, on_mark, goal)
    elif control.element.role in roles.ITEMS:  # A click on a row only selects it.
        yield from controls.one_click(context, control, None)
        key = "right" if verb == "expand" else "left"
        yield t.Chord(window=control.window, keys=[key], goal=goal, repeatable=True)
    else:
        yield from controls.one_click(context, control, goal)


def scroll_into_view(context: Context, action: a.ScrollIntoView) -> Iterator[t.Touch]:
    control = controls.resolve(context, action)
    if control.found.in_tree and action.ref is not None:
        yield control.activation("scroll_into_view")
    elif action.ref is None:  # Finding it has brought it there.
        facts = t.Facts(effect="confirmed")
        yield t.Nothing(window=control.window, aim=control.middle, facts=facts, repeatable=True)
    else:
        raise UnsupportedError("That element cannot scroll_into_view.", "Scroll instead.")
