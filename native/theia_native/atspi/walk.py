"""Reads the shape of a tree, a level at a time, with each level's calls in one batch."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from theia_native.atspi import libreoffice, methods
from theia_native.atspi.application import AppClient, Toolkit, as_ref, as_refs
from theia_native.atspi.clipping import Clipper
from theia_native.atspi.containers import SMALL_CONTAINER, children_in_view
from theia_native.atspi.nodes import Node, drawn_state, place
from theia_native.atspi.prose import add_prose
from theia_native.atspi.space import Space, as_rect
from theia_native.atspi.vocabulary import Is, RoleNumber, state_bits
from theia_native.atspi.wire import Ref
from theia_native.roles import Roles

Cut = Literal["deadline", "max_elements", "large_container"]

_LEAVES: Roles = frozenset({"label", "separator", "scrollbar", "progressbar", "slider"})
_BATCH = 400
_MAX_ANCESTORS = 200
_ALL, _CANONICAL_ORDER = 1, 1


class Walk:
    """Hidden subtrees cost one call each, and are not entered."""

    def __init__(
        self,
        client: AppClient,
        *,
        offscreen: bool = False,
        max_nodes: float = math.inf,
        stop_at: float = math.inf,
    ) -> None:
        self.cut: Cut | None = None
        self._client = client
        self._offscreen = offscreen
        self._max_nodes = max_nodes
        self._stop_at = stop_at
        self._kept = 0
        self._large: list[Node] = []
        self._seen: set[Ref] = set()
        self._web_children: dict[Ref, list[Ref]] = {}

    def has_seen(self, ref: Ref) -> bool:
        return ref in self._seen

    def expand(self, root: Node, levels: float = math.inf) -> None:
        """Give `root`, which has been read, its descendants."""
        self._seen.add(root.ref)
        root.children = []
        self._descend(self._children_of([root]), levels)
        # These come last, so that a deadline costs cells rather than the controls around them.
        while self._large and levels == math.inf and not self._is_spent():
            self.cut = "large_container"
            node = self._large.pop()
            refs = self._unseen(children_in_view(self._client, node))
            self._descend([node.child(ref) for ref in refs], levels)
        add_prose(self._client, root.subtree())

    def _descend(self, candidates: list[Node], levels: float) -> None:
        while candidates:
            parents = []
            for start in range(0, len(candidates), _BATCH):
                if self._is_spent():
                    return
                parents += self._admit(candidates[start : start + _BATCH])
            levels -= 1
            candidates = self._children_of(parents) if levels else []

    def _is_spent(self) -> bool:
        if self._kept >= self._max_nodes:
            self.cut = "max_elements"
        elif self._kept and time.monotonic() > self._stop_at:
            self.cut = "deadline"
        return self.cut in ("max_elements", "deadline")

    def _admit(self, candidates: list[Node]) -> list[Node]:
        client = self._client
        wanted = drawn_state(client.app.toolkit) | (Is.VISIBLE if self._offscreen else 0)
        states = client.ask([(node.ref, methods.STATE) for node in candidates])
        for node, words in zip(candidates, states, strict=True):
            node.states = state_bits(words)
        drawn = [node for node in candidates if node.states & wanted or node.may_hold_more]
        rows = client.table((node.ref for node in drawn), methods.ROLE, methods.EXTENTS)
        for node, (number, extents) in zip(drawn, rows, strict=True):
            node.number, node.extents = number or 0, as_rect(extents)
        _place_all(client, drawn)
        kept = []
        for node in drawn:
            if node.parent and self._keeps(node):
                node.parent.children.append(node)
                kept.append(node)
        self._kept += len(kept)
        return kept

    def _keeps(self, node: Node) -> bool:
        # Neither a web page's containers nor a GTK 3 tab need surround their content.
        if node.is_drawn or node.in_web_page or node.is_current_tab:
            return True
        claims_to_be_drawn = node.states & drawn_state(self._client.app.toolkit)
        if self._client.app.toolkit == "gecko":
            # A pop-up's holder takes up no room, and a tab behind others is not scrolled away.
            has_a_place = node.extents and node.number != RoleNumber.SCROLL_PANE
            return bool(claims_to_be_drawn or (self._offscreen and has_a_place))
        is_elsewhere = node.extents if claims_to_be_drawn else node.states & Is.VISIBLE
        return self._offscreen and bool(is_elsewhere)

    def _children_of(self, parents: list[Node]) -> list[Node]:
        lists: dict[Ref, list[Ref]] = {}
        for node in parents:
            if node.number == RoleNumber.DOCUMENT_WEB and node.ref not in self._web_children:
                self._index_web_page(node)
            if node.ref in self._web_children:
                lists[node.ref] = self._web_children[node.ref]
            elif node.states & Is.MANAGES_DESCENDANTS and self._is_large(node):
                self._large.append(node)
                lists[node.ref] = []
            elif _is_leaf(node, self._client.app.toolkit):
                lists[node.ref] = []
        rest = [node.ref for node in parents if node.ref not in lists]
        answers = self._client.ask([(ref, methods.CHILDREN) for ref in rest])
        lists.update(zip(rest, map(as_refs, answers), strict=True))
        return [node.child(ref) for node in parents for ref in self._unseen(lists[node.ref])]

    def _unseen(self, refs: Iterable[Ref]) -> Iterable[Ref]:
        for ref in refs:
            if ref not in self._seen:
                self._seen.add(ref)
                yield ref

    def _is_large(self, node: Node) -> bool:
        count = self._client.get(node.ref, methods.CHILD_COUNT) or 0
        return not 0 <= count <= SMALL_CONTAINER

    def _index_web_page(self, page: Node) -> None:
        """One search finds all that is on screen, even a fixed bar whose parent scrolled away."""
        showing = None if self._offscreen else search(self._client, page.ref, Is.SHOWING)
        if not showing:
            return
        self._web_children.update({ref: [] for ref in (page.ref, *showing)})
        parents = self._client.ask([(ref, methods.PARENT) for ref in showing])
        for ref, parent in zip(showing, parents, strict=True):
            self._web_children.get(parent, self._web_children[page.ref]).append(ref)


def _is_leaf(node: Node, toolkit: Toolkit) -> bool:
    """Whether asking for its children would be a wasted call."""
    if node.in_web_page:
        return False
    return node.role in _LEAVES or (
        toolkit in ("gtk3", "qt") and node.role in ("checkbox", "radio")
    )


def search(client: AppClient, root: Ref, state: int) -> list[Ref]:
    """The descendants with a state. Only for web pages: it would visit a sheet's every cell."""
    rule: tuple[object, ...] = ([state, 0], _ALL, {}, _ALL, [], _ALL, [], _ALL, False)
    return as_refs(client.get(root, methods.MATCHES.given(rule, _CANONICAL_ORDER, 0, True)))


def read_nodes(client: AppClient, nodes: Sequence[Node]) -> None:
    """Read and place each, drawn or not. Parents come before their children."""
    rows = client.table((node.ref for node in nodes), methods.STATE, methods.ROLE, methods.EXTENTS)
    for node, (words, number, extents) in zip(nodes, rows, strict=True):
        node.states, node.number, node.extents = state_bits(words), number or 0, as_rect(extents)
    _place_all(client, nodes)


def _place_all(client: AppClient, nodes: Sequence[Node]) -> None:
    if client.app.toolkit == "gtk4":  # A popover has no role of its own, but a telling action.
        plain = [node for node in nodes if node.number == RoleNumber.FILLER]
        actions = client.ask([(node.ref, methods.ACTION_NAME.given(0)) for node in plain])
        for node, action in zip(plain, actions, strict=True):
            if action == "default.activate":
                node.number = RoleNumber.POPUP_MENU
    libreoffice.recognise(client, nodes)
    clipper = Clipper(client)
    for node in nodes:
        place(node, client.app.toolkit)
        clipper.cut(node)


def read_chain(client: AppClient, ref: Ref, space: Space, top: Node | None = None) -> Node:
    """The node for `ref`, under its ancestors up to `top` or else its top-level window."""
    refs: list[Ref] = []
    above: Ref | None = ref
    while above and above.path != methods.ROOT_PATH and len(refs) < _MAX_ANCESTORS:
        if top and above == top.ref:
            break
        refs.append(above)
        above = as_ref(client.get(above, methods.PARENT))
    parent = top if top and above == top.ref else None
    nodes = []
    for link in reversed(refs):
        parent = Node(link, parent, space)
        nodes.append(parent)
    read_nodes(client, nodes)
    if (
        top
        and len(nodes) > 1
        and nodes[0].parent is None
        and nodes[1].number == RoleNumber.ROOT_PANE
    ):
        _restore_panels(client, top, nodes[1:])
    return parent or Node(ref, None, space, states=Is.DEFUNCT)


def _restore_panels(client: AppClient, top: Node, chain: list[Node]) -> None:
    """LibreOffice's root pane names a phantom window as its parent, not the panel around it."""
    window = replace(top)
    Walk(client).expand(window, 3)
    if twin := next((node for node in window.subtree() if node.ref == chain[0].ref), None):
        chain[0].parent = twin.parent
        _place_all(client, chain)
