"""Reads a control's state as it is now. None where it has no such state, or that cannot be told."""

import re
from typing import Literal

from theia_daemon.finding.field_pixels import inside, read_field
from theia_daemon.finding.inspector import Inspector
from theia_daemon.finding.targets import Found, refreshed
from theia_daemon.surfaces.surface import Surface
from theia_native import roles
from theia_native.labels import is_called

_ARROW = re.compile(r"\s*\W$|\s+\w$")
"""Read from pixels, a drop-down's arrow may be a sign or a letter."""


class ControlStates:
    def __init__(self, surface: Surface, inspector: Inspector) -> None:
        self._surface = surface
        self._inspector = inspector

    def tick(self, found: Found) -> Literal["checked", "unchecked", "mixed"] | None:
        if not found.in_tree:
            return None
        now = refreshed(self._surface, found).element
        if now.states & {"checked", "mixed"}:
            return "mixed" if "mixed" in now.states else "checked"
        has_tick = now.role in roles.TOGGLES | {"radio"} or "toggle" in now.actions
        return "unchecked" if has_tick else None

    def fold(self, found: Found) -> Literal["expanded", "collapsed"] | None:
        if not found.in_tree:
            return None
        now = refreshed(self._surface, found).element.states
        return "expanded" if "expanded" in now else "collapsed" if "collapsed" in now else None

    def is_selected(self, found: Found) -> bool | None:
        if not found.in_tree:
            return None
        return bool(refreshed(self._surface, found).element.states & {"checked", "selected"})

    def shows(self, found: Found, text: str) -> bool:
        """For a field or a drop-down. A button that opens a list may be named after its choice."""
        if found.in_tree:
            now = refreshed(self._surface, found).element
            if now.value is not None or now.role != "combobox":  # LibreOffice's tell no value.
                return is_called(now.name if now.value is None else now.value.strip("\ufffc"), text)
        box = found.element.box
        over = self._surface.window_at(box.center) if box else None
        if box is None or (over and over.kind == "popup"):
            return False
        read = read_field(self._inspector, self._inspector.look(inside(box)))
        is_alike = is_called(read.text, text) or is_called(_ARROW.sub("", read.text), text)
        return is_alike and read.confidence > 0
