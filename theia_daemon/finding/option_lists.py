"""The options that a list shows now, and the list that a drop-down opens."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from theia_daemon.finding.inspector import Inspector
from theia_daemon.finding.targets import Found
from theia_daemon.surfaces.surface import Surface
from theia_daemon.surfaces.windows import popups_of
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element, Tree
from theia_native.errors import ElementNotFoundError
from theia_native.geometry import Rect
from theia_native.labels import Labelled, choose_option

_OPTIONS = roles.OPTIONS | {"cell"}
_MIN_ROW_HEIGHT = 10
"""Less of a row than this is a sliver at the list's edge."""
_BORDER = 2


@dataclass(frozen=True)
class OptionList:
    inspector: Inspector
    window: Window | None
    area: Rect

    @property
    def popup(self) -> Window | None:
        return self.window if self.window and self.window.kind == "popup" else None

    def find(self, label: str) -> Found | None:
        tree = self.inspector.tree(self.window)
        options = [e for e in _shown_options(tree) if e.box and self.area.contains(e.box.center)]
        with contextlib.suppress(ElementNotFoundError):
            labelled = [Labelled(e, e.name) for e in options or self._in_pixels()]
            option = choose_option(labelled, label, "list")
            return Found(self.window, option, tree if options else None)
        return None

    def _in_pixels(self) -> list[Element]:
        frame = self.inspector.look(self.area.grow(-_BORDER if self.popup else 0))
        texts = self.inspector.read(frame.image)
        return [Element("", "text", text.text, frame.to_desktop(text.box)) for text in texts]


def _shown_options(tree: Tree) -> Sequence[Element]:
    """Of a row and the cell in it that has its name, the row."""
    shown = [e for e in tree.elements if e.box and e.box.height >= _MIN_ROW_HEIGHT and e.name]
    options = {e.handle: e for e in shown if e.role in _OPTIONS}
    return [
        e
        for e in options.values()
        if (above := options.get(e.parent or "")) is None or above.name != e.name
    ]


def opened_since(
    surface: Surface, inspector: Inspector, window: Window | None, owner: Element
) -> Callable[[], OptionList | None]:
    """Notes how things are now. What it returns gives the drop-down's list, once that is open."""
    earlier = {e.handle for e in _shown_options(inspector.tree(window))}

    def opened() -> OptionList | None:
        for popup in popups_of(window, surface.stack()) if window else ():
            if owner.box and popup.bounds.grow(owner.box.height).intersect(owner.box):
                return OptionList(inspector, popup, popup.bounds)
        # A page draws its own, and under Wayland pop-ups are not known as windows.
        options = _shown_options(inspector.tree(window))
        new = [e.box for e in options if e.box and e.handle not in earlier]
        return OptionList(inspector, window, Rect.around(new)) if new else None

    return opened
