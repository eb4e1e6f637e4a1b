"""Names controls for callers, and keeps the platform's objects for the most recently seen."""

import itertools
import secrets
import threading
from collections.abc import Hashable
from dataclasses import replace

from theia_native.cache import Cache
from theia_native.elements import Element, Tree
from theia_native.nodes.provider import Node, stale


class Handles:
    def __init__(self, capacity: int = 30_000) -> None:
        # The prefix keeps a handle from an earlier connection from naming a control of this one.
        prefix = secrets.token_hex(3)
        self._unused = (f"{prefix}-{number}" for number in itertools.count())
        self._by_key: dict[Hashable, str] = {}
        self._nodes: Cache[str, Node] = Cache(capacity)
        self._lock = threading.Lock()  # Keeps the two in step.

    def publish(
        self, node: Node, *, values: bool = True, parent: str | None = None, depth: int = 0
    ) -> Element:
        """The node's element as callers see it."""
        value = node.element.value if values and node.element.role != "password" else None
        return replace(
            node.element,
            handle=self._remember(node),
            value=value and value[: Tree.VALUE_CHARS],
            parent=parent,
            depth=depth,
        )

    def node(self, handle: str) -> Node:
        if node := self._nodes.get(handle):
            return node
        raise stale()

    def _remember(self, node: Node) -> str:
        with self._lock:
            handle = self._by_key[node.key] = self._by_key.get(node.key) or next(self._unused)
            for dropped in self._nodes.put(handle, node):
                del self._by_key[dropped.key]
            return handle
