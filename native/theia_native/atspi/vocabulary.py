"""AT-SPI's role and state numbers, and what Theia calls them."""

from functools import cache
from typing import Final

from theia_native import roles
from theia_native.elements import State
from theia_native.roles import Role, Roles


class RoleNumber:
    """Those that the code asks about. Plain integers, since an application may send any."""

    CHECK_MENU_ITEM: Final = 8
    COMBO_BOX: Final = 11
    DATE_EDITOR: Final = 12
    FILLER: Final = 20
    LABEL: Final = 29
    LIST_ITEM: Final = 32
    MENU: Final = 33
    MENU_BAR: Final = 34
    PANEL: Final = 39
    PASSWORD: Final = 40
    POPUP_MENU: Final = 41
    ROOT_PANE: Final = 46
    SCROLL_BAR: Final = 48
    SCROLL_PANE: Final = 49
    TABLE_CELL: Final = 56
    TEXT: Final = 61
    TOGGLE_BUTTON: Final = 62
    VIEWPORT: Final = 68
    PARAGRAPH: Final = 73
    SECTION: Final = 85
    FORM: Final = 87
    DOCUMENT_SPREADSHEET: Final = 92
    DOCUMENT_WEB: Final = 95
    LANDMARK: Final = 110
    STATIC: Final = 116


class Is:
    """Bits of a state set."""

    ACTIVE: Final = 1 << 1
    CHECKED: Final = 1 << 4
    DEFUNCT: Final = 1 << 6
    EDITABLE: Final = 1 << 7
    ENABLED: Final = 1 << 8 | 1 << 24  # GTK 4 sets only "sensitive", LibreOffice only "enabled".
    EXPANDABLE: Final = 1 << 9
    EXPANDED: Final = 1 << 10
    FOCUSABLE: Final = 1 << 11
    FOCUSED: Final = 1 << 12
    MODAL: Final = 1 << 16
    MULTI_LINE: Final = 1 << 17
    MULTISELECTABLE: Final = 1 << 18
    PRESSED: Final = 1 << 20
    SELECTABLE: Final = 1 << 22
    SELECTED: Final = 1 << 23
    SHOWING: Final = 1 << 25
    VISIBLE: Final = 1 << 30
    MANAGES_DESCENDANTS: Final = 1 << 31
    INDETERMINATE: Final = 1 << 32
    DEFAULT: Final = 1 << 39
    CHECKABLE: Final = 1 << 41
    READ_ONLY: Final = 1 << 43


LABELLED_BY, FLOWS_TO, FLOWS_FROM, EMBEDS = 2, 10, 11, 13
MENUS = frozenset({RoleNumber.MENU, RoleNumber.POPUP_MENU})

_ROLE_NUMBERS: dict[Role, tuple[int, ...]] = {
    "alert": (2, 101, 102),
    "button": (43, 129),
    "cell": (47, 56, 58),
    "checkbox": (7,),
    "columnheader": (10, 57),
    "combobox": (11,),
    "dialog": (9, 16, 19, 22),
    "document": (82, 92, 93, 94, 95, 96),
    "group": (20, 28, 30, 39, 46, 49, 53, 68, 71, 72, 73, 85, 87, 99, 109, 110),
    "heading": (83,),
    "image": (3, 26, 27),
    "label": (1, 29, 81, 116),
    "link": (88,),
    "list": (31, 98),
    "listitem": (13, 32),
    "menu": (33, 41),
    "menubar": (34,),
    "menuitem": (8, 35, 45, 59),
    "password": (40,),
    "progressbar": (42, 103),
    "radio": (44,),
    "row": (90,),
    "scrollbar": (48,),
    "separator": (50,),
    "slider": (15, 51),
    "spinbutton": (52,),
    "statusbar": (54,),
    "switch": (130,),
    "tab": (37,),
    "table": (55,),
    "tablist": (38,),
    "terminal": (60,),
    "textbox": (12, 61, 77, 79),
    "togglebutton": (62,),
    "toolbar": (63,),
    "tooltip": (64,),
    "tree": (65, 66),
    "treeitem": (91,),
    "window": (23, 69),
}
ROLE_NAMES = {number: name for name, numbers in _ROLE_NUMBERS.items() for number in numbers}

VALUE_INPUTS: Roles = roles.FIELDS | {"combobox", "slider"}
"""Fields, and the controls whose value is picked and not typed."""
ITEMS_AND_TABS: Roles = roles.ITEMS | {"tab"}
NUMBERS: Roles = frozenset({"slider", "spinbutton", "progressbar", "scrollbar"})

_PLAIN_STATES: dict[State, int] = {
    "focused": Is.FOCUSED,
    "mixed": Is.INDETERMINATE,
    "selected": Is.SELECTED,
    "expanded": Is.EXPANDED,
    "modal": Is.MODAL,
    "default": Is.DEFAULT,
    "checked": Is.CHECKED,
}


def state_bits(words: list[int] | None) -> int:
    """An object that does not answer is as good as defunct."""
    return words[0] | words[1] << 32 if words else Is.DEFUNCT


def is_writable(bits: int) -> bool:
    return bool(bits & Is.EDITABLE) and not bits & Is.READ_ONLY


@cache
def state_names(role: Role, bits: int, offscreen: bool) -> frozenset[State]:
    states = {name for name, bit in _PLAIN_STATES.items() if bits & bit}
    conditions: dict[State, object] = {
        "disabled": not bits & Is.ENABLED,
        "checked": role == "togglebutton" and bits & Is.PRESSED,
        "collapsed": bits & Is.EXPANDABLE and not bits & Is.EXPANDED,
        "editable": role in VALUE_INPUTS and is_writable(bits),
        "readonly": role in roles.FIELDS and not is_writable(bits),
        "multiline": role == "textbox" and bits & Is.MULTI_LINE,
        "offscreen": offscreen,
    }
    return frozenset(states.union(name for name, holds in conditions.items() if holds))
