"""What each word of a description may be there for, with no one reading taken as the right one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from theia_grounding.language import lexicon as lex
from theia_grounding.language.heads import role_at_end
from theia_grounding.language.labels import words_of
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.language.tagger import ACTIONS, TAGS, Numbers, tag
from theia_grounding.language.tokens import tokenise
from theia_grounding.language.wishes import head_of, wish_in

_LONGEST, _BARE = 60, 3
_NAME, _ROLE, _VALUE, _WHERE, _MORE = map(
    TAGS.index, ("name", "role", "value", "where", "more of where")
)


@dataclass(frozen=True, slots=True)
class Clues:
    description: str
    words: tuple[str, ...]
    naming: Numbers
    """For each word, the chance that it says what the target is."""
    placing: Numbers
    """That it says where it is."""
    spelt: Numbers
    """Whether it is written as words on the screen are."""
    head: Query
    kinds: frozenset[lex.Kind]
    typing: float
    ticking: float
    ordering: float
    """The chance that it tells to use a control, and does not only speak of one."""
    is_purpose: bool

    @property
    def spelt_name(self) -> Numbers:
        """Whether each word is spelt, and may be a part of the target's name."""
        return self.spelt * (self.naming > 0.2)

    def words_by(self, chances: Numbers) -> str:
        return " ".join(word for word, p in zip(self.words, chances, strict=True) if p > 0.4)


@lru_cache(1024)
def is_sentence(description: str) -> bool:
    """It says more than a name and a role."""
    words = sum(len(words_of(token.text)) for token in tokenise(description)[:_LONGEST])
    return words - len(words_of(head_of(description).label)) > _BARE


@lru_cache(1024)
def clues_in(description: str) -> Clues:
    """The grammar and the tagger have one vote each."""
    tokens = tokenise(description)[:_LONGEST] or tokenise("?")
    head, wish, (tags, actions) = head_of(description), wish_in(description), tag(tokens)
    owners = [at for at, token in enumerate(tokens) for _ in words_of(token.text)]
    words = tuple(word for token in tokens for word in words_of(token.text))

    def among(texts: Iterable[str]) -> Numbers:
        held = {word for text in texts for word in words_of(text)}
        return np.array([word in held for word in words], np.float32)

    named = among(query.label for query in (head, *head.aliases))
    placed = among(relation.anchor for relation in head.relations)
    marked = tags[owners]
    roles = [token for token, each in zip(tokens, tags, strict=True) if each.argmax() == _ROLE]
    kinds = {role_at_end(tuple(roles))[1], *(query.kind for query in understand(description))}
    is_first_plain = not tokens[0].quoted and (len(tokens) > 3 or tokens[0].word in lex.CLICK_VERBS)
    return Clues(
        description,
        words,
        naming=np.mean([named, marked[:, _NAME] + marked[:, _VALUE]], axis=0),
        placing=np.mean([placed, marked[:, _WHERE] + marked[:, _MORE]], axis=0),
        spelt=np.array(
            [tokens[at].is_name and (at > 0 or not is_first_plain) for at in owners], "f"
        ),
        head=head,
        kinds=frozenset(kind for kind in kinds if kind and kind != "any"),
        typing=float(actions[ACTIONS.index("enter")]),
        ticking=float(actions[ACTIONS.index("tick")]),
        ordering=1 - float(actions[ACTIONS.index("none")]) * (len(tokens) > _BARE),
        is_purpose=wish.may_decide and not wish.query.purpose,
    )
