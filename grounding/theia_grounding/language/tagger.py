"""Runs the small network that marks the words of a step. tools/step_model trains it.

It runs on NumPy, since the daemon understands descriptions too and does not load onnxruntime.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from theia_grounding.language import lexicon as lex
from theia_grounding.language.tokens import Token, Tokens

Numbers = NDArray[np.float32]

MODEL = Path(__file__).with_name("tagger.npz")
TAGS = ("other", "name", "role", "which", "value", "where", "more of where")
ACTIONS = ("click", "enter", "tick", "none")
LAYERS = 2
_CLASSES = {
    "role": {phrase[-1] for phrase in lex.ROLE_WORDS},
    "preposition": {phrase[0] for phrase in lex.PREPOSITIONS if len(phrase) == 1},
    "click": lex.CLICK_VERBS,
    "typing": lex.TYPE_VERBS,
    "verb": lex.PURPOSE_VERBS,
    "container": lex.CONTAINERS,
    "which": {*lex.COLOURS, *lex.ORDINALS, *lex.ACROSS, *lex.DOWN},
    "looks": lex.LOOKS | lex.STATES,
    "thing": lex.THINGS,
}
_ENDINGS = ("'s", "ing", "ed", "ly", "s")


def signs_of(token: Token) -> list[str]:
    """The word, then all that can be said of it without knowing it."""
    text, word = token.text, token.word.replace("’", "'")
    if token.quoted:
        return ["", "is quoted"]
    shapes = {
        "capitalised": text.lstrip("(")[:1].isupper(),
        "in capitals": text.isupper(),
        "a number": any(map(str.isdigit, text)),
        "a file": any(mark in word for mark in "._/@"),
        "hyphenated": "-" in word,
        "foreign": not word.isascii(),
        "opening": text[0] == "(",
        "elided": ".." in text or "…" in text,
    }
    return [
        word,
        *(f"is {shape}" for shape, holds in shapes.items() if holds),
        *(f"is a {name}" for name, words in _CLASSES.items() if word in words),
        *(f"ends in {ending}" for ending in _ENDINGS if word.endswith(ending)),
        *(f"before {mark}" for mark in ",.;:?)" if mark in text[-2:]),
    ]


@lru_cache(1024)
def tag(tokens: Tokens) -> tuple[Numbers, Numbers]:
    """For each token the chances of the TAGS, and for the whole step those of the ACTIONS."""
    rows, weights = _loaded()
    known = ([rows[sign] for sign in signs_of(token) if sign in rows] for token in tokens)
    x = np.array([weights["signs.weight"][each].sum(axis=0) for each in known])
    for layer in range(LAYERS):
        onward = _remembered(x, weights, f"l{layer}")
        x = np.hstack((onward, _remembered(x[::-1], weights, f"l{layer}_reverse")[::-1]))
    return _chances(x, weights, "tags"), _chances(x.max(axis=0), weights, "actions")


def _remembered(x: Numbers, weights: Mapping[str, Numbers], name: str) -> Numbers:
    """One direction of PyTorch's GRU."""
    inputs = x @ weights[f"memory.weight_ih_{name}"].T + weights[f"memory.bias_ih_{name}"]
    matrix, bias = weights[f"memory.weight_hh_{name}"], weights[f"memory.bias_hh_{name}"]
    states = [np.zeros(matrix.shape[1], np.float32)]
    for new in inputs.reshape(len(x), 3, -1):
        old = (matrix @ states[-1] + bias).reshape(3, -1)
        reset, keep = 0.5 + 0.5 * np.tanh((new[:2] + old[:2]) / 2)
        states.append(keep * states[-1] + (1 - keep) * np.tanh(new[2] + reset * old[2]))
    return np.array(states[1:])


def _chances(x: Numbers, weights: Mapping[str, Numbers], name: str) -> Numbers:
    odds = np.exp(x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True), np.float32)


@cache
def _loaded() -> tuple[dict[str, int], dict[str, Numbers]]:
    with np.load(MODEL) as stored:
        signs = stored["signs"].tobytes().decode().splitlines()
        weights = {name: stored[name].astype(np.float32) for name in stored if name != "signs"}
    return {sign: row for row, sign in enumerate(signs)}, weights
