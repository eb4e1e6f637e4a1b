"""Which of a toolkit's actions do what, and so what an element can be asked to do."""

from theia_native.atspi import methods
from theia_native.atspi.application import Toolkit
from theia_native.atspi.nodes import Node
from theia_native.atspi.vocabulary import FIELDS, ITEMS, TOGGLES, Is, Role, is_writable
from theia_native.elements import ElementAction

# Each in order of preference, in lower case. These names are not translated.
PRESS = (
    "click", "press", "toggle", "check", "uncheck", "jump", "open", "showmenu", "select",
    "activate", "listitem.select", "dodefault", "clickancestor",
)  # fmt: skip
EXPAND = ("expand or contract", "showmenu", "open", "activate", "press", "click")


def can_press(node: Node, action: str | None) -> bool:
    """Chromium lists "doDefault" on what has no action, and "activate" on a field submits it."""
    action = (action or "").lower()
    if action == "dodefault":
        return node.role in ("tab", "menuitem")
    if node.role in FIELDS:
        return node.role == "combobox" and action in PRESS and action != "activate"
    return action in PRESS


def is_checkable(node: Node) -> bool:
    return (
        node.role in TOGGLES
        or node.number == Role.CHECK_MENU_ITEM
        or (node.role != "radio" and bool(node.states & Is.CHECKABLE))
    )


def offered_actions(node: Node, toolkit: Toolkit) -> tuple[ElementAction, ...]:
    if not node.states & Is.ENABLED:
        return ()
    acts = (
        can_press(node, node.first_action)
        or (toolkit == "gtk3" and node.role == "cell" and bool(node.first_action))
        or (toolkit == "gtk4" and node.role in ("button", "combobox"))
    )
    has_options = node.role == "combobox" and toolkit not in ("qt", "gtk4")
    writable = methods.EDITABLE_TEXT in node.interfaces and is_writable(node.states)
    adjustable = node.role in ("slider", "spinbutton", "scrollbar")
    expandable = acts and node.states & Is.EXPANDABLE
    offers: dict[ElementAction, object] = {
        "press": acts or node.role == "tab",
        "toggle": acts and is_checkable(node),
        "select": node.role in ITEMS or has_options or (acts and node.role == "radio"),
        "expand": expandable and not node.states & Is.EXPANDED,
        "collapse": expandable and node.states & Is.EXPANDED,
        "set_value": writable or (adjustable and methods.VALUE in node.interfaces),
        "insert_text": writable,
        "focus": node.is_interactive and node.states & Is.FOCUSABLE and toolkit != "gtk4",
        "scroll_into_view": node.box is None,
    }
    return tuple(action for action, offered in offers.items() if offered)
