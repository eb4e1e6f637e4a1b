"""Reads a window into a Tree."""

import time

from theia_native import roles
from theia_native.atspi.application import Application
from theia_native.atspi.describe import as_element, describe_tree
from theia_native.atspi.nodes import Node, place
from theia_native.atspi.vocabulary import ROLE_NAMES
from theia_native.atspi.walk import Walk
from theia_native.atspi.window_matching import MatchedWindow, top_levels
from theia_native.elements import Element, Tree, TreeQuery
from theia_native.roles import Roles

_WALK_SHARE = 0.35
"""Of the time allowed. Describing what was found takes longer than finding it."""
_NODES_PER_ELEMENT = 3
_NAMED_BY_CONTENT: Roles = roles.INTERACTIVE | {"heading"}
_STRUCTURE: Roles = frozenset({"group", "other", "separator", "label", "image", "row"})


def read_tree(matched: MatchedWindow, root: Node, query: TreeQuery) -> Tree:
    client = matched.client
    walk = Walk(
        client,
        offscreen=query.include_offscreen,
        max_nodes=query.max_elements * _NODES_PER_ELEMENT + 100,
        stop_at=client.deadline - (1 - _WALK_SHARE) * (client.deadline - time.monotonic()),
    )
    walk.expand(root)
    if root is matched.root:
        _add_popups(matched, walk)
    describe_tree(client, list(root.subtree()), values=query.values)
    elements, too_deep = _flatten(client.app, root, query)
    if len(elements) > query.max_elements:
        return Tree(tuple(elements[: query.max_elements]), "max_elements")
    return Tree(tuple(elements), walk.cut or ("max_depth" if too_deep else None))


def _add_popups(matched: MatchedWindow, walk: Walk) -> None:
    """Context menus are top-level windows that name no owner, so those over the window count."""
    root, client = matched.root, matched.client
    for top in top_levels(client):
        popup = top.node
        if walk.has_seen(popup.ref) or top.title:
            continue
        popup.space = root.space
        place(popup, client.app.toolkit)
        if popup.box and root.box and popup.box.intersect(root.box):
            walk.expand(popup)
            if any(node.role in ("menuitem", "listitem", "cell") for node in popup.subtree()):
                root.children += popup.children


def _flatten(app: Application, root: Node, query: TreeQuery) -> tuple[list[Element], bool]:
    elements: list[Element] = []
    listed: set[str] = set()
    too_deep = False
    stack: list[tuple[Node, Element | None]] = [(root, None)]
    while stack:
        node, above = stack.pop()
        if above is None or _is_worth_listing(app, node, above, query):
            depth = above.depth + 1 if above else 0
            if query.max_depth is not None and depth > query.max_depth:
                too_deep = True
                continue
            parent = above.handle if above else None
            above = as_element(app, node, values=query.values, parent=parent, depth=depth)
            if above.handle not in listed:  # A sheet's merged cell is found more than once.
                listed.add(above.handle)
                elements.append(above)
        stack.extend((child, above) for child in reversed(node.children))
    return elements, too_deep


def _is_worth_listing(app: Application, node: Node, above: Element, query: TreeQuery) -> bool:
    """Layout boxes are not, nor is the label that a control is already named after."""
    is_nowhere = app.toolkit == "gecko" and node.extents is None
    if not node.is_drawn and (is_nowhere or not query.include_offscreen):
        return False
    if node.role not in _STRUCTURE:
        return True
    if node.role == "label" and above.role in ("textbox", "password", "combobox"):
        return False  # A field's content is its value, never a name.
    if node.role == "group" and node.in_web_page and ROLE_NAMES.get(node.number) == "cell":
        return False
    is_named_after_it = above.role in _NAMED_BY_CONTENT and node.name in above.name
    return bool(node.name or (node.role == "image" and node.description)) and not is_named_after_it
