"""Finds the one element under a point or with the focus, reading as little as possible."""

from dataclasses import replace

from theia_native.atspi import methods
from theia_native.atspi.application import Session, as_refs
from theia_native.atspi.containers import headers
from theia_native.atspi.nodes import Node, place
from theia_native.atspi.space import as_rect
from theia_native.atspi.vocabulary import MENUS, TEXT_FIELDS, Is, Role, state_bits
from theia_native.atspi.walk import Walk, read_chain, search
from theia_native.atspi.web import web_node_at
from theia_native.atspi.wire import Ref
from theia_native.geometry import Point

_MANY_CHILDREN = 80
_HAS_FOCUS = Is.FOCUSED | Is.FOCUSABLE | Is.VISIBLE


def node_at(session: Session, root: Node, point: Point) -> Node:
    """Goes by extents: the toolkits' own hit tests see through popovers and miss notebook pages."""
    parents = [root]
    seen = {root.ref}
    while parents:
        candidates = [n for n in _candidates(session, parents, point) if n.ref not in seen]
        seen.update(node.ref for node in candidates)
        parents = _enter(session, candidates, point)
    return _topmost(root, point) or root


def open_menu_item_at(session: Session, root: Node, point: Point) -> Node | None:
    """For where pop-ups are not known as windows, and so may lie over any point of their owner."""
    window = replace(root)
    Walk(session).expand(window)
    items = (node for node in window.subtree() if node.parent and node.parent.number in MENUS)
    return next((n for n in reversed(list(items)) if n.box and n.box.contains(point)), None)


def _candidates(session: Session, parents: list[Node], point: Point) -> list[Node]:
    nodes = []
    plain = []
    for node in parents:
        if node.number == Role.DOCUMENT_WEB and not node.in_web_page:
            plain.append(_enter_web_page(session, node, point))
        elif node.states & Is.MANAGES_DESCENDANTS:
            nodes += _ask_at(session, node, point)
            nodes += [node.child(ref) for ref in headers(session, node)]
        elif node.number != Role.LABEL or node.in_web_page:
            plain.append(node)
    answers = session.ask([(node.ref, methods.CHILDREN) for node in plain])
    for node, answer in zip(plain, answers, strict=True):
        refs = as_refs(answer)
        if len(refs) <= _MANY_CHILDREN:
            nodes += [node.child(ref) for ref in refs]
        elif not node.in_web_page:
            nodes += _ask_at(session, node, point)
    return nodes


def _ask_at(session: Session, node: Node, point: Point) -> list[Node]:
    return [node.child(ref) for ref in as_refs([session.get(node.ref, node.hit_test(point))])]


def _enter_web_page(session: Session, page: Node, point: Point) -> Node:
    node = leaf = web_node_at(session, page, point)
    while node is not page and node.parent:
        node.parent.children = [node]
        node = node.parent
    return leaf


def _enter(session: Session, candidates: list[Node], point: Point) -> list[Node]:
    """Attach and return those worth descending into."""
    toolkit = session.app.toolkit
    answers = session.ask([(node.ref, methods.EXTENTS) for node in candidates])
    for node, extents in zip(candidates, answers, strict=True):
        node.extents = as_rect(extents)
    near = [node for node in candidates if _may_hold(node, point)]
    rows = session.table((node.ref for node in near), methods.STATE, methods.ROLE)
    entered = []
    for node, (words, number) in zip(near, rows, strict=True):
        node.states, node.number = state_bits(words), number or 0
        place(node, toolkit)
        if node.parent and (node.is_current_tab or (node.box and node.box.contains(point))):
            node.parent.children.append(node)
            entered.append(node)
    return entered


def _may_hold(node: Node, point: Point) -> bool:
    """Allows for a correction to its position, which `place` makes once its role is known."""
    parent = node.parent
    if node.extents is None or parent is None:
        return node.may_hold_more
    if node.space.to_desktop(node.extents).contains(point) or parent.role == "tablist":
        return True
    theirs = parent.extents
    mine = node.extents
    return theirs is not None and (mine.width, mine.height) == (theirs.width, theirs.height)


def _topmost(node: Node, point: Point) -> Node | None:
    """Later siblings are drawn on top, but a bare container lets a click through to a control."""
    hits = []
    for child in reversed(node.children):
        if hit := _topmost(child, point):
            is_opaque = child.number in MENUS or child.states & Is.MODAL
            if is_opaque or _is_within_control(hit, node):
                return hit
            hits.append(hit)
    if hits:
        return max(hits, key=lambda hit: hit.role not in ("group", "other"))
    return node if node.box and node.box.contains(point) else None


def _is_within_control(node: Node | None, top: Node) -> bool:
    while node and node is not top:
        if node.is_interactive:
            return True
        node = node.parent
    return False


def path_from(node: Node, point: Point) -> list[Node]:
    """Upwards; without a control's own label, or a tab or menu title that is not at the point."""
    path = [node]
    path += [
        n for n in node.ancestors() if not n.is_interactive or (n.box and n.box.contains(point))
    ]
    for index, above in enumerate(path):
        if above.is_interactive:
            return path if above.role in ("listitem", "cell", "menu") else path[index:]
    return path


def focused_node(session: Session, root: Node) -> Node | None:
    """A field that had the focus is asked first, since typing asks again and again."""
    habits = session.app.habits
    if habits.last_field:
        node = read_chain(session, habits.last_field, root.space, root)
        if node.states & Is.FOCUSED and node.box and root.ref in (n.ref for n in node.ancestors()):
            return node
    ref = _search_focus(session, root)
    found = read_chain(session, ref, root.space, root) if ref else None
    habits.last_field = ref if found and found.role in TEXT_FIELDS else None
    return found


def _search_focus(session: Session, root: Node) -> Ref | None:
    """A container may claim the focus along with its child, so a field or the deepest wins."""
    if session.app.toolkit == "chromium":
        return next(reversed(search(session, root.ref, Is.FOCUSED)), None)
    level, seen = [root.ref], {root.ref}
    found = None
    while level:
        answers = session.ask([(ref, methods.CHILDREN) for ref in level])
        refs = [ref for answer in answers for ref in as_refs(answer) if ref not in seen]
        seen.update(refs)
        level = []
        for ref, words in zip(refs, session.ask([(r, methods.STATE) for r in refs]), strict=True):
            states = state_bits(words)
            if states & _HAS_FOCUS == _HAS_FOCUS:
                if states & Is.EDITABLE:
                    return ref
                found = ref
            if _may_hold_focus(states):
                level.append(ref)
    return found


def _may_hold_focus(states: int) -> bool:
    """Showing is not required, since the focus can be scrolled out of view."""
    is_closed_menu_or_tab = states & (Is.SELECTABLE | Is.SELECTED | Is.FOCUSABLE) == Is.SELECTABLE
    return bool(states & (Is.VISIBLE | Is.SELECTED)) and not (
        states & Is.MANAGES_DESCENDANTS or is_closed_menu_or_tab
    )
