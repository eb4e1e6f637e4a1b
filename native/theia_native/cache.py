"""The one bounded cache. It keeps what was used last, and threads may share it."""

from __future__ import annotations

import math
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Budget:
    """A limit on entries and on their weight, which several caches may share.

    One cache may use all of it. When it is spent, the cache that uses the most gives way, and none
    is pushed below an equal share.
    """

    def __init__(self, entries: int, weight: float = math.inf) -> None:
        self.max_entries = entries
        self.max_weight = weight
        self.entries = 0
        self.weight = 0
        self.lock = threading.Lock()
        self.users: set[Cache[Any, Any]] = set()
        """The caches that hold something."""

    def share(self, entries: int, weight: int) -> float:
        return max(entries / self.max_entries, weight / self.max_weight)


class Cache(Generic[K, V]):
    def __init__(
        self, budget: Budget | int, weigh: Callable[[V], int] = lambda _: 0, keep: int = 1
    ) -> None:
        """A number is a budget of that many entries. `put` never drops the newest `keep`."""
        self.weight = 0
        self.hits = self.misses = 0
        self._budget = Budget(budget) if isinstance(budget, int) else budget
        self._weigh = weigh
        self._keep = keep
        self._entries: OrderedDict[K, V] = OrderedDict()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: K) -> V | None:
        with self._budget.lock:
            if key not in self._entries:
                self.misses += 1
                return None
            self.hits += 1
            self._entries.move_to_end(key)
            return self._entries[key]

    def put(self, key: K, value: V) -> list[V]:
        """Returns what was dropped to make room. A budget of no entries drops the value itself."""
        budget = self._budget
        if not budget.max_entries:
            return [value]
        with budget.lock:
            self._remove(key)
            self._entries[key] = value
            self._count(1, self._weigh(value))
            dropped: list[Any] = []
            while budget.share(budget.entries, budget.weight) > 1 and (giver := self._giver()):
                dropped.append(giver._remove(next(iter(giver._entries))))
            return dropped

    def pop(self, key: K) -> V | None:
        with self._budget.lock:
            return self._remove(key)

    def items(self) -> list[tuple[K, V]]:
        """The one used longest ago first."""
        with self._budget.lock:
            return list(self._entries.items())

    def clear(self) -> None:
        with self._budget.lock:
            for key in list(self._entries):
                self._remove(key)

    def _remove(self, key: K) -> V | None:
        if key not in self._entries:
            return None
        value = self._entries.pop(key)
        self._count(-1, -self._weigh(value))
        return value

    def _count(self, entries: int, weight: int) -> None:
        budget = self._budget
        self.weight += weight
        budget.entries += entries
        budget.weight += weight
        (budget.users.add if self._entries else budget.users.discard)(self)

    def _giver(self) -> Cache[Any, Any] | None:
        users = self._budget.users
        able = (cache for cache in users if cache is not self or len(self) > self._keep)
        largest = max(able, key=Cache._share, default=None)
        return largest if largest is not None and largest._share() * len(users) > 1 else None

    def _share(self) -> float:
        return self._budget.share(len(self), self.weight)
