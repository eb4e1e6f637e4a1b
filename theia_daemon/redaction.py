"""Keeps typed text out of receipts and history when an application shows it back.

A title or label often repeats what was typed, whole or cut short. Only hashes are kept here.
"""

import threading
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

MASK = "[typed text]"
_RUN = 8
_SHORTEST = 4
_CAPACITY = 30_000
_SCREEN_TEXT_FIELDS = ("title", "name", "label", "description", "reason")


def _fold(text: str) -> str:
    """Lower case of the same length, so that positions carry over."""
    lowered = text.lower()
    return lowered if len(lowered) == len(text) else "".join(c.lower()[0] for c in text)


def _is_whole_words(text: str, start: int, end: int) -> bool:
    neighbours = text[max(0, start - 1) : start] + text[end : end + 1]
    return not any(c.isascii() and c.isalnum() for c in neighbours)


def _models_in(value: Any) -> Iterator[BaseModel]:
    if isinstance(value, BaseModel):
        yield value
        value = list(vars(value).values())
    if isinstance(value, list):
        for item in value:
            yield from _models_in(item)


class Redactor:
    """Hides any 8 characters in a row of recent text, and texts of 4 to 7 that stand alone."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._recent: set[int] = set()
        self._older: set[int] = set()
        self._lengths: frozenset[int] = frozenset()
        self._innocent: set[int] = set()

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
        """A text that passed once passes again: it was there before the typing, and is no echo."""
        if hash(text) in self._innocent:
            return text
        hidden = self._echoes(text)
        if not any(hidden):
            if len(self._innocent) > _CAPACITY:
                self._innocent = set()
            self._innocent.add(hash(text))
        return "".join(
            character if not hidden[i] else "" if i and hidden[i - 1] else MASK
            for i, character in enumerate(text)
        )

    def scrub_answers(self, *answers: Any) -> None:
        """In place."""
        for model in _models_in(list(answers)):
            for name in _SCREEN_TEXT_FIELDS:
                if isinstance(text := vars(model).get(name), str):
                    setattr(model, name, self.scrub(text))

    def _echoes(self, text: str) -> list[bool]:
        folded, hidden = _fold(text), [False] * len(text)
        for size in self._lengths:
            for start in range(len(text) - size + 1):
                run, end = hash(folded[start : start + size]), start + size
                typed = run in self._recent or run in self._older
                if typed and (size == _RUN or _is_whole_words(text, start, end)):
                    hidden[start:end] = [True] * size
        return hidden
