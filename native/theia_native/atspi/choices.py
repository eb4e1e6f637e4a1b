"""Finds options and menu items by label, whether or not they are on screen."""

from collections.abc import Sequence
from itertools import pairwise

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import Session, as_refs
from theia_native.atspi.describe import describe_path
from theia_native.atspi.nodes import Node
from theia_native.atspi.vocabulary import Is, RoleNumber
from theia_native.atspi.walk import Walk, read_nodes
from theia_native.errors import ElementNotFoundError, UnsupportedError
from theia_native.labels import plain_label
from theia_native.roles import Roles

_MAX_OPTIONS = 5000
_LISTED = 30
_OPTIONS_AND_CELLS: Roles = roles.OPTIONS | {"cell"}


def find_option(session: Session, owner: Node, label: str) -> Node:
    options: list[Node] = []
    level = [owner]
    while level:
        children = [child for node in level for child in _children(session, node)]
        options += [child for child in children if child.role in _OPTIONS_AND_CELLS]
        level = [child for child in children if child.role in ("menu", "list", "group", "row")]
    if not options:
        raise UnsupportedError(
            f"This {owner.role} lists no options.", "Click it open, then take a snapshot."
        )
    # What an option is called is the screen's text, so it stays out of the error.
    return _pick(session, options, label, f"This {owner.role} has no option with that label.")


def find_menu_item(session: Session, root: Node, path: Sequence[str]) -> Node:
    Walk(session).expand(root)
    items = [n for bar in root.subtree() if bar.number == RoleNumber.MENU_BAR for n in bar.children]
    if not items:
        raise UnsupportedError(
            "This window has no menu bar in its accessibility tree.",
            "Press the button that opens its menu, then take a snapshot.",
        )
    item = _pick(session, items, path[0], f"The menu bar has no {path[0]!r}.", listed=True)
    for above, label in pairwise(path):
        items = _children(session, item)
        if len(items) == 1 and items[0].number == RoleNumber.POPUP_MENU:
            items = _children(session, items[0])
        item = _pick(session, items, label, f"The menu {above!r} has no {label!r}.", listed=True)
    return item


def _children(session: Session, node: Node) -> list[Node]:
    count = session.get(node.ref, methods.CHILD_COUNT) or 0
    if not 0 <= count <= _MAX_OPTIONS:
        raise UnsupportedError(
            f"This {node.role} has more than {_MAX_OPTIONS} entries.",
            "Scroll to the entry, and select it from a new snapshot.",
        )
    children = [node.child(ref) for ref in as_refs(session.get(node.ref, methods.CHILDREN))]
    read_nodes(session, children)
    return children


def _pick(
    session: Session, nodes: list[Node], label: str, failure: str, *, listed: bool = False
) -> Node:
    """An exact label first; then one that differs only in case, an ellipsis or a shortcut."""
    for node, name in zip(nodes, session.ask([(n.ref, methods.NAME) for n in nodes]), strict=True):
        node.name = (name or "").strip()
        if session.app.toolkit == "gtk4":
            describe_path(session, [node])
    nodes = [node for node in nodes if node.name]
    matches = [node for node in nodes if node.name == label] or [
        node for node in nodes if plain_label(node.name) == plain_label(label)
    ]
    if matches:
        return max(matches, key=lambda node: bool(node.states & Is.VISIBLE))
    names = ", ".join(node.name for node in nodes[:_LISTED])
    raise ElementNotFoundError(
        failure, f"It has: {names}." if listed and names else "Check the label in a snapshot."
    )
