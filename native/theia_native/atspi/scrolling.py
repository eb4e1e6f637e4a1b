"""Brings an element into view."""

from theia_native.atspi import methods
from theia_native.atspi.application import Session
from theia_native.atspi.nodes import Node
from theia_native.atspi.space import as_rect
from theia_native.atspi.vocabulary import Role
from theia_native.atspi.walk import Walk
from theia_native.geometry import Rect

_STEPS = 24


def scroll_into_view(session: Session, node: Node) -> bool:
    """Whether it is now in view. Only browsers scroll on request; the rest go by scroll bar."""
    if node.box and node.extents and node.box == node.space.to_desktop(node.extents):
        return True
    if node.in_web_page:
        return bool(session.act(node.ref, methods.SCROLL_TO))
    for area in node.ancestors():
        if area.box and area.extents and (bars := _scroll_bars(session, area)):
            return all(_bisect(session, node, area.extents, bar) for bar in bars)
    return node.box is not None


def _scroll_bars(session: Session, area: Node) -> list[Node]:
    Walk(session).expand(area, 2 if session.app.toolkit == "qt" else 1)  # Qt wraps each in a box.
    return [node for node in area.subtree() if node.number == Role.SCROLL_BAR]


def _bisect(session: Session, node: Node, view: Rect, bar: Node) -> bool:
    """A bar counts pixels, rows or lines as it likes, so its value is searched for."""
    assert bar.extents
    vertical = bar.extents.height > bar.extents.width
    ((low, value, high),) = session.table(
        [bar.ref], methods.MINIMUM, methods.NUMBER, methods.MAXIMUM
    )
    for _ in range(_STEPS):
        extents = as_rect(session.get(node.ref, methods.EXTENTS))
        if extents is None or value is None:
            return False
        direction = _direction(extents, view, vertical)
        if direction == 0:
            return True
        low, high = (value, high) if direction > 0 else (low, value)
        value = (low + high) / 2
        session.act(bar.ref, methods.set_number(value))
    return False


def _direction(box: Rect, view: Rect, vertical: bool) -> int:
    """Which way the bar must move: 0 once the box, or the middle of a larger one, is in view."""
    start, end, first, last = (
        (box.y, box.bottom, view.y, view.bottom)
        if vertical
        else (box.x, box.right, view.x, view.right)
    )
    if end - start > (last - first) // 2:
        start = end = (start + end) // 2
    return (end > last) - (start < first)
