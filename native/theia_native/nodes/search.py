"""Finds menu items and options by label, opening the menus that list theirs only when open."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence

from theia_native.desktop import Window
from theia_native.errors import ElementNotFoundError
from theia_native.labels import plain_label
from theia_native.nodes.provider import LEAF_ROLES, Node, Provider
from theia_native.roles import OPTIONS, Roles

_OPTIONS_AND_ROWS: Roles = OPTIONS | {"row"}
_MENU_ITEMS: Roles = frozenset({"menuitem"})
_CONTENT_ROLES: Roles = frozenset({"document", "table", "list", "tree", "textbox"})
_OPENING_S = 1.5
_POLL_S = 0.05
_MOST_NAMED = 30


class LabelSearch:
    def __init__(self, provider: Provider, window: Window, expand: Callable[[Node], None]) -> None:
        self._provider, self._window, self._expand = provider, window, expand
        self.opened: list[Node] = []
        """What the search had to expand, outermost first."""

    def option(self, container: Node, label: str) -> Node:
        return _choose(label, self._contents(container, _OPTIONS_AND_ROWS))

    def menu_item(self, root: Node, path: Sequence[str]) -> Node:
        tops = [root, *self._provider.popups(self._window)]
        item = _choose(path[0] if path else "", self._nearest(tops, _MENU_ITEMS, _CONTENT_ROLES))
        for label in path[1:]:
            item = _choose(label, self._contents(item, _MENU_ITEMS))
        return item

    def _contents(self, node: Node, roles: Roles) -> list[Node]:
        found = self._nearest([node], roles)
        node = self._provider.reread(node)
        if found or "expand" not in node.element.actions:
            return found
        already_open = {popup.key for popup in self._provider.popups(self._window)}
        self._expand(node)
        self.opened.append(node)
        deadline = time.monotonic() + _OPENING_S
        while not found and time.monotonic() < deadline:
            time.sleep(_POLL_S)
            popups = [p for p in self._provider.popups(self._window) if p.key not in already_open]
            found = self._nearest([self._provider.reread(node), *popups], roles)
        return found

    def _nearest(
        self, tops: Iterable[Node], roles: Roles, closed: Roles = frozenset()
    ) -> list[Node]:
        """The descendants in `roles` that are not inside one another, nor inside `closed` roles."""
        found, queue = [], deque(tops)
        seen = {top.key for top in queue}
        while queue:
            for child in self._provider.children(queue.popleft(), False):
                role = child.element.role
                if child.key in seen:
                    continue
                seen.add(child.key)
                if role in roles:
                    found.append(child)
                elif role not in closed and role not in LEAF_ROLES:
                    queue.append(child)
        return found


def _choose(label: str, candidates: Sequence[Node]) -> Node:
    """An exact label wins; "Save" never picks "Save As"."""
    named = [node for node in candidates if node.element.name]
    matches = [node for node in named if node.element.name == label] or [
        node for node in named if plain_label(node.element.name) == plain_label(label)
    ]
    if len(matches) == 1:
        return matches[0]
    # Options are often the user's own data, so only a menu's labels are listed.
    menu = [node.element.name for node in named if node.element.role in _MENU_ITEMS]
    offered = ", ".join(menu[:_MOST_NAMED])
    raise ElementNotFoundError(
        f"{len(matches) or 'No'} items have that label.",
        f"It has: {offered}." if offered else "Take a snapshot to see what is there.",
    )
