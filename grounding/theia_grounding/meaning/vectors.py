"""A vector for each English word. Its length says how much the word tells."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

FILE = Path(__file__).with_name("vectors.npz")
EFFECT = 0.05
"""Scales what a word's neighbours do to it, which makes that slower to learn than the word."""
_WORD = re.compile(r"[^\W\d_]{2,}|\b[az]\b(?= to|$)")
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))


def words_in(text: str, known: Container[str] = ()) -> list[str]:
    """An unknown word gives way to its stem, if that is known."""
    text = re.sub(r"['’]s\b|['’_&]", "", text.casefold())
    return [word if word in known else _stem(word, known) for word in _WORD.findall(text)]


def _stem(word: str, known: Container[str]) -> str:
    stems = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    return next((stem for stem in (word.replace("is", "iz"), *stems) if stem in known), word)


@cache
def _table() -> tuple[dict[str, int], NDArray[np.int8], Vectors]:
    with np.load(FILE) as stored:
        words = stored["words"].tobytes().decode().split()
        return {word: row for row, word in enumerate(words)}, stored["vectors"], stored["scales"]


def known_words() -> list[str]:
    return list(_table()[0])


@lru_cache(16_384)
def _vector(word: str) -> Vectors:
    rows, vectors, scales = _table()
    if word in rows:
        return np.asarray(vectors[rows[word]] * scales[rows[word]], np.float32)
    # A name or a rare word resembles only itself, and tells as much as any.
    drawn = np.random.default_rng(list(word.encode())).standard_normal(vectors.shape[1:])
    return unit(np.asarray(drawn, np.float32))


def word_vectors(text: str) -> Vectors:
    """One row a word."""
    rows, vectors, _ = _table()
    each = [_vector(word) for word in words_in(text, rows)]
    return np.array(each, np.float32).reshape(-1, vectors.shape[1])


def blend(words: Vectors) -> Vectors:
    """A text's meaning: the sum of its words', each as its two neighbours change it."""
    context, shift, effects = _blender()
    # What each word gives to the next, to itself and to the last.
    onward, own, back = unit(words) @ context
    own[1:] += onward[:-1]
    own[:-1] += back[1:]
    hidden = np.maximum(own + shift, 0)
    return unit(((1 + hidden @ effects[:, 0]) @ words) + hidden.sum(axis=0) @ effects[:, 1:])


@cache
def _blender() -> tuple[Vectors, Vectors, Vectors]:
    with np.load(FILE) as stored:
        context, shift, effects = (stored[n].astype("f") for n in ("context", "shift", "effects"))
    return context.reshape(3, -1, len(shift)), shift, EFFECT * effects


def unit(vectors: Vectors) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-6), np.float32)
