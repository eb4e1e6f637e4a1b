"""Searches a window's whole tree, with what is scrolled away laid out where it would be."""

import itertools
from dataclasses import dataclass

from theia_daemon.finding.locator import Lookup
from theia_daemon.finding.trees import as_control, read_tree, within
from theia_daemon.models.locating import Sought
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import is_browser
from theia_grounding.grounder import Grounder
from theia_grounding.types import Box, Control
from theia_native.desktop import Window
from theia_native.elements import Element, Tree, TreeQuery
from theia_native.geometry import Rect

_QUERY = TreeQuery(timeout=6.0, max_elements=10_000, include_offscreen=True)
_APART = 400
"""So far from each other that none is taken for another's caption."""


@dataclass(frozen=True)
class Match:
    element: Element
    confidence: float
    is_certain: bool
    """Otherwise only a look, once it is in view, can tell."""


class OutOfView:
    def __init__(self, surface: Surface, window: Window, grounder: Grounder) -> None:
        self.tree = read_tree(surface, window, _QUERY) or Tree(())
        self._page = "page" if is_browser(window) else None
        self._grounder = grounder
        self._elements = {element.handle: element for element in _scrollable(self.tree)}
        # GTK 3 does not say where a widget is until some of it shows.
        spare = (Rect(0, y, 100, 20) for y in itertools.count(10**6, _APART))
        self.controls = [
            as_control(element, _box(element.box or element.extent or next(spare)))
            for element in self._elements.values()
        ]

    def control(self, sought: Sought, lookup: Lookup) -> Match | None:
        """Not one that the look has seen and passed over, unless its container was out of view."""
        assert sought.target is not None
        hit = self._grounder.among(self.controls, sought.target, sought.within or self._page)
        if hit.status == "ambiguous" and lookup.result.targets[0].status == "not_found":
            rivals = [self._elements[control.key] for control in hit.candidates]
            if all(rival.extent for rival in rivals) or not self.landmark(sought, *rivals):
                raise lookup.ambiguous(f"{len(rivals)} controls that are out of view")
        if hit.control is None:
            return None
        seen = {control.key for control in lookup.tree.controls}
        if hit.control.key in seen and not sought.within:
            return None
        return self._match(hit.control, hit.confidence or 0)

    def container(self, sought: Sought, lookup: Lookup) -> Match | None:
        assert sought.target is not None
        hit = self._grounder.container(self.controls, sought.target, sought.within or self._page)
        if hit.status == "ambiguous":
            raise lookup.ambiguous(f"{len(hit.candidates)} lists or sections")
        return self._match(hit.control, 1) if hit.control and hit.control.key else None

    def landmark(self, sought: Sought, *rivals: Element) -> Element | None:
        """What is out of view and is named in the description, as a field's caption is."""
        names = {rival.name for rival in rivals}
        away = (e for e in self._elements.values() if e.box is None and e.name not in names)
        named = [c for e in away if (c := as_control(e, Box(0, 0, 1, 1))).name]
        for words in filter(None, (sought.target, sought.within)):
            if mentioned := self._grounder.mentioned(named, words):
                return self._elements[mentioned.key]
        return None

    def _match(self, control: Control, confidence: float) -> Match | None:
        element = self._elements[control.key]
        is_whole = self.tree.truncated in (None, "large_container")
        is_certain = is_whole and (element.extent or element.box) is not None
        return Match(element, confidence, is_certain) if is_certain or not element.box else None


def _scrollable(tree: Tree) -> list[Element]:
    """Without what a closed menu, list, tab or expander holds, which scrolling does not show."""
    closed = {
        e.handle
        for e in tree.elements
        if e.role in ("menu", "menuitem", "combobox")
        or "collapsed" in e.states
        or (e.role == "tab" and "selected" not in e.states)
    }
    hidden = (e for e in tree.elements if e.parent in closed and e.box is None)
    inside = set(within(tree.elements, hidden))
    return [element for element in tree.elements if element not in inside]


def _box(rect: Rect) -> Box:
    return Box(rect.x, rect.y, rect.right, rect.bottom)
