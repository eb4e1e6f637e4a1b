"""Finds what is in view in a table or list that is too long to ask for its children."""

from collections.abc import Iterable

from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, as_refs
from theia_native.atspi.nodes import Node
from theia_native.atspi.space import as_rect
from theia_native.atspi.wire import Ref
from theia_native.geometry import Point, Rect

SMALL_CONTAINER = 300

_PITCH = 8
_PROBE_LINES = 3
_MAX_HEADERS = 64


def children_in_view(client: AppClient, container: Node) -> list[Ref]:
    """Probes by position, since a sheet's indices overflow and its rows can be hidden or frozen."""
    area = container.box
    if area is None:
        return []
    # A sheet has no gaps. Elsewhere one line may run down an indent or between icons.
    count = 1 if container.is_sheet else _PROBE_LINES
    lines = [area.x + min(24, area.width // 2) * (1 + line * 2) for line in range(count)]
    down = (Point(x, y) for x in lines for y in range(area.y + 2, area.bottom, _PITCH))
    rows = sorted({box.center.y for box in _boxes(client, container, area, down)})
    across = (Point(x, y) for y in rows[:count] for x in range(area.x + 2, area.right, _PITCH))
    columns = sorted({box.center.x for box in _boxes(client, container, area, across)})
    cells = _hits(client, container, (Point(x, y) for y in rows for x in columns))
    return list(dict.fromkeys([*headers(client, container), *cells]))


def _hits(client: AppClient, container: Node, points: Iterable[Point]) -> list[Ref]:
    hits = as_refs(
        client.ask(
            [(container.ref, container.hit_test(point, client.app.pixel_scale)) for point in points]
        )
    )
    return [ref for ref in dict.fromkeys(hits) if ref != container.ref]


def _boxes(client: AppClient, container: Node, area: Rect, points: Iterable[Point]) -> list[Rect]:
    answers = client.ask([(ref, methods.EXTENTS) for ref in _hits(client, container, points)])
    boxes = (container.space.to_desktop(rect) for rect in map(as_rect, answers) if rect)
    return [part for box in boxes if (part := box.intersect(area))]


def headers(client: AppClient, container: Node) -> list[Ref]:
    """GTK 3 and Qt list their column headers first, and find none by position."""
    if container.is_sheet:
        return []
    if methods.TABLE not in (client.get(container.ref, methods.INTERFACES) or ()):
        return []
    count = min(client.get(container.ref, methods.COLUMN_COUNT) or 0, _MAX_HEADERS)
    return as_refs(
        client.ask([(container.ref, methods.CHILD_AT.given(i)) for i in range(count + 1)])
    )
