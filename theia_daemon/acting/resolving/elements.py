"""Actions by ref. They go through the tree, and by pointer and keys only where that is allowed."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving import aiming, dropdown, keyboard, pointer
from theia_daemon.finding.inspector import menu_names
from theia_daemon.finding.snapshots import Referent
from theia_daemon.models import actions as a
from theia_daemon.models.base import XY, Edges
from theia_daemon.models.receipts import AimedAt
from theia_daemon.problems import ProblemError, disabled
from theia_daemon.surfaces.windows import select_window
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element, ElementAction
from theia_native.errors import UnsupportedError

_PRESS_EQUIVALENTS: tuple[ElementAction, ...] = ("press", "toggle", "select")
_ALREADY = {"expand": "expanded", "collapse": "collapsed"}
_REDRAW_S = 0.1

ByRef = a.Placed | a.ElementAction


def click(context: Context, action: a.Click) -> Iterator[t.Touch]:
    if action.ref is None:
        yield from pointer.clicks_at(context, action, aiming.aim(context, action))
        return
    referent = _resolve(context, action)
    plain = action.count == 1 and action.button == "left" and not action.modifiers
    verb = next((verb for verb in _PRESS_EQUIVALENTS if verb in referent.element.actions), None)
    if plain and verb:
        yield _by_ref(referent, verb)
    else:
        yield from _by_input(
            context, action, referent, lambda at: pointer.clicks_at(context, action, at)
        )


def type_text(context: Context, action: a.Type) -> Iterator[t.Touch]:
    if action.ref is None:
        return keyboard.type_text(context, action)
    return _enter(context, action, _resolve(context, action), typing=action)


def insert_text(context: Context, action: a.InsertText) -> Iterator[t.Touch]:
    return _enter(context, action, _resolve(context, action))


def set_value(context: Context, action: a.SetValue) -> Iterator[t.Touch]:
    referent, text = _resolve(context, action), action.words.text
    if text and _only_lists_options(referent):
        return _choose(context, action, referent, text)
    return _enter(context, action, referent, replaces=True)


def operate(context: Context, action: a.Operate) -> Iterator[t.Touch]:
    referent = _resolve(context, action)
    window, element, verb = referent.window, referent.element, action.action
    if _ALREADY.get(verb) in element.states:
        facts = t.Facts(effect="confirmed", notes=[f"It was already {_ALREADY[verb]}."])
        yield t.Nothing(window=window, aim=_middle(window, element), facts=facts, repeatable=True)
    elif verb in element.actions or (verb == "scroll_into_view" and referent.in_tree):
        yield _by_ref(referent, verb)
    elif verb == "toggle":
        yield from _by_input(context, action, referent, _one_click)
    else:
        raise UnsupportedError(f"That element cannot {verb}.", "Click or scroll instead.")


def select(context: Context, action: a.Select) -> Iterator[t.Touch]:
    referent = _resolve(context, action)
    if action.option is not None:
        yield from _choose(context, action, referent, action.option)
    elif "select" in referent.element.actions:
        yield _by_ref(referent, "select")
    else:
        yield from _by_input(context, action, referent, _one_click)


def menu(context: Context, action: a.Menu) -> Iterator[t.Touch]:
    if action.window is None:
        context.session.require_own_focus(context.surface)
    window = context.window = select_window(context.surface, action.window)
    item = context.surface.elements.find_menu_item(window, action.path)
    yield t.Activation(window=window, element=item, verb="press")


def _resolve(context: Context, action: ByRef) -> Referent:
    assert action.ref is not None
    referent = context.session.snapshots.resolve(context.surface, action.ref)
    middle = _middle(referent.window, referent.element)
    context.window, context.target = referent.window, middle.target if middle else None
    # A toolkit lists no actions for a disabled element, which would pass for their absence.
    if "disabled" in referent.element.states:
        raise disabled()
    return referent


def _middle(window: Window, element: Element) -> t.Aim | None:
    box = element.box
    return t.Aim(AimedAt(center=XY.of(box.center), box=Edges.of(box)), window) if box else None


def _activation(
    window: Window, element: Element, verb: ElementAction, owner: Element | None = None
) -> t.Activation:
    return t.Activation(
        window=window,
        aim=_middle(window, owner or element),
        element=element,
        owner=owner,
        verb=verb,
        repeatable=verb not in ("press", "toggle"),
    )


def _by_ref(referent: Referent, verb: ElementAction) -> t.Activation:
    touch = _activation(referent.window, referent.element, verb)
    return replace(touch, menus=menu_names(referent.snapshot.ancestors(referent.element)))


def _one_click(aim: t.Aim) -> Iterator[t.Touch]:
    yield t.Click(aim=aim)


def _enter(
    context: Context,
    action: ByRef,
    referent: Referent,
    replaces: bool = False,
    typing: a.Type | None = None,
) -> Iterator[t.Touch]:
    window, element, text = referent.window, referent.element, action.words.text
    if ("set_value" if replaces else "insert_text") in element.actions:
        aim = _middle(window, element)
        yield t.Entry(
            window=window,
            aim=aim,
            element=element,
            text=text,
            replaces=replaces,
            repeatable=replaces,
        )
        return
    if referent.in_tree and element.role in roles.PRESSABLE:  # Its click would press it.
        raise UnsupportedError(f"This {element.role} takes no text.", "Click or toggle it.")
    if not text:
        raise UnsupportedError(
            "That element cannot be emptied in the background.",
            "Click it, select all and press backspace.",
        )
    keys = typing or a.Type(action="type", text=text)
    yield from _by_input(
        context, action, referent, lambda aim: keyboard.type_at(context, keys, aim, replaces)
    )


def _choose(context: Context, action: ByRef, referent: Referent, label: str) -> Iterator[t.Touch]:
    if not referent.in_tree:
        raise UnsupportedError(
            "Pixels do not show a closed list's options.", "Click it, then the option."
        )
    window, owner = referent.window, referent.element
    option = context.surface.elements.find_option(window, owner.handle, label)
    choice = _activation(window, option, "select", owner)
    if owner.role != "combobox" or "select" in (*owner.actions, *option.actions):
        yield choice
        return
    _require_foreground(action)
    yield from _raised(context, window, choice)
    yield from dropdown.DropDown(context, referent, option).touches()


def _by_input(
    context: Context,
    action: ByRef,
    referent: Referent,
    touches: Callable[[t.Aim], Iterator[t.Touch]],
) -> Iterator[t.Touch]:
    _require_foreground(action)
    anchor = action.place.click_anchor if action.place else "center"
    aim = aiming.at_element(context, referent, anchor)
    # Under another window, the element is all that can be judged before it is raised.
    press = replace(_by_ref(referent, "press"), aim=aim, from_pixels=not referent.in_tree)
    yield from _raised(context, referent.window, press)
    yield from touches(aim)


def _require_foreground(action: ByRef) -> None:
    if not action.allow_foreground:
        raise ProblemError(
            "foreground_required",
            "That element does not take this action in the background.",
            "Send it again with allow_foreground: true, which raises the window.",
        )


def _raised(context: Context, window: Window, purpose: t.Touch) -> Iterator[t.Touch]:
    yield t.Focus(window=window, aim=purpose.aim, leads_to=purpose)
    context.pace.pause(_REDRAW_S)


def _only_lists_options(referent: Referent) -> bool:
    """Whether it is a combo box that takes no text of its own."""
    combo = referent.element
    if combo.role != "combobox" or not referent.in_tree or "set_value" in combo.actions:
        return False
    parts = [e for e in referent.snapshot.tree.elements if e.parent == combo.handle]
    return not any("editable" in element.states for element in (combo, *parts))
