"""Measures of how well a control answers a wish. The ranking weighs them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein

from theia_grounding.language import lexicon as lex
from theia_grounding.language.glossary import english_for
from theia_grounding.language.labels import words_of
from theia_grounding.meaning.uses import uses_of
from theia_grounding.meaning.vectors import Vectors, blend, unit, word_vectors, words_in
from theia_native import roles
from theia_native.roles import Role

_LONGEST = 200
_SLIGHT = 0.2
_OF_WORDS = 28
_TICKS = frozenset({"checkbox", "radio", "switch"})
_SETTING = lex.TYPE_VERBS | {"set", "choose", "pick", "change", "give", "how", "select", "limit"}
_DESTROYING = frozenset(
    {"delete", "remove", "erase", "wipe", "clear", "discard", "uninstall", "minus", "empty"}
)
_OPPOSITES = [
    [frozenset(side.split()) for side in pair.split(" / ")]
    for pair in (
        "next following forward ahead / previous back before earlier backward backwards",
        "first beginning / last end", "up higher / down lower", "left / right", "in / out",
        "bigger larger enlarge magnify increase maximize / smaller shrink decrease minimize",
        "open / close", "lock locking / unlock unlocking", "import / export", "undo / redo",
        "upload uploads / download downloads", "add insert create new / remove delete erase",
        "start play resume begin / stop pause halt", "connect / disconnect",
        "width wide / height tall",
        "accept allow / reject deny decline", "subscribe / unsubscribe", "read / unread",
        "install / uninstall", "encrypt / decrypt", "copy cut / paste", "ascending / descending",
    )
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Text:
    words: frozenset[str]
    each: Vectors
    """A unit vector for each word."""
    weights: Vectors
    whole: Vectors


@lru_cache(4096)
def text_of(text: str) -> Text:
    vectors = word_vectors(text[:_LONGEST])
    weights = np.linalg.norm(vectors, axis=1)
    return Text(frozenset(words_in(text)), unit(vectors), weights, blend(vectors))


@dataclass(frozen=True, slots=True)
class Offer:
    """What a control says of itself."""

    name: str
    role: Role
    tooltip: str = ""
    shown: str = ""

    @property
    def label(self) -> Text:
        return text_of(english_for(self.name) or self.name)

    @property
    def uses(self) -> list[Text]:
        return _uses(self.name, self.tooltip, self.shown)


@lru_cache(4096)
def _uses(name: str, tooltip: str, shown: str) -> list[Text]:
    name = english_for(name) or name
    said = (name, *uses_of(name), *filter(None, (tooltip, f"{name} {shown}")))
    return [text_of(each) for each in said]


def nearness(wish: Text, offer: Offer) -> float:
    return max(float(wish.whole @ use.whole) for use in offer.uses)


def is_opposite(wish: Text, offer: Offer) -> bool:
    """Word vectors put opposites close together."""
    said, label = wish.words, offer.label.words
    is_negated = said & lex.NEGATIONS and not label & lex.NEGATIONS
    if is_negated and said & label and offer.role != "checkbox":
        return True  # "Don't print".
    return any(
        said & one and label & other and not said & other and not label & one
        for pair in _OPPOSITES
        for one, other in (pair, pair[::-1])
    )


def differs_in_harm(wish: Text, offer: Offer) -> bool:
    """Whether just one of the two is about destroying something."""
    if offer.label.words & _DESTROYING and offer.role not in _TICKS:
        return not wish.words & (_DESTROYING | {"rid", "throw", "drop"})
    return "delete" in wish.words and not offer.label.words & _DESTROYING


def is_other_label(words: str, offer: Offer) -> bool:
    """Whether the wish is the label with a word changed or moved, and so some other label."""
    said, label = words_of(words), words_of(offer.name)
    if any(word.isdigit() and word not in label for word in said) and any(map(str.isdigit, label)):
        return True
    if len(said) != len(label) or len(label) <= 2:
        return False
    return sorted(said) == sorted(label) or Levenshtein.distance(said, label) <= len(label) // 3


def measures(words: str, offer: Offer, elsewhere: Vectors) -> list[float]:
    """`elsewhere` says how well each word is met by anything on the screen."""
    wish, label, uses = text_of(words), offer.label, offer.uses
    if not len(wish.each) or not len(label.each):
        return [*[0.0] * _OF_WORDS, *_of_role(words, offer)]
    best = max(uses, key=lambda use: float(wish.whole @ use.whole))
    label_met, use_met = met(label, wish), met(best, wish)
    wish_met = np.max([met(wish, use) for use in uses], axis=0)
    leads = float(wish.each[0] @ label.each[0])
    is_said = float(_worst(label_met, label) < _SLIGHT)
    is_pressed = float(
        offer.role in roles.BUTTONS | roles.ITEMS | {"icon", "text", "menuitem", "link", "tab"}
    )
    return [
        float(wish.whole @ label.whole),
        float(wish.whole @ best.whole),
        float(wish.whole @ unit(np.sum([use.whole for use in uses], axis=0))),
        _mean(label_met, label),
        _mean(use_met, best),
        _mean(met(wish, label), wish),
        _mean(wish_met, wish),
        float((1 - wish_met[0]) * wish.weights[0]),  # Its verb.
        _worst(np.maximum(wish_met, elsewhere), wish),
        _mean(np.maximum(elsewhere - wish_met, 0), wish),
        float(wish_met[wish.weights.argmax()]),
        _worst(label_met, label),
        _worst(use_met, best),
        _worst(wish_met, wish),
        float(np.log1p(label.weights @ (label_met > 0.6))),
        float(np.log(len(label.each))),
        float(len(uses) > 3),
        float(is_opposite(wish, offer)),
        float(is_other_label(words, offer)),
        leads,
        leads * is_pressed,
        float(wish.each[0] @ best.each[0]) if len(best.each) else 0.0,
        is_said,
        is_said * float(len(label.each) > 1),
        is_said * float(label.weights.sum()),
        is_said * (1 - leads) * is_pressed,
        float(wish_met[-1]),
        float(np.log1p(wish.weights.sum())),
        *_of_role(words, offer),
    ]


def _of_role(words: str, offer: Offer) -> list[float]:
    sets = float(words.casefold().partition(" ")[0] in _SETTING)
    takes_value = float(offer.role in roles.TAKE_TEXT | {"combobox", "slider"})
    return [
        takes_value,
        takes_value * sets,
        float(offer.role in _TICKS),
        float(offer.role in roles.BUTTONS),
        float(offer.role == "icon"),
        float(offer.role == "menu"),
        float(offer.role in {"label", "heading"}),
    ]


def met(text: Text, other: Text) -> Vectors:
    """For each word, how like it the likest of the other's is."""
    return np.asarray((text.each @ other.each.T).max(axis=1, initial=0), np.float32)


def _mean(likeness: Vectors, text: Text) -> float:
    return float(likeness @ text.weights / max(text.weights.sum(), 1e-6))


def _worst(likeness: Vectors, text: Text) -> float:
    """How much the most telling word that is left over tells."""
    return float(((1 - likeness) * text.weights).max(initial=0))
