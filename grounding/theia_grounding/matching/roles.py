"""How well a control's role fits the kind of control that a description asks for."""

from __future__ import annotations

from theia_grounding.language.lexicon import Kind
from theia_grounding.types import Control

FIELDS = frozenset({"textbox", "password", "combobox", "spinbutton"})
TOGGLES = frozenset({"checkbox", "radio", "switch"})
CAPTIONS = frozenset({"label", "text", "heading"})

_BUTTONS = "button togglebutton icon"
_ITEMS = "listitem treeitem cell columnheader row"
_MENUS = "menu menuitem"
_ENTRIES = "textbox password spinbutton"
_TICKS = "checkbox radio switch"

# "text" is what pixels make of unframed words: a menu item, a link, a tab or a flat button.
_FITS: dict[Kind, dict[str, float]] = {
    "any": {
        f"{_BUTTONS} {_MENUS} {_ENTRIES} combobox slider tab terminal": 1.0,
        f"{_TICKS} link": 0.96,
        f"{_ITEMS} text": 0.9,
        "label image": 0.8,
        "heading": 0.7,
    },
    "button": {
        "button togglebutton": 1.0,
        "icon": 0.97,
        "menuitem link tab text combobox columnheader": 0.88,
        f"{_TICKS} listitem treeitem": 0.8,
        "menu": 0.7,
    },
    "field": {f"{_ENTRIES} terminal": 1.0, "combobox": 0.97},
    "combo": {"combobox": 1.0, f"{_ENTRIES} button togglebutton menu": 0.88, "text icon": 0.76},
    "box": {f"{_ENTRIES} {_TICKS} combobox": 1.0},
    "checkbox": {"checkbox switch": 1.0, "radio togglebutton menuitem": 0.9, "text button": 0.72},
    "switch": {"switch": 1.0, "checkbox togglebutton": 0.97, "button icon menuitem radio": 0.88},
    "radio": {"radio": 1.0, "checkbox togglebutton menuitem": 0.9, "text button": 0.72},
    "tab": {"tab": 1.0, "text button togglebutton radio": 0.92, f"link listitem {_MENUS}": 0.8},
    "menu": {
        _MENUS: 1.0,
        "text": 0.92,
        f"{_BUTTONS} {_TICKS} combobox": 0.84,
        "link listitem tab": 0.8,
    },
    "item": {
        f"{_ITEMS} {_MENUS} text": 1.0,
        f"{_BUTTONS} {_TICKS} link tab": 0.9,
        "label heading image": 0.8,
    },
    "link": {"link": 1.0, "text": 0.94, f"{_BUTTONS} menuitem tab listitem heading": 0.82},
    "icon": {
        "icon": 1.0,
        "button togglebutton image": 0.86,
        f"{_ITEMS} menuitem text link": 0.73,
    },
    "slider": {"slider": 1.0},
    "text": {"label text heading": 1.0, f"{_BUTTONS} {_ITEMS} {_MENUS} {_TICKS} link tab": 0.85},
}
_FIT = {
    (kind, role): fit
    for kind, groups in _FITS.items()
    for roles, fit in groups.items()
    for role in roles.split()
}
_DISABLED = 0.9


def fit(kind: Kind, control: Control) -> float:
    """From 0 (it is something else) to 1."""
    return _FIT.get((kind, control.role), 0.0) * (1.0 if control.enabled else _DISABLED)
