"""Where the open menus and lists of a frame are."""

from collections import defaultdict

from theia_daemon.finding.trees import VisibleTree
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import belongs_to, disclosed
from theia_grounding.types import Box
from theia_native import roles
from theia_native.elements import Tree
from theia_native.geometry import Rect


def menu_areas(surface: Surface, frame: Frame, tree: VisibleTree, fresh: bool) -> list[Box]:
    """The topmost first. The stack tells of now, so an older frame goes by its tree alone."""
    owner = frame.origin.window
    popups = [
        window.client
        for window in (disclosed(surface, surface.stack()) if fresh else ())
        if window.purpose == "menu" and (owner is None or belongs_to(window, owner))
    ]
    shown = {control.key for control in tree.controls}
    drawn = [menu for each in tree.trees.values() for menu in _menus_in(each, shown)]
    parts = (area.intersect(frame.area) for area in (*popups, *reversed(drawn)))
    return [frame.to_pixels(part) for part in parts if part]


def _menus_in(tree: Tree, shown: set[str]) -> list[Rect]:
    """For those without a window of their own: in a page, or under Wayland."""
    by_handle = {element.handle: element for element in tree.elements}
    items: defaultdict[str, list[Rect]] = defaultdict(list)
    in_page: set[str] = set()
    for element in tree.elements:
        menu = by_handle.get(element.parent or "")
        if menu and menu.role == "menu" and element.box and element.handle in shown:
            items[menu.handle].append(element.box)
        if element.role == "document" or element.parent in in_page:
            in_page.add(element.handle)
    # A page may call its sidebar a menu. One that has opened has an expanded button.
    has_opened = any(e.role in roles.BUTTONS and "expanded" in e.states for e in tree.elements)
    return [Rect.around(items[menu]) for menu in items if has_opened or menu not in in_page]
