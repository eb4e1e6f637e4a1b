"""Finds the target in free wording, by the marks that a network puts on its words.

"The report should be under "Recent", so I'll open that tab" is read as 'the "Recent" tab'.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from theia_grounding.language import lexicon as lex
from theia_grounding.language.heads import role_at_end
from theia_grounding.language.labels import words_of
from theia_grounding.language.name_spans import may_be_target, names_in, with_topic
from theia_grounding.language.phrases import read_phrase
from theia_grounding.language.query import OWN_ROLE_ONLY, Query
from theia_grounding.language.tagger import ACTIONS, TAGS, tag
from theia_grounding.language.tokens import THE, Token, Tokens, text_of, tokenise

_SHORTEST = 4
"""Fewer words are as likely a label that is absent, such as "Check for Updates"."""
_CERTAINTY = 0.92
_IMPLIED: dict[str, lex.Kind] = {"enter": "field", "tick": "checkbox"}


@dataclass(frozen=True, slots=True)
class Step:
    """What a sentence says of its target. Its reasons and remarks are left out."""

    action: str
    name: Tokens
    role: Tokens
    which: Tokens
    value: Tokens
    where: Tokens
    is_counted_apart: bool
    """In 'the third option, "Split"', it is not the namesakes that are counted."""

    @property
    def is_spelt(self) -> bool:
        return any(token.is_name for token in self.name)

    def _may_overrule(self, query: Query) -> bool:
        return self.is_spelt or (bool(self.name) and query.kind in ("any", "button"))

    def corrected(self, readings: Iterable[Query]) -> Iterator[Query]:
        """Grammar may take a landmark for the target, or a caption for its field."""
        landmarks = {*words_of(text_of(self.where))} - {*words_of(text_of(self.name))}
        for query in readings:
            words = {*words_of(query.label)}
            if query.kind == "any" and self.action == "enter" and self.value:
                yield replace(query, kind="field")
            # A field that is only described goes by the caption beside it.
            elif not (words and words <= landmarks) or not self._may_overrule(query):
                yield query


@lru_cache(1024)
def steps_in(tokens: Tokens) -> tuple[Step, ...]:
    """One for each place where its name may begin and end, the longest name first."""
    if len(tokens) < _SHORTEST:
        return ()
    chances, actions = tag(tokens)
    action = ACTIONS[actions.argmax()]
    marks = [TAGS[best] for best in chances.argmax(axis=1)]
    spans = names_in(chances) if action != "none" else ()
    return tuple(
        _step(tokens, with_topic(tokens, span, marks), marks, action)
        for span in spans
        if may_be_target(tokens, span, marks, action)
    )


def _step(tokens: Tokens, span: slice, marks: list[str], action: str) -> Step:
    parts = _parts(tokens, marks, span)
    name, role, which, value = tokens[span], parts["role"], parts["which"], parts["value"]
    # "The lower of the two Add buttons" is the lower Add button.
    is_one_of = any(token.word in lex.FEW for token in tokens[: span.start][-1:])
    if is_one_of and role:
        role = (*role[:-1], *tokenise(re.sub(r"(?<=x)es$|s$", "", role[-1].word)))
    length = role_at_end(role)[0]
    if not name and 0 < length < len(role):
        name, role = role[:-length], role[-length:]  # "The search field".
    counts = bool(name or value) and any(token.word in lex.ORDINALS for token in which)
    is_next = is_one_of or (*which[-1:], *name[:1]) in {*pairwise(tokens)}
    apart = counts and not is_next
    return Step(action, name, role if length else (), which, value, parts["where"], apart)


def readings_of(step: Step) -> Iterator[Query]:
    name, value = text_of(step.name).rstrip(",;"), text_of(step.value)
    # One word alone, as in "put more files into the archive", may be no name.
    signs = sum(map(bool, (name, step.role, step.which or step.where)))
    if len(name) == 1 or not (step.is_spelt or value or signs > 1):
        return
    label = (Token(name or value, "", quoted=True),) if name or value else ()
    which = () if step.is_counted_apart else step.which
    for query in read_phrase((THE, *which, *label, *step.role, *step.where), commanded=True):
        # Which button of a section is meant may be in the words that were left out.
        is_told = which or any(r.required for r in query.relations) or step.action == "enter"
        if query.label == label[0].text if label else is_told:
            kind = _IMPLIED.get(step.action, "any") if query.kind == "any" else query.kind
            is_tick = kind in ("checkbox", "radio")
            yield replace(
                query,
                kind=kind,
                partial=bool(value and not name),
                aliases=(Query(value, partial=True),) if name and value else query.aliases,
                vague=query.vague or step.is_counted_apart,
                certainty=query.certainty * (OWN_ROLE_ONLY if is_tick else _CERTAINTY),
            )
    if name and len(value) > 1 and not step.is_spelt:
        # "Change the format from png to jpg", where it is captioned otherwise or not at all.
        yield from readings_of(replace(step, name=(), is_counted_apart=True))


def _parts(tokens: Tokens, marks: list[str], name: slice) -> dict[str, Tokens]:
    """The other marked words, as they would stand in one phrase."""
    parts: dict[str, Tokens] = dict.fromkeys(TAGS, ())
    for index, (token, marked) in enumerate(zip(tokens, marks, strict=True)):
        if not name.start <= index < name.stop and (token.word or token.quoted):
            text = token.text if token.quoted else token.text.strip(",.;()")
            plain = replace(token, text=token.word if marked == "where" else text)
            parts[marked.removeprefix("more of ")] += (plain,) if plain.text else ()
    return parts
