"""Runs of text: which objects hold them, where they are drawn, and selecting them."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from theia_native.atspi import methods
from theia_native.atspi.application import BROWSERS, AppClient, as_ref, as_refs
from theia_native.atspi.clipping import Clipper
from theia_native.atspi.nodes import Node, Run, place
from theia_native.atspi.space import as_rect
from theia_native.atspi.values import has_text, mark_masked_entries, read_texts
from theia_native.atspi.vocabulary import Is, RoleNumber
from theia_native.atspi.walk import read_nodes
from theia_native.atspi.wire import Ref
from theia_native.errors import UnsupportedError
from theia_native.geometry import Rect
from theia_native.text_runs import Span

CHOSEN = -1
"""The `gap` of a run that was asked for by its offsets."""
_CHILD = "\ufffc"
_MOST_OBJECTS = 5000
_LONGEST_LINE = 120
_IN_LINE = frozenset({"link", "label"})


class Piece(NamedTuple):
    """Some of one object's own text. Without a node, the break between two blocks."""

    node: Node | None
    offset: int
    """In the toolkit's units."""
    text: str
    is_utf16: bool = False
    """Qt, LibreOffice and Java count an emoji twice."""

    def offset_of(self, index: int) -> int:
        head = self.text[:index]
        return self.offset + (len(head.encode("utf-16-le")) // 2 if self.is_utf16 else len(head))


_BREAK = Piece(None, 0, "\n")


def read_pieces(client: AppClient, root: Node) -> list[Piece]:
    """All the text in and under it, in reading order. Never a password's."""
    texts: dict[Node, tuple[str, bool]] = {}
    level, count = [root], 0
    while level:
        if (count := count + len(level)) > _MOST_OBJECTS:
            raise UnsupportedError(
                f"That document has more than {_MOST_OBJECTS} parts.", "Name a section of it."
            )
        for node, found in zip(level, client.table(_refs(level), methods.INTERFACES), strict=True):
            node.interfaces = found[0] or []
        mark_masked_entries(client, level)
        own = [node for node in level if has_text(node)]
        lengths = client.table(_refs(own), methods.CHARACTER_COUNT)
        for node, text, (length,) in zip(own, read_texts(client, own, None), lengths, strict=True):
            texts[node] = text, length != len(text)
        for node in level:
            node.children = _children(client, node, texts.get(node, ("",))[0])
        level = [child for node in level for child in node.children if child.ref != node.ref]
        read_nodes(client, level)
        level = [node for node in level if node.states & Is.VISIBLE or node.in_web_page]
    return list(_pieces(root, texts))


def _refs(nodes: Sequence[Node]) -> list[Ref]:
    return [node.ref for node in nodes]


def _children(client: AppClient, node: Node, text: str) -> list[Node]:
    """In a page, one character of the text stands for each. A missing one is the node itself."""
    if text and client.app.toolkit in BROWSERS:
        calls = [(node.ref, methods.LINK.given(index)) for index in range(text.count(_CHILD))]
        links = [as_ref(link) or node.ref for link in client.ask(calls)]
        objects = client.ask([(link, methods.LINKED_OBJECT) for link in links])
        return [node.child(as_ref(each) or node.ref) for each in objects]
    if text or node.role == "password" or node.is_sheet:
        return []
    if not 0 < (client.get(node.ref, methods.CHILD_COUNT) or 0) <= _MOST_OBJECTS:
        return []
    return [node.child(ref) for ref in as_refs(client.get(node.ref, methods.CHILDREN))]


def _pieces(node: Node, texts: dict[Node, tuple[str, bool]]) -> Iterator[Piece]:
    text, is_utf16 = texts.get(node, ("", False))
    offset, children = 0, iter(node.children)
    for own in text.split(_CHILD) if node.children else [text]:
        piece = Piece(node, offset, own, is_utf16)
        offset = piece.offset_of(len(own)) + 1
        if own:
            yield piece
        for child in filter(None, [next(children, None)]) if text else children:
            edge = [] if text and child.role in _IN_LINE else [_BREAK]
            yield from (*edge, *_pieces(child, texts), *edge)


def stretches(pieces: Sequence[Piece], span: Span) -> dict[Node, Span]:
    """What each object holds of a span of all the pieces' text."""
    held: dict[Node, Span] = {}
    position = 0
    for piece in pieces:
        start, end = max(span[0] - position, 0), min(span[1] - position, len(piece.text))
        if piece.node and start < end:
            begins = held[piece.node][0] if piece.node in held else piece.offset_of(start)
            held[piece.node] = begins, piece.offset_of(end)
        position += len(piece.text)
    return held


def as_label(client: AppClient, node: Node, start: int, end: int) -> Node:
    states = node.states & (Is.ENABLED | Is.VISIBLE | Is.SHOWING)
    states |= Is.SELECTED if _is_selected(client, node, start, end) else 0
    label = Node(node.ref, node, node.space, states, RoleNumber.STATIC, run=Run(CHOSEN, start, end))
    label.extents = _first_line(client, node, start, end)
    place(label, client.app.toolkit)
    Clipper(client).cut(label)
    if node.is_interactive:  # A field scrolls its own text.
        label.box = label.box and node.box and label.box.intersect(node.box)
    return label


def _first_line(client: AppClient, node: Node, start: int, end: int) -> Rect | None:
    offsets = range(start, min(end, start + _LONGEST_LINE))
    calls = [methods.CHARACTER_EXTENTS.given(at, methods.SCREEN_COORDINATES) for at in offsets]
    boxes = list(filter(None, map(as_rect, client.ask([(node.ref, call) for call in calls]))))
    line = list(takewhile(lambda box: boxes[0].y <= box.center.y < boxes[0].bottom, boxes))
    return Rect.around(line) if line else None


def _is_selected(client: AppClient, node: Node, start: int, end: int) -> bool:
    """With nothing more of this object's own words."""
    if not client.get(node.ref, methods.SELECTION_COUNT):
        return False
    first, last = sorted(client.get(node.ref, methods.SELECTED_RANGE) or (0, 0))
    if first > start or last < end:
        return False
    beyond = [span for span in ((first, start), (end, last)) if span[0] < span[1]]
    extra = client.ask([(node.ref, methods.GET_TEXT.given(*span)) for span in beyond])
    return all(text and not text.strip(_CHILD + "\n") for text in extra)


def select(client: AppClient, node: Node, run: Run) -> None:
    """Toolkits answer as they like, so the caller reads it back."""
    # Firefox would keep what is selected elsewhere, and GTK 4 cannot change a selection.
    client.act(node.ref, methods.SET_CARET.given(run.start))
    if client.app.toolkit != "gtk4" and client.get(node.ref, methods.SELECTION_COUNT):
        client.act(node.ref, methods.SET_SELECTION.given(0, run.start, run.end))
    else:
        client.act(node.ref, methods.ADD_SELECTION.given(run.start, run.end))
