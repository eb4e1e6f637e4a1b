"""Keeps typed text out of receipts and history when an application shows it back.

A title or label often repeats what was typed, whole or cut short. Only hashes are kept here.
"""

import threading

MASK = "[typed text]"
_RUN = 8
_SHORTEST = 4
_CAPACITY = 30_000


def _fold(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(c.lower()[0] for c in text)


class Redactor:
    """Hides any 8 characters in a row of recent text, and shorter texts from 4 up whole."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: set[int] = set()
        self._older: set[int] = set()
        self._lengths: frozenset[int] = frozenset()

    def learn(self, text: str) -> None:
        for line in _fold(text).replace("\t", "\n").split("\n"):
            piece = line.strip()
            size = min(_RUN, len(piece))
            if size < _SHORTEST:
                continue
            with self._lock:
                if len(self._recent) > _CAPACITY:
                    self._older, self._recent = self._recent, set()
                starts = range(min(len(piece) - size + 1, _CAPACITY))
                self._recent.update(hash(piece[start : start + size]) for start in starts)
                self._lengths |= {size}

    def scrub(self, text: str) -> str:
        folded, hidden = _fold(text), [False] * len(text)
        for size in self._lengths:
            for start in range(len(text) - size + 1):
                run = hash(folded[start : start + size])
                if run in self._recent or run in self._older:
                    hidden[start : start + size] = [True] * size
        return "".join(
            character if not hidden[i] else "" if i and hidden[i - 1] else MASK
            for i, character in enumerate(text)
        )
