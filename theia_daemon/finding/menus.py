"""Open menus: which item the keys would choose, and the menus that lead to it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from theia_daemon.finding.inspector import Inspector
from theia_daemon.finding.receiver import Receiver
from theia_daemon.seeing.frame import Frame
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import belongs_to, popups_of, topmost_at
from theia_native.desktop import Window
from theia_native.elements import Element
from theia_native.geometry import Point

_HIGHLIGHT_CONTRAST = 6
_LOWEST_ROW = 12
_INSET = 14
"""From a pop-up's edge to a point that is sure to be on its first row, or on its title."""


class OpenMenus:
    def __init__(self, surface: Surface, inspector: Inspector) -> None:
        self._surface = surface
        self._inspector = inspector

    def choice(self, window: Window | None, any_item: bool = False) -> Receiver | None:
        """An open menu takes the keys, though the toolkit may say that the focus has not moved."""
        popup = next(iter(popups_of(window, self._surface.stack())), None) if window else None
        popup = popup or (window if window and window.kind == "popup" else None)
        if popup is None:
            return None
        elements = self._inspector.tree(window).elements
        if elements:
            item = _in_tree(elements, popup, any_item)
        elif popup.purpose == "menu" or self._surface.grabber("keyboard") == popup:
            item = self._in_pixels(popup, any_item)
        else:
            return None
        return item and replace(item, menus=self.leading_to(popup))

    def leading_to(self, popup: Window) -> tuple[str, ...]:
        """The title that opened the first menu, then the item that opened each next one."""
        stack = self._surface.stack()
        own = [w for w in stack if w.kind == "popup" and w.purpose != "tooltip"]
        own = [w for w in own if belongs_to(w, popup)]
        chain = own[next((i for i, w in enumerate(own) if w.id == popup.id), len(own)) :]
        if not chain:
            return ()
        labels = [self._opener(*pair).label for pair in zip(chain[1:], chain, strict=False)]
        labels.append(self._title(chain[-1], stack))
        return tuple(filter(None, reversed(labels)))

    def _opener(self, menu: Window, submenu: Window) -> Receiver:
        """A submenu begins at its item, unless the screen's edge has pushed it up."""
        beside = min(max(submenu.bounds.y + _INSET, menu.bounds.y), menu.bounds.bottom - 1)
        y = highlighted_row(self._inspector.look(menu.bounds)) or beside
        return self._at(menu, Point(menu.bounds.center.x, y))

    def _title(self, menu: Window, stack: Sequence[Window]) -> str:
        """Above a context menu lies whatever was clicked, which is no title."""
        point = Point(menu.bounds.x + _INSET, menu.bounds.y - _INSET)
        owner = topmost_at(point, stack)
        if owner is None or not belongs_to(menu, owner):
            return ""
        above = self._at(owner, point)
        in_bar = above.source == "pixels" and point.y - owner.client.y < 4 * _INSET
        is_down = above.element is not None and bool(above.element.states & {"expanded", "checked"})
        return above.label if in_bar or is_down or above.role in ("menu", "menuitem") else ""

    def _in_pixels(self, popup: Window, any_item: bool) -> Receiver | None:
        frame = self._inspector.look(popup.bounds)
        if not any_item and (y := highlighted_row(frame)):
            labels = self._at(popup, Point(popup.bounds.center.x, y)).labels
            if labels:
                return Receiver("pixels", "menuitem", labels)
        names = [text.text for text in self._inspector.read(frame.image)]
        return Receiver("pixels", "menuitem", _any_of(names)) if names else None

    def _at(self, window: Window, point: Point) -> Receiver:
        return self._inspector.at(window, point, self._inspector.path_at(window, point))


def highlighted_row(menu: Frame) -> int | None:
    """The middle of the one row whose ground differs. None where it could be either of two."""
    grounds = np.median(menu.pixels[:, :, :3], axis=1)
    differs = np.abs(grounds - np.median(grounds, axis=0)).max(axis=1) > _HIGHLIGHT_CONTRAST
    lines = np.flatnonzero(differs)
    bands = np.split(lines, np.flatnonzero(np.diff(lines) > 1) + 1)
    rows = [band for band in bands if len(band) >= _LOWEST_ROW * menu.scale]
    if len(rows) != 1 or len(rows[0]) > 0.4 * len(grounds):
        return None
    return menu.area.y + round(float(rows[0].mean()) / menu.scale)


def _in_tree(elements: Sequence[Element], popup: Window, any_item: bool) -> Receiver | None:
    items = [e for e in elements if e.role == "menuitem" and e.box]
    items = [item for item in items if item.box and popup.bounds.contains(item.box.center)]
    chosen = [item for item in items if item.states & {"selected", "focused"}]
    if chosen and not any_item:
        return Receiver.of_element(chosen[-1])
    # Qt does not tell which item is highlighted, so it could be any of them.
    names = [item.name for item in items if "disabled" not in item.states]
    return Receiver("accessibility", "menuitem", _any_of(names)) if names else None


def _any_of(names: Sequence[str]) -> tuple[str, ...]:
    return " / ".join(names), *names
