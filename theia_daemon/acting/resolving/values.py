"""Putting text, a number or a date into a control."""

from collections.abc import Iterator

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving import controls, dates, keyboard, options, sliders
from theia_daemon.acting.resolving.controls import Control
from theia_daemon.finding.date_formats import formats_of
from theia_daemon.models import actions as a
from theia_native import roles
from theia_native.errors import UnsupportedError

_TAKE_NO_TEXT = roles.PRESSABLE | {"tab", "menu", "slider"}


def type_text(context: Context, action: a.Type) -> Iterator[t.Touch]:
    if action.ref is None:
        return keyboard.type_text(context, action)
    return _enter(context, controls.resolve(context, action), action.text, typing=action)


def insert_text(context: Context, action: a.InsertText) -> Iterator[t.Touch]:
    return _enter(context, controls.resolve(context, action), action.text)


def set_value(context: Context, action: a.SetValue) -> Iterator[t.Touch]:
    control, text = controls.resolve(context, action), action.words.text
    if not control.found.in_tree:
        return _set_drawn(context, control, text)
    if text and _only_lists_options(control):
        return options.choose(context, control, text)
    is_locked = control.element.role == "textbox" and "readonly" in control.element.states
    if is_locked and not dates.parts_of(context, control):
        raise UnsupportedError("That field is read-only.", "Click it: it may open a chooser.")
    dates.refuse_impossible(context, control, text)
    if date := dates.parse(text):
        if touches := dates.enter(context, control, date):
            return touches
        text = dates.as_hinted(control.element, date) or text
    return _enter(context, control, text, replaces=True)


def _set_drawn(context: Context, control: Control, text: str) -> Iterator[t.Touch]:
    element = control.element
    if element.role == "slider":
        return sliders.set_to(context, control, text)
    if control.found.lookup and element.role in ("text", "label", "heading"):
        # Where no caret comes, selecting all would select a whole page or folder.
        raise UnsupportedError(
            "Those words were found, but no field that they name.",
            "Describe it as a field, a slider or a dropdown; or click it and type.",
        )
    if date := dates.parse(text):
        if touches := dates.enter(context, control, date):
            return touches
        text = dates.as_drawn(element, date)
    if formats_of(text):
        control = dates.at_its_start(control)
    typing = _enter(context, control, text, replaces=True)
    if text and (
        element.role == "combobox"
        or (element.role == "textbox" and context.states.drawn(control.found).arrow())
    ):
        return options.choose_or_type(context, control, text, typing)
    return typing


def _enter(
    context: Context,
    control: Control,
    text: str,
    replaces: bool = False,
    typing: a.Type | None = None,
) -> Iterator[t.Touch]:
    element = control.element
    if ("set_value" if replaces else "insert_text") in element.actions:
        yield t.Entry(
            window=control.window,
            aim=control.middle,
            element=element,
            text=text,
            replaces=replaces,
            repeatable=replaces,
        )
        return
    if element.role in _TAKE_NO_TEXT:  # Its click would press it.
        raise UnsupportedError(f"This {element.role} takes no text.", "Click or toggle it.")
    if replaces:
        _require_keys_stay_in(control, text)

    def keys(aim: t.Aim) -> Iterator[t.Touch]:
        if replaces:
            return keyboard.replace_at(context, control.found, aim, text)
        return keyboard.type_at(context, typing or a.Type(action="type", text=text), aim)

    yield from controls.by_input(context, control, keys)


def _require_keys_stay_in(control: Control, text: str) -> None:
    """Outside a field, Select All takes a whole list or page. Tab and Enter lead out of one."""
    element, in_tree = control.element, control.found.in_tree
    is_field = element.role in roles.TAKE_TEXT | {"combobox"}
    is_editor = "editable" in element.states and element.role not in roles.ITEMS
    if in_tree and not (is_field or is_editor):
        raise UnsupportedError(
            f"This {element.role} is no field.", "Describe the field; or click it and type."
        )
    is_one_line = in_tree and is_field and "multiline" not in element.states
    if "\t" in text or ("\n" in text and is_one_line):
        raise UnsupportedError(
            "This field takes its value as keys, and a Tab or Enter would leave or submit it.",
            "Leave that character out, or use type.",
        )


def _only_lists_options(control: Control) -> bool:
    """Whether it is a combo box that takes no text of its own."""
    combo, tree = control.element, control.found.tree
    if combo.role != "combobox" or "set_value" in combo.actions:
        return False
    parts = [e for e in tree.elements if e.parent == combo.handle] if tree else []
    return not any("editable" in element.states for element in (combo, *parts))
