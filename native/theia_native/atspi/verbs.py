"""Which of a toolkit's actions do what, and so what an element can be asked to do."""

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import Toolkit
from theia_native.atspi.nodes import Node
from theia_native.atspi.vocabulary import ITEMS_AND_TABS, VALUE_INPUTS, Is, RoleNumber, is_writable
from theia_native.elements import ElementAction

# Each in order of preference, in lower case. These names are not translated.
PRESS = (
    "click", "press", "toggle", "check", "uncheck", "jump", "open", "showmenu", "select",
    "activate", "listitem.select", "dodefault", "switch", "cycle", "expand", "collapse", "close",
    "clickancestor",
)  # fmt: skip
SELECT = ("select", "press", "toggle", "dodefault", "switch", "click")
EXPAND = (
    "expand or contract", "expand", "collapse", "showmenu", "open", "close", "activate", "press",
    "click",
)  # fmt: skip


def can_press(node: Node, action: str | None, toolkit: Toolkit) -> bool:
    """Whether that action of the toolkit's does what one click would."""
    action = (action or "").lower()
    if toolkit == "gecko" and is_inert_option(node, toolkit) and node.role == "menuitem":
        return False
    if action == "dodefault":  # Chromium lists it on what has no action, too.
        return node.role in ("tab", "menuitem")
    if action == "activate":  # It submits a field, and opens a row as a double click does.
        return node.role not in VALUE_INPUTS | ITEMS_AND_TABS
    if action in ("expand", "collapse"):  # On a row, it works the arrow.
        return node.role not in VALUE_INPUTS | ITEMS_AND_TABS
    if action == "toggle" and toolkit == "qt":  # On a row, it toggles the selection.
        return node.role not in ITEMS_AND_TABS
    return action in PRESS and (node.role == "combobox" or node.role not in VALUE_INPUTS)


def is_checkable(node: Node) -> bool:
    if node.role in roles.TOGGLES or node.number == RoleNumber.CHECK_MENU_ITEM:
        return True
    # Qt gives a menu item that is ticked no other sign of being checkable.
    may_be_ticked = node.role in roles.ITEMS or node.role == "menuitem"
    return may_be_ticked and bool(node.states & (Is.CHECKABLE | Is.CHECKED))


def is_selectable(node: Node) -> bool:
    """Calc would add the cell to its selection and leave the cursor, and so the typing, behind."""
    return node.role in ITEMS_AND_TABS and not (node.parent and node.parent.is_sheet)


def is_inert_option(node: Node, toolkit: Toolkit) -> bool:
    """Selecting it would leave its combo box as it was. Qt only marks the row in the list."""
    is_option = any(above.role == "combobox" for above in node.ancestors())
    return is_option and (toolkit == "qt" or (toolkit == "gecko" and not node.is_drawn))


def takes_text(node: Node, toolkit: Toolkit) -> bool:
    """Firefox lists the interface on everything, says yes, and does nothing."""
    return methods.EDITABLE_TEXT in node.interfaces and toolkit != "gecko"


def takes_number(node: Node, toolkit: Toolkit) -> bool:
    """A page's own slider would at most be given a new label, and never be told."""
    if (
        node.role not in ("slider", "spinbutton", "scrollbar")
        or methods.VALUE not in node.interfaces
    ):
        return False
    if toolkit == "java":
        return False  # It says yes, and does nothing.
    return not node.in_web_page or (node.tag == "input" and node.role == "slider")


def offered_actions(node: Node, toolkit: Toolkit) -> tuple[ElementAction, ...]:
    if not node.states & Is.ENABLED:
        return ()
    has_inner_button = node.drop_down or (toolkit == "gtk4" and node.role in ("button", "combobox"))
    presses = can_press(node, node.first_action, toolkit) or has_inner_button
    has_options = node.role == "combobox" and toolkit not in ("qt", "gtk4", "gecko", "java")
    has_options &= node.drop_down is None
    selectable = is_selectable(node) and not is_inert_option(node, toolkit)
    if node.in_web_page and node.role == "tab":  # Only a link inside it may listen.
        selectable = (node.first_action or "").lower() in SELECT
    writable = takes_text(node, toolkit) and is_writable(node.states)
    expands = node.states & Is.EXPANDABLE and (presses or node.first_action in EXPAND)
    offers: dict[ElementAction, object] = {
        "press": presses or (node.role == "tab" and selectable),
        "toggle": presses and (is_checkable(node) or node.first_action == "toggle"),
        "select": selectable or has_options or (presses and node.role == "radio"),
        "expand": expands and not node.states & Is.EXPANDED,
        "collapse": expands and node.states & Is.EXPANDED,
        "set_value": writable or takes_number(node, toolkit),
        "insert_text": writable,
        "focus": node.is_interactive and node.states & Is.FOCUSABLE and toolkit != "gtk4",
        "scroll_into_view": not node.is_drawn,
    }
    return tuple(action for action, offered in offers.items() if offered)
