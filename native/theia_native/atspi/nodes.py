"""An accessible object as read during one call, and where it is on the desktop."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import Toolkit
from theia_native.atspi.space import Space, page_space
from theia_native.atspi.vocabulary import MENUS, ROLE_NAMES, Is, RoleNumber
from theia_native.atspi.wire import Method, Ref
from theia_native.geometry import Point, Rect
from theia_native.roles import Role, Roles

_PROSE = frozenset({RoleNumber.SECTION, RoleNumber.PARAGRAPH})
_SCROLLERS: Roles = frozenset({"document", "table", "tree", "window", "dialog"})


class Run(NamedTuple):
    """A stretch of an object's text, after `gap` of its children."""

    gap: int
    start: int
    end: int


class DropDown(NamedTuple):
    """The parts that speak and act for one of LibreOffice's."""

    hidden_combo: Ref
    button: Ref


@dataclass(slots=True, eq=False)
class Node:
    ref: Ref
    parent: Node | None
    space: Space
    states: int = 0
    number: int = 0
    """The AT-SPI role."""
    role: Role = "other"
    extents: Rect | None = None
    """In the toolkit's coordinates."""
    box: Rect | None = None
    """On the desktop: the part that its scrolling ancestors leave in view."""
    clip: Rect | None = None
    """What its children are cut to."""
    in_web_page: bool = False
    is_adrift: bool = False
    """Drawn, but in a GTK 4 popover or a Swing menu, where extents do not say where it is."""
    run: Run | None = None
    """Set on a label that is only these words of its parent, whose `ref` it shares."""
    drop_down: DropDown | None = None
    children: list[Node] = field(default_factory=list)

    name: str = ""
    description: str = ""
    value: str | None = None
    limits: tuple[float, float] | None = None
    prompt: str = ""
    interfaces: list[str] = field(default_factory=list)
    first_action: str | None = None
    tag: str = ""
    """Its HTML element, where that has been asked for."""

    @property
    def name_bearer(self) -> Ref:
        return self.drop_down.hidden_combo if self.drop_down else self.ref

    @property
    def is_interactive(self) -> bool:
        return self.role in roles.INTERACTIVE

    @property
    def is_drawn(self) -> bool:
        return self.box is not None or (self.is_adrift and self.extents is not None)

    @property
    def is_sheet(self) -> bool:
        parent = self.parent
        is_in_document = parent is not None and parent.number == RoleNumber.DOCUMENT_SPREADSHEET
        return is_in_document and self.role == "table"

    @property
    def may_hold_more(self) -> bool:
        """Known before it is read: a viewport or a tab may seem hidden while its content shows."""
        parent = self.parent
        return parent is not None and (
            parent.number == RoleNumber.SCROLL_PANE or parent.role == "tablist"
        )

    @property
    def is_popup_menu(self) -> bool:
        """A page draws its own menus. Only the list of a <select> gets a window."""
        is_drawn_by_page = self.in_web_page and self.parent and self.parent.role != "combobox"
        return self.number in MENUS and not is_drawn_by_page

    @property
    def is_current_tab(self) -> bool:
        return self.role == "tab" and bool(self.states & Is.SELECTED)

    def child(self, ref: Ref) -> Node:
        return Node(ref, self, self.space)

    def hit_test(self, point: Point, pixel_scale: int) -> Method:
        """The call that asks it what lies at a point of the desktop."""
        x, y = self.space.to_toolkit(point)
        return methods.AT_POINT.given(x * pixel_scale, y * pixel_scale, methods.SCREEN_COORDINATES)

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def subtree(self) -> Iterator[Node]:
        """In document order, itself first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


def drawn_state(toolkit: Toolkit) -> int:
    # GTK 4.8 marks only its windows as showing.
    return Is.VISIBLE if toolkit == "gtk4" else Is.SHOWING


def place(node: Node, toolkit: Toolkit) -> None:
    """Work out the rest from its states, role number and extents. Parents come first."""
    parent = node.parent
    node.is_adrift = parent is not None and _is_adrift(node, parent, toolkit)
    if parent:
        node.in_web_page = parent.in_web_page or parent.number == RoleNumber.DOCUMENT_WEB
        if toolkit == "gtk4" and not parent.states & Is.ENABLED:
            node.states &= ~Is.ENABLED
        if node.number == RoleNumber.VIEWPORT and parent.box and node.states & Is.VISIBLE:
            # GTK 3 takes a viewport that is scrolled by a page or more to be off the screen.
            node.extents, node.states = node.extents or parent.extents, node.states | Is.SHOWING
        node.space = _space_of(node, parent, toolkit)
    if toolkit == "chromium" and node.states & Is.READ_ONLY and node.states & Is.FOCUSABLE:
        node.states |= Is.ENABLED  # It takes read-only for a kind of disabled.
    if toolkit == "qt" and node.states & Is.FOCUSED:
        # It calls every current tab focused, and none selected.
        if ROLE_NAMES.get(node.number) == "tab":
            node.states |= Is.SELECTED
            if parent and not parent.states & Is.FOCUSED:
                node.states &= ~Is.FOCUSED
        if not node.states & Is.FOCUSABLE:
            node.states &= ~Is.FOCUSED
    node.role = "group" if parent and _is_mere_part(node, parent, toolkit) else _role_of(node)
    clip = None if parent is None or _pops_up(node, parent) else parent.clip
    node.box = node.extents and node.space.to_desktop(node.extents)
    if node.box and clip:
        node.box = node.box.intersect(clip)
    if (
        not node.states & drawn_state(toolkit)
        or node.is_adrift
        or _is_option_of_closed_list(node, toolkit)
    ):
        node.box = None
    node.clip = node.box if node.box and _clips(node, toolkit) else clip


def _is_adrift(node: Node, parent: Node, toolkit: Toolkit) -> bool:
    if toolkit == "java":
        return bool(node.states & Is.SHOWING) and (parent.is_adrift or parent.number in MENUS)
    return toolkit == "gtk4" and (parent.is_adrift or node.number in MENUS)


def _role_of(node: Node) -> Role:
    if node.number in _PROSE and node.states & Is.EDITABLE:
        return "textbox"
    return ROLE_NAMES.get(node.number, "other")


def _is_mere_part(node: Node, parent: Node, toolkit: Toolkit) -> bool:
    """Whether its role promises more than it is."""
    role = ROLE_NAMES.get(node.number)
    if node.in_web_page:
        if node.number in _PROSE:
            return bool(parent.states & Is.EDITABLE)
        if toolkit == "gecko" and role == "label":  # An element around words, such as a <span>.
            return node.run is None
        if toolkit == "gecko" and role == "menu":  # An open <select> is drawn by another list.
            return parent.role == "combobox"
        return role in ("listitem", "cell") and not node.states & (Is.FOCUSABLE | Is.SELECTABLE)
    if parent.drop_down and node.ref == parent.drop_down.button:
        return True
    if toolkit == "gtk4" and role in roles.BUTTONS:
        return parent.role in roles.BUTTONS | {"combobox"}
    return role == "window"


def _is_option_of_closed_list(node: Node, toolkit: Toolkit) -> bool:
    """Chromium shows the chosen option of a <select>, but not the list that holds it."""
    parent = node.parent
    if parent is None or node.role != "menuitem":
        return False
    is_orphan = parent.number == RoleNumber.DOCUMENT_WEB
    if toolkit == "gecko":  # In its settings it shows all of them.
        return is_orphan or (parent.number in MENUS and not parent.states & Is.SHOWING)
    return is_orphan and bool(node.states & Is.SELECTED)


def _space_of(node: Node, parent: Node, toolkit: Toolkit) -> Space:
    mine, theirs = node.extents, parent.extents
    if mine is None or theirs is None or node.in_web_page:
        return parent.space
    if toolkit == "chromium" and node.number == RoleNumber.DOCUMENT_WEB:
        return page_space(mine, theirs, parent.space)
    # LibreOffice's own widgets forget the menu bar's height; its GTK widgets do not.
    is_panel = node.number in (RoleNumber.ROOT_PANE, RoleNumber.PANEL)
    if parent.number != RoleNumber.PANEL or not is_panel or mine == theirs:
        return parent.space
    if (mine.x, mine.width, mine.height) != (theirs.x, theirs.width, theirs.height):
        return parent.space
    aligned = parent.space.anchored(mine, parent.space.to_desktop(theirs).origin)
    if node.number == RoleNumber.ROOT_PANE or any(n.space == aligned for n in node.ancestors()):
        return aligned
    return parent.space


def _pops_up(node: Node, parent: Node) -> bool:
    return (
        node.is_popup_menu
        or (parent.number == RoleNumber.MENU and parent.is_popup_menu)
        or (parent.number == RoleNumber.COMBO_BOX and node.role == "list")
    )


def _clips(node: Node, toolkit: Toolkit) -> bool:
    if node.in_web_page:
        return node.role == "document"
    if toolkit in ("qt", "gtk4"):
        return not node.is_interactive  # Their scrolling areas have no role of their own.
    return node.number in (RoleNumber.SCROLL_PANE, RoleNumber.VIEWPORT) or node.role in _SCROLLERS
