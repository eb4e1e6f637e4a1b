"""Reads a control's state as it is now. None where it has no such state, or that cannot be told."""

from typing import Literal

from theia_daemon.finding.inspector import Inspector
from theia_daemon.finding.pixel_states import PixelStates
from theia_daemon.finding.targets import Found, refreshed
from theia_daemon.surfaces.surface import Surface
from theia_native import roles
from theia_native.labels import is_called


class ControlStates:
    def __init__(self, surface: Surface, inspector: Inspector) -> None:
        self._surface = surface
        self._inspector = inspector

    def tick(self, found: Found) -> Literal["checked", "unchecked", "mixed"] | None:
        if not found.in_tree:
            return self.drawn(found).tick()
        now = refreshed(self._surface, found).element
        if now.states & {"checked", "mixed"}:
            return "mixed" if "mixed" in now.states else "checked"
        has_tick = now.role in roles.TOGGLES | {"radio"} or "toggle" in now.actions
        return "unchecked" if has_tick else None

    def fold(self, found: Found) -> Literal["expanded", "collapsed"] | None:
        if not found.in_tree:
            return read[0] if (read := self.drawn(found).fold()) else None
        now = refreshed(self._surface, found).element.states
        return "expanded" if "expanded" in now else "collapsed" if "collapsed" in now else None

    def is_selected(self, found: Found) -> bool | None:
        if not found.in_tree:
            return self.drawn(found).is_selected()
        return bool(refreshed(self._surface, found).element.states & {"checked", "selected"})

    def shows(self, found: Found, text: str) -> bool:
        """For a field or a drop-down. A button that opens a list may be named after its choice."""
        if found.in_tree:
            now = refreshed(self._surface, found).element
            if now.value is not None or now.role != "combobox":  # LibreOffice's tell no value.
                return is_called(now.name if now.value is None else now.value.strip("\ufffc"), text)
        return found.element.box is not None and self.drawn(found).shows(text)

    def drawn(self, found: Found) -> PixelStates:
        return PixelStates(self._surface, self._inspector, found.window, found.element)
