"""Finds the one element under a point or with the focus, reading as little as possible."""

from theia_native.atspi import methods
from theia_native.atspi.application import Session, as_ref, as_refs
from theia_native.atspi.containers import headers
from theia_native.atspi.nodes import Node, drawn_state, place
from theia_native.atspi.space import as_rect
from theia_native.atspi.vocabulary import MENUS, Is, Role, state_bits
from theia_native.atspi.walk import read_chain, search
from theia_native.atspi.wire import Ref
from theia_native.geometry import Point

_MANY_CHILDREN = 80


def node_at(session: Session, root: Node, point: Point) -> Node:
    """Goes by extents: the toolkits' own hit tests see through popovers and miss notebook pages."""
    parents = [root]
    seen = {root.ref}
    while parents:
        candidates = [n for n in _candidates(session, parents, point) if n.ref not in seen]
        seen.update(node.ref for node in candidates)
        parents = _enter(session, candidates, point)
    return _topmost(root, point) or root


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
    """Only the browser knows a page's stacking order. Its first answer is a guess by extents."""
    session.get(page.ref, page.hit_test(point))
    hit = as_ref(session.get(page.ref, page.hit_test(point))) or page.ref
    leaf = read_chain(session, hit, page.space, page)
    node = leaf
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
        holds_page = node.number == Role.PAGE_TAB and node.states & Is.SELECTED
        if node.parent and node.box and (node.box.contains(point) or holds_page):
            node.parent.children.append(node)
            entered.append(node)
    return entered


def _may_hold(node: Node, point: Point) -> bool:
    """Allows for a correction to its position, which `place` makes once its role is known."""
    parent = node.parent
    if node.extents is None or parent is None:
        return False
    if node.space.to_desktop(node.extents).contains(point) or parent.role == "tablist":
        return True
    theirs = parent.extents
    return bool(theirs) and (node.extents.width, node.extents.height) == (
        theirs and (theirs.width, theirs.height)
    )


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


def control_of(node: Node, point: Point) -> list[Node]:
    """The path from `node` up, without a control's own label and without tabs beside the point."""
    path = [node]
    path += [n for n in node.ancestors() if n.role != "tab" or (n.box and n.box.contains(point))]
    for index, above in enumerate(path):
        if above.is_interactive:
            return path if above.role in ("listitem", "cell", "menu") else path[index:]
    return path


def focused_ref(session: Session, root: Node) -> Ref | None:
    """Qt also marks the current tab and cell as focused, so a field is preferred, then depth."""
    if session.app.toolkit == "chromium":
        return next(reversed(search(session, root.ref, Is.FOCUSED)), None)
    drawn = drawn_state(session.app.toolkit)
    level, seen = [root.ref], {root.ref}
    found: list[Ref] = []
    while level:
        answers = session.ask([(ref, methods.CHILDREN) for ref in level])
        refs = [ref for answer in answers for ref in as_refs(answer) if ref not in seen]
        seen.update(refs)
        level = []
        for ref, words in zip(refs, session.ask([(r, methods.STATE) for r in refs]), strict=True):
            states = state_bits(words)
            if states & Is.FOCUSED and states & Is.EDITABLE and states & drawn:
                return ref
            if states & Is.FOCUSED and states & drawn:
                found.append(ref)
            if states & drawn and not states & Is.MANAGES_DESCENDANTS:
                level.append(ref)
    return found[-1] if found else None
