"""How well a control's role fits the kind of control that a description asks for."""

from __future__ import annotations

from collections.abc import Set

from theia_grounding.language.lexicon import Kind
from theia_grounding.types import Control
from theia_native import roles
from theia_native.roles import Role, Roles

FIELDS_AND_COMBOS: Roles = roles.FIELDS | {"combobox"}
"""A drop-down list is drawn, captioned and described much as a field is."""
TICKS: Roles = frozenset({"checkbox", "radio", "switch"})
"""Small marks that are named by the words beside them."""
CAPTIONED: Roles = FIELDS_AND_COMBOS | TICKS | {"slider"}
"""These show no name of their own, and go by a caption."""
CAPTIONS: Roles = frozenset({"label", "text", "heading"})

_BUTTONS_AND_ICONS: Roles = roles.BUTTONS | {"icon"}
_LIST_PARTS: Roles = roles.ITEMS | {"columnheader", "row"}
_MENUS: Roles = frozenset({"menu", "menuitem"})

# "text" is what pixels make of unframed words: a menu item, a link, a tab or a flat button.
_FITS: dict[Kind, dict[float, Set[Role]]] = {
    "any": {
        1.0: {*_BUTTONS_AND_ICONS, *_MENUS, *roles.TAKE_TEXT, "combobox", "slider", "tab"},
        0.96: {*TICKS, "link"},
        0.9: {*_LIST_PARTS, "text"},
        0.8: {"label", "image"},
        0.7: {"heading"},
    },
    "button": {
        1.0: roles.BUTTONS,
        0.97: {"icon"},
        0.88: {"menuitem", "link", "tab", "text", "combobox", "columnheader"},
        0.86: {"image"},
        0.8: {*TICKS, "listitem", "treeitem"},
        0.7: {"menu"},
    },
    "field": {1.0: roles.TAKE_TEXT, 0.97: {"combobox"}},
    "combo": {
        1.0: {"combobox"},
        0.88: {*roles.FIELDS, *roles.BUTTONS, "menu"},
        0.76: {"text", "icon"},
    },
    "box": {1.0: FIELDS_AND_COMBOS | TICKS},
    "checkbox": {
        1.0: {"checkbox", "switch"},
        0.9: {"radio", "togglebutton", "menuitem"},
        0.72: {"text", "button"},
    },
    "switch": {
        1.0: {"switch"},
        0.97: {"checkbox", "togglebutton"},
        0.88: {"button", "icon", "menuitem", "radio"},
    },
    "radio": {
        1.0: {"radio"},
        0.9: {"checkbox", "togglebutton", "menuitem"},
        0.72: {"text", "button"},
    },
    "tab": {
        1.0: {"tab"},
        0.92: {*roles.BUTTONS, "text", "radio"},
        0.8: {*_MENUS, "link", "listitem"},
    },
    "menu": {
        1.0: _MENUS,
        0.92: {"text"},
        0.84: {*_BUTTONS_AND_ICONS, *TICKS, "combobox"},
        0.8: {"link", "listitem", "tab"},
    },
    "item": {
        1.0: {*_LIST_PARTS, *_MENUS, "text"},
        0.9: {*_BUTTONS_AND_ICONS, *TICKS, "link", "tab"},
        0.8: {"label", "heading", "image"},
    },
    "link": {
        1.0: {"link"},
        0.92: {"text"},
        0.82: {*_BUTTONS_AND_ICONS, "menuitem", "tab", "listitem", "heading"},
    },
    "icon": {
        1.0: {"icon"},
        0.86: {*roles.BUTTONS, "image"},
        0.73: {*_LIST_PARTS, "menuitem", "text", "link"},
    },
    "slider": {1.0: {"slider"}},
    "text": {
        1.0: CAPTIONS,
        0.85: {*_BUTTONS_AND_ICONS, *_LIST_PARTS, *_MENUS, *TICKS, "link", "tab"},
    },
}
_FIT = {
    (kind, role): fit
    for kind, groups in _FITS.items()
    for fit, group in groups.items()
    for role in group
}
_DISABLED = 0.9


def fit(kind: Kind, control: Control) -> float:
    """From 0 (it is something else) to 1."""
    return _FIT.get((kind, control.role), 0.0) * (1.0 if control.enabled else _DISABLED)
