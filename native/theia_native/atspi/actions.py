"""Acts on an element without the pointer, and refuses where the toolkit would do nothing.

GTK 3 and Chromium answer "done" to any action, so the checks come before the call.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from theia_native import roles
from theia_native.atspi import methods, verbs
from theia_native.atspi.application import BROWSERS, AppClient, as_refs
from theia_native.atspi.nodes import Node
from theia_native.atspi.scrolling import scroll_into_view
from theia_native.atspi.vocabulary import (
    ITEMS_AND_TABS,
    ROLE_NAMES,
    Is,
    is_writable,
    state_bits,
)
from theia_native.atspi.walk import read_nodes
from theia_native.atspi.web import read_tags
from theia_native.atspi.wire import Method
from theia_native.elements import ElementAction
from theia_native.errors import UnsupportedError

_USE_THE_POINTER = "Use the pointer and keyboard instead."


def perform(client: AppClient, node: Node, action: ElementAction) -> None:
    if action == "scroll_into_view":
        if not scroll_into_view(client, node):
            raise _cannot(node, "be scrolled into view")
        return
    _require_usable(node)
    if node.drop_down:
        node = replace(node, ref=node.drop_down.button, interfaces=[methods.ACTION])
    match action:
        case "press":
            _press(client, node)
        case "toggle":
            _toggle(client, node)
        case "select":
            _select(client, node)
        case "expand" | "collapse":
            _expand(client, node, action == "expand")
        case "focus":
            _require(client, node, methods.GRAB_FOCUS, "take the focus")
        case _:
            raise _cannot(node, f"do {action} without a value")


def set_value(client: AppClient, node: Node, value: str) -> None:
    _require_usable(node)
    read_tags(client, [node] if node.in_web_page else [])
    if verbs.takes_number(node, client.app.toolkit):
        _set_number(client, node, value)
    else:
        field = _text_field(client, node, value)
        _require(client, field, methods.SET_TEXT.given(value), "be given text")


def insert_text(client: AppClient, node: Node, text: str) -> None:
    _require_usable(node)
    field = _text_field(client, node, text)
    caret = max(0, client.get(field.ref, methods.CARET) or 0)
    # GTK cuts the text to this many bytes; Qt cuts or pads it to this many UTF-16 units.
    is_qt = client.app.toolkit == "qt"
    length = len(text.encode("utf-16-le")) // 2 if is_qt else len(text.encode())
    _require(client, field, methods.INSERT_TEXT.given(caret, text, length), "be given text")
    client.act(field.ref, methods.SET_CARET.given(caret + (length if is_qt else len(text))))


def _press(client: AppClient, node: Node) -> None:
    toolkit = client.app.toolkit
    names = [n if verbs.can_press(node, n, toolkit) else "" for n in _action_names(client, node)]
    if _do(client, node, names, verbs.PRESS):
        return
    # In GTK 4 a menu button or drop-down is pressed through the button inside it.
    inner = _children(client, node) if toolkit == "gtk4" else []
    if node.role == "tab":
        _select_item(client, node)
    elif inner and ROLE_NAMES.get(inner[0].number) in roles.BUTTONS:
        _press(client, inner[0])
    else:
        raise _cannot(node, "be pressed in the background")


def _toggle(client: AppClient, node: Node) -> None:
    if not verbs.is_checkable(node) and "toggle" not in _action_names(client, node):
        raise _cannot(node, "be toggled")
    _press(client, node)


def _select(client: AppClient, node: Node) -> None:
    if combo := next((above for above in node.ancestors() if above.role == "combobox"), None):
        _choose_option(client, node, combo)
    elif node.role in ("radio", "menuitem"):
        _press(client, node)
    elif verbs.is_selectable(node):
        _select_item(client, node)
    else:
        raise _cannot(node, "be selected in the background")


def _choose_option(client: AppClient, option: Node, combo: Node) -> None:
    _require_usable(combo)
    if verbs.is_inert_option(option, client.app.toolkit):
        raise _cannot(combo, "change its option in the background")
    if client.app.toolkit == "chromium" and option.states & Is.SELECTED:
        return  # Its action would unselect it.
    if not _select_in(client, combo, option):
        _press(client, option)


def _select_item(client: AppClient, node: Node) -> None:
    if client.app.toolkit != "gecko":  # There the action is a click, which replaces the selection.
        if node.parent and node.role != "tab":
            _clear_selection(client, node.parent)
        if state_bits(client.get(node.ref, methods.STATE)) & Is.SELECTED:
            return
    if node.parent and _select_in(client, node.parent, node):
        return
    clicks = verbs.PRESS if client.app.toolkit == "gecko" else ()
    if not _do(client, node, _action_names(client, node), (*verbs.SELECT, *clicks)):
        raise _cannot(node, "be selected in the background")


def _clear_selection(client: AppClient, owner: Node) -> None:
    """Selecting adds to a multiple selection, whereas a click replaces it."""
    interfaces = client.get(owner.ref, methods.INTERFACES) or ()
    if owner.states & Is.MULTISELECTABLE and methods.SELECTION in interfaces:
        client.act(owner.ref, methods.CLEAR_SELECTION)
    if client.app.toolkit in ("gtk3", "qt") and methods.TABLE in interfaces:
        for row in client.get(owner.ref, methods.SELECTED_ROWS) or ():
            client.act(owner.ref, methods.DESELECT_ROW.given(row))


def _select_in(client: AppClient, owner: Node, node: Node) -> bool:
    if client.app.toolkit in BROWSERS:  # The page would not be told.
        return False
    index, interfaces = client.ask(
        [(node.ref, methods.INDEX_IN_PARENT), (owner.ref, methods.INTERFACES)]
    )
    if index is None or index < 0 or methods.SELECTION not in (interfaces or ()):
        return False
    if client.act(owner.ref, methods.SELECT_CHILD.given(index)):
        return True
    # A GTK 3 tree view selects only whole rows.
    row = client.get(owner.ref, methods.ROW_OF.given(index)) if methods.TABLE in interfaces else -1
    return row is not None and row >= 0 and client.act(owner.ref, methods.SELECT_ROW.given(row))


def _expand(client: AppClient, node: Node, wanted: bool) -> None:
    is_expandable = node.states & Is.EXPANDABLE
    if is_expandable and bool(node.states & Is.EXPANDED) == wanted:
        return
    can = is_expandable or (wanted and node.role in ("combobox", "menu"))
    if not can or not _do(client, node, _action_names(client, node), verbs.EXPAND):
        raise _cannot(node, "be expanded" if wanted else "be collapsed")


def _set_number(client: AppClient, node: Node, value: str) -> None:
    ((low, high),) = client.table([node.ref], methods.MINIMUM, methods.MAXIMUM)
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if low is None or high is None:
        raise _cannot(node, "be given a value")
    if not low <= number <= high:
        raise UnsupportedError(
            f"This {node.role} takes a number from {low:g} to {high:g}.", "Give a number in range."
        )
    _require(client, node, methods.set_number(number), "be given a value")


def _text_field(client: AppClient, node: Node, text: str) -> Node:
    """The node itself, or the entry of a combo box."""
    if "\0" in text or any("\ud800" <= character <= "\udfff" for character in text):
        raise UnsupportedError("The text holds a NUL or half a surrogate pair.", "Remove it.")
    if node.role == "combobox" and methods.EDITABLE_TEXT not in node.interfaces:
        node = next((n for n in _children(client, node) if n.role == "textbox"), node)
    if not verbs.takes_text(node, client.app.toolkit):
        raise _cannot(node, "be given text in the background")
    if not is_writable(node.states):
        raise UnsupportedError(f"This {node.role} is read-only.", "Choose an editable field.")
    return node


def _children(client: AppClient, node: Node) -> list[Node]:
    children = [node.child(ref) for ref in as_refs(client.get(node.ref, methods.CHILDREN))]
    read_nodes(client, children)
    for child in children:
        child.interfaces = client.get(child.ref, methods.INTERFACES) or []
    return children


def _action_names(client: AppClient, node: Node) -> list[str]:
    if methods.ACTION not in node.interfaces:
        return []
    count = client.get(node.ref, methods.ACTION_COUNT) or 0
    names = client.ask([(node.ref, methods.ACTION_NAME.given(i)) for i in range(count)])
    return [(name or "").lower() for name in names]


def _do(client: AppClient, node: Node, names: list[str], preferred: Sequence[str]) -> bool:
    index = next((names.index(name) for name in preferred if name in names), None)
    return index is not None and bool(client.act(node.ref, methods.DO_ACTION.given(index)))


def _require(client: AppClient, node: Node, call: Method, ability: str) -> None:
    if not client.act(node.ref, call):
        raise _cannot(node, ability)


def _require_usable(node: Node) -> None:
    if not node.states & Is.ENABLED:
        raise _disabled(node)
    in_closed_menu = any(above.role == "menu" for above in node.ancestors())
    if not node.states & Is.VISIBLE and node.role not in ITEMS_AND_TABS and not in_closed_menu:
        raise UnsupportedError(f"This {node.role} is hidden.", "Take a new snapshot.")


def _disabled(node: Node) -> UnsupportedError:
    return UnsupportedError(f"This {node.role} is disabled.", "Do what enables it first.")


def _cannot(node: Node, ability: str) -> UnsupportedError:
    return UnsupportedError(f"This {node.role} cannot {ability}.", _USE_THE_POINTER)
