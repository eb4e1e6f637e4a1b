"""Makes labels of a page's words in Firefox, which gives them no objects of their own.

They are the text of their paragraph, where one character stands for each of its children.
"""

from collections.abc import Iterable, Iterator

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, as_refs
from theia_native.atspi.clipping import Clipper
from theia_native.atspi.nodes import Node, Run, place
from theia_native.atspi.space import Space, as_rect
from theia_native.atspi.vocabulary import VALUE_INPUTS, Is, RoleNumber
from theia_native.roles import Roles

_CHILD = "\ufffc"
_PADDING = "\ufeff"
"""It follows each character that takes two units of UTF-16."""
_BULLETS = "•◦▪■ "
_HOLD_NO_PROSE: Roles = VALUE_INPUTS | roles.TAKE_TEXT | {"label", "image", "row", "table"}


def add_prose(client: AppClient, nodes: Iterable[Node]) -> None:
    """Puts each node's labels among its children, in reading order."""
    labels = read_prose(client, nodes)
    holders = [node for node in labels if node.children]
    answers = client.ask([(node.ref, methods.CHILDREN) for node in holders])
    orders = dict(zip(holders, answers, strict=True))
    for node, own in labels.items():
        places = {ref: index + 0.5 for index, ref in enumerate(as_refs(orders.get(node)))}
        node.children = sorted(
            node.children + own, key=lambda n: n.run.gap if n.run else places.get(n.ref, 0)
        )


def read_prose(client: AppClient, nodes: Iterable[Node]) -> dict[Node, list[Node]]:
    """The labels of those that have any."""
    if client.app.toolkit != "gecko":
        return {}
    holders = [node for node in nodes if _may_hold_prose(node)]
    texts = client.ask([(node.ref, methods.GET_TEXT.given(0, -1)) for node in holders])
    labels = [
        label
        for node, text in zip(holders, texts, strict=True)
        for label in _labels(node, text or "")
    ]
    boxes = client.ask(
        [
            (n.ref, methods.TEXT_EXTENTS.given(n.run.start, n.run.end, methods.SCREEN_COORDINATES))
            for n in labels
            if n.run
        ]
    )
    clipper = Clipper(client)
    found: dict[Node, list[Node]] = {}
    for label, extents in zip(labels, boxes, strict=True):
        if (rect := as_rect(extents)) and label.parent:
            label.extents = Space(1 / client.app.pixel_scale).to_desktop(rect)
            place(label, "gecko")
            clipper.cut(label)
            found.setdefault(label.parent, []).append(label)
    return found


def _may_hold_prose(node: Node) -> bool:
    """What is in a field is its value, and never a name."""
    is_in_field = node.states & Is.EDITABLE or any(n.role in roles.FIELDS for n in node.ancestors())
    return node.role not in _HOLD_NO_PROSE and not is_in_field


def _labels(node: Node, text: str) -> Iterator[Node]:
    states = node.states & (Is.ENABLED | Is.VISIBLE | Is.SHOWING)
    offset = 0
    for index, piece in enumerate(text.split(_CHILD)):
        if words := piece.strip().lstrip(_BULLETS).rstrip(_PADDING):
            start = offset + piece.index(words)
            run = Run(index, start, start + len(words))
            name = words.replace(_PADDING, "")
            yield Node(node.ref, node, node.space, states, RoleNumber.STATIC, name=name, run=run)
        offset += len(piece) + 1
