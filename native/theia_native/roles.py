"""What a control is, in one vocabulary for every platform and for pixels."""

from typing import Literal, get_args

InteractiveRole = Literal[
    "button", "togglebutton", "checkbox", "radio", "switch", "textbox", "password", "combobox",
    "spinbutton", "slider", "link", "tab", "menu", "menuitem", "listitem", "treeitem", "cell",
    "columnheader", "terminal",
]  # fmt: skip
StaticRole = Literal[
    "window", "dialog", "alert", "document", "group", "toolbar", "menubar", "tablist", "list",
    "tree", "table", "row", "label", "heading", "image", "progressbar", "scrollbar", "statusbar",
    "separator", "tooltip", "form", "other",
]  # fmt: skip
PixelRole = Literal["icon", "text"]
"""A small picture, and unframed words: pixels do not tell whether they can be pressed."""
Role = Literal[InteractiveRole, StaticRole, PixelRole, "region"]
"""A region is where a vision model points. The model does not say what is there."""
Roles = frozenset[Role]

INTERACTIVE: Roles = frozenset(get_args(InteractiveRole))
STATIC: Roles = frozenset(get_args(StaticRole))

FIELDS: Roles = frozenset({"textbox", "password", "spinbutton"})
"""Boxes that are filled by typing."""
TAKE_TEXT: Roles = FIELDS | {"terminal"}
BUTTONS: Roles = frozenset({"button", "togglebutton"})
TOGGLES: Roles = frozenset({"checkbox", "switch", "togglebutton"})
"""A press turns these on, and the next one off."""
PRESSABLE: Roles = TOGGLES | {"button", "radio", "link", "menuitem"}
"""A click, Space or Enter on these does something at once."""
ITEMS: Roles = frozenset({"listitem", "treeitem", "cell"})
"""The contents of a list, tree or table."""
OPTIONS: Roles = frozenset({"listitem", "treeitem", "menuitem", "tab", "radio"})
"""What is chosen by its label. A table's options are its cells or its rows, by the platform."""
