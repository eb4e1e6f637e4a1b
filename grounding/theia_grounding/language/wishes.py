"""Tells what a description wants done, where it does not spell out a name."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from theia_grounding.language import lexicon as lex
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.language.steps import steps_in
from theia_grounding.language.tokens import Tokens, phrase_at, skip, text_of, tokenise

_PROSE = frozenset(
    {
        "the",
        "a",
        "an",
        "this",
        "that",
        "these",
        "those",
        "my",
        "me",
        "i",
        "it",
        "how",
        "what",
        "where",
    }
)
_ASKING = [
    ("where", "do", "i"), ("where", "can", "i"), ("where", "i"), ("where", "to"),
    ("how", "do", "i"), ("something", "to"), ("the", "place", "to"), ("a", "way", "to"),
]  # fmt: skip
_SHORTEST = 3


@dataclass(frozen=True, slots=True)
class Wish:
    words: str
    query: Query
    """What else is said of the control. It has no label."""
    may_decide: bool
    """False for a name, such as "Save All": no other name will do for it, however alike."""


@lru_cache(1024)
def wish_in(description: str) -> Wish:
    tokens = skip(tokenise(description), lex.LEAD_INS - {"next", "first", "right", "left"})
    tokens = tokens[phrase_at(tokens, 0, _ASKING) :] or tokens
    if not tokens:
        return Wish("", Query(""), may_decide=False)
    head = head_of(description)
    names_control = tokens[0].word in lex.CLICK_VERBS | lex.DETERMINERS or _ends_in_role(tokens)
    if names_control or any(token.quoted for token in tokens):
        # "Click the crossed arrows to shuffle the songs".
        labels = dict.fromkeys(query.label for query in (head, *head.aliases[-1:]))
        words = " ".join((*labels, _as_order(head.purpose))).strip()
        is_spelt = any(t.is_name for t in tokenise(" ".join(labels))) or _has_quotation(tokens)
        rest = replace(head, label="", aliases=(), certainty=1)
        return Wish(words or description, rest, bool(head.purpose) and not is_spelt)
    is_titled = sum(token.text[0].isupper() for token in tokens[1:]) > (len(tokens) - 1) // 3
    is_prose = not description[0].isupper() or any(token.word in _PROSE for token in tokens)
    # "From the home folder" is no order, and "Tick the box for Limit uploads" spells a name.
    is_titled |= tokens[0].stands_out and (tokens[0].word,) in lex.PREPOSITIONS
    is_titled |= any(step.value or text_of(step.name)[:1].isupper() for step in steps_in(tokens))
    is_long = len(tokens) >= _SHORTEST or (len(tokens) == 2 and tokens[1].word.endswith("ing"))
    return Wish(text_of(tokens), Query(""), is_long and is_prose and not is_titled)


def head_of(description: str) -> Query:
    """The reading that leaves least in the label."""
    readings = [q for q in understand(description)[1:] if not q.partial] or [Query(description)]
    return min(readings, key=lambda q: (len(q.label.split()), q.kind == "any"))


def _as_order(purpose: str) -> str:
    """ "Stops the music" and "stopping the music" as "stop the music"."""
    verb, space, rest = purpose.partition(" ")
    stems = (verb[:-1], verb[:-2], verb[:-3], verb[:-4], verb[:-3] + "e")
    is_inflected = verb.endswith(("s", "ing")) and verb not in lex.PURPOSE_VERBS
    return next((s for s in stems if is_inflected and s in lex.PURPOSE_VERBS), verb) + space + rest


def _ends_in_role(tokens: Tokens) -> bool:
    kind = lex.ROLE_WORDS.get((tokens[-1].word,))
    is_order = any(token.word in _PROSE | {"another"} for token in tokens[1:])
    return kind not in (None, "item", "text", "any") and not is_order


def _has_quotation(tokens: Tokens) -> bool:
    return any(token.quoted for token in tokens)
