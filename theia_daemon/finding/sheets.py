"""A spreadsheet's Name Box, which shows the selected range and selects one that is typed there."""

import re
from collections.abc import Sequence

from theia_daemon.finding.inspector import Inspector
from theia_daemon.finding.targets import Found
from theia_daemon.models.actions.gestures import CELL_RANGE
from theia_daemon.surfaces.surface import Surface
from theia_grounding.types import Box, Text
from theia_native.desktop import Window
from theia_native.elements import Element, TreeQuery
from theia_native.geometry import Rect

_PARTS = re.compile(r"[A-Za-z]+|[0-9]+")
_NOTHING = Text("", Box(0, 0, 0, 0), 0)
_CORNER = 420
"""It lies within this distance of the window's top and left, above the numbers of the rows."""


def name_box(surface: Surface, inspector: Inspector, window: Window) -> Found | None:
    """None unless the window shows a sheet: another field may hold something like an address."""
    corner = Rect(window.client.x, window.client.y, _CORNER, _CORNER).intersect(window.client)
    assert corner is not None
    tree = surface.elements.tree(window, TreeQuery()) if surface.has_trees else None
    if tree and any(e.role == "cell" and CELL_RANGE.match(e.name) for e in tree.elements):
        fields = [e for e in tree.elements if e.role == "textbox" and e.box]
        fields = [e for e in fields if e.box and corner.contains(e.box.origin)]
        if boxes := [e for e in fields if CELL_RANGE.match(e.value or "")]:
            return Found(window, min(boxes, key=lambda e: e.box.x if e.box else 0), tree)
    frame = inspector.look(corner)
    texts = sorted(inspector.read(frame.image), key=lambda text: text.box.y1)
    for text in texts:
        if CELL_RANGE.match(text.text) and _has_row_numbers(texts, text):
            return Found(window, Element("", "textbox", "", frame.to_desktop(text.box)))
    return None


def _has_row_numbers(texts: Sequence[Text], address: Text) -> bool:
    under = (t for t in texts if t.box.y1 > address.box.y2 and t.box.x1 < address.box.x2 + 20)
    numbers = {int(text.text) for text in under if text.text.isdecimal()}
    return any({number + 1, number + 2} <= numbers for number in numbers)


def shown_at(inspector: Inspector, box: Element) -> str:
    """From pixels, where only the place of an earlier, perhaps shorter address is known."""
    assert box.box is not None
    area = box.box.grow(box.box.height // 2)
    frame = inspector.look(Rect(area.x, area.y, max(area.width, 10 * box.box.height), area.height))
    return min(inspector.read(frame.image), key=lambda t: t.box.x1, default=_NOTHING).text


def is_same(shown: str, cells: str) -> bool:
    """D5:B2 is shown as B2:D5, and B2:B2 as B2."""
    return set(_PARTS.findall(shown)) == set(_PARTS.findall(cells))
