"""Understands a noun phrase: "the second Edit button in the row for Invoices".

Labels hold the same words as the grammar around them ("Add to Cart", "First name", "New tab"), so
a phrase has several readings. They come longest label first, and a label is only ever shortened
where the wording shows that the rest is not part of it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from theia_grounding.language import lexicon as lex
from theia_grounding.language.cuts import may_cut
from theia_grounding.language.heads import place_of, read_head, role_at_end
from theia_grounding.language.modifiers import modified, with_aside
from theia_grounding.language.pictures import pictures_for
from theia_grounding.language.query import OWN_ROLE_ONLY, Query
from theia_grounding.language.tokens import Tokens, phrase_at, text_of, tokenise

# Where a caption stands: "the checkbox left of Wrap" is the one that is called Wrap.
_CAPTION_SIDES: dict[lex.Kind, set[lex.Direction]] = {
    "field": {"near"},
    "combo": {"near"},
    "box": {"near", "left"},
    "checkbox": {"near", "left"},
    "radio": {"near", "left"},
    "switch": {"near", "right"},
}
_DRAWN_AS: dict[str, lex.Kind] = {
    "square": "checkbox",
    "circle": "radio",
    "round button": "radio",
}
_MOST_READINGS = 150


def read_phrase(tokens: Tokens, *, commanded: bool, context: Tokens = ()) -> Iterator[Query]:
    """`commanded` says that a verb came before, so that more sentence may follow."""
    readings = islice(_read_bracketed(tokens, commanded), _MOST_READINGS)
    queries = [modified(query, context) for query in readings]
    for query in queries:
        # "The magnifier with a minus" is one picture.
        drawn = (f"{query.label} {alias.label}" for alias in query.aliases if query.label.islower())
        yield from (replace(query, label=both) for both in drawn if pictures_for(both))
    yield from (query for query in queries if query.label or not query.aliases)
    for query in queries:
        if query.aliases:
            yield from _by_other_names(query)


def _by_other_names(query: Query) -> Iterator[Query]:
    """Where a name is spelt out, only a picture may stand in for it."""
    words = tokenise(query.label)
    if any(phrase_at(words, at, lex.PREPOSITIONS) for at in range(1, len(words) - 1)):
        return  # They would be lost with the label.
    is_spelt = len(query.label) > 1 and any(token.is_name for token in words)
    names = (replace(query, aliases=()),) if query.label else ()
    for alias in query.aliases:
        if is_spelt and not alias.label.islower() and len(alias.label) > 1:
            continue
        is_drawn = is_spelt or (query.label and len(alias.label) == 1 and alias.label.isalpha())
        kind = "icon" if is_drawn else alias.kind if query.kind == "any" else query.kind
        certainty = query.certainty * alias.certainty * (0.95 if query.label else 1)
        renamed = replace(query, label=alias.label, kind=kind, partial=alias.partial, aliases=names)
        yield replace(renamed, certainty=certainty, ordinal=None, among_several=False)


def _read_bracketed(tokens: Tokens, commanded: bool) -> Iterator[Query]:
    """Brackets are part of a label, as in "Size (px)", unless the wording shows an aside."""
    start = next((i for i, t in enumerate(tokens) if i and not t.quoted and t.text[0] == "("), 0)
    closing = (i for i in range(start, len(tokens)) if ")" in tokens[i].text)
    end = next((i + 1 for i in closing if not tokens[i].quoted), len(tokens))
    before, after = tokens[:start], tokens[end:]
    is_in_head = start and not any(may_cut(tokens, i, commanded) for i in range(1, start))
    if not is_in_head or not any(token.quoted for token in before):
        yield from _read_at_cuts(tokens, commanded)
    if not is_in_head:
        return
    aside = tokenise(text_of(tokens[start:end], quotes=True).strip("(),. "))
    is_closed = before[-1].quoted or role_at_end(before)[1] or before[-1].word in lex.NOUNS
    is_prose = before[0].word in lex.DETERMINERS and not before[-1].stands_out
    if aside and (is_closed or is_prose or _describes(aside)):
        for query in _read_at_cuts((*before, *after), commanded):
            yield with_aside(query, aside)


def _describes(aside: Tokens) -> bool:
    return aside[0].word in lex.DETERMINERS or bool(role_at_end(aside)[1] or place_of(aside))


def _read_at_cuts(tokens: Tokens, commanded: bool) -> Iterator[Query]:
    if not tokens:
        return
    cuts = [index for index in range(1, len(tokens)) if may_cut(tokens, index, commanded)]
    ends = [len(tokens), *reversed(cuts)]
    for end in ends:
        head, tail = tokens[:end], tokens[end:]
        shortest = end == ends[-1]
        if not shortest and any(token.quoted for token in head):
            continue
        queries = list(read_head(head))
        if not shortest and head[0].word in lex.DETERMINERS:
            # Its last word is the role of something else: "the gear beside the Name field".
            queries = [query for query in queries if query.label]
        if naming := phrase_at(tail, 0, (*lex.NAMING, *lex.SHOWING)):
            if shortest:
                yield from _read_named(head, queries, tail, naming)
            continue
        for query in queries:
            if query.label == "value" and tail and tail[0].word in {"in", "of"}:
                yield from read_phrase(tail[1:], commanded=True)
            if tail and shortest and (not query.label or _is_described(query)):
                yield from _read_captioned(query, tail)
            if tail and shortest and (kind := _drawn_as(query.label)):
                yield from _read_captioned(replace(query, label="", kind=kind), tail)
            placed = modified(query, tail, follows_head=True)
            yield placed
            if query.label in lex.UNITS and any(r.required for r in placed.relations):
                # "The minutes box next to Save every".
                yield replace(placed, label="", kind="field")


def _drawn_as(label: str) -> lex.Kind | None:
    """ "The little square beside Wrap" is its tick box."""
    kinds = (kind for shape, kind in _DRAWN_AS.items() if label.endswith(shape))
    return next(kinds, None) if label.islower() else None


def _is_described(head: Query) -> bool:
    """ "The folder chooser" says what sort of field it is, where its caption says which."""
    return head.label.islower() and head.kind in ("field", "combo")


def _read_captioned(head: Query, tail: Tokens) -> Iterator[Query]:
    """ "The box to encrypt the list", "the checkbox for Wrap": what follows is its own label."""
    length = phrase_at(tail, 0, lex.PREPOSITIONS)
    if len(tail) > 1 and tail[0].word == "to" and not length and not head.label:
        yield replace(head, label=text_of(tail[1:]), ordinal=None, certainty=0.95)
    side = lex.PREPOSITIONS.get(tuple(token.word for token in tail[:length]))
    is_own = tail[0].word in {"for", "of"} and head.kind in ("item", "any", "tab", "link")
    if not head.ordinal and (is_own or side in _CAPTION_SIDES.get(head.kind, ())):
        for named in read_phrase(tail[length:], commanded=True):
            if named.label and (is_own or named.kind in ("any", "text")):
                yield replace(named, kind=head.kind, certainty=named.certainty * OWN_ROLE_ONLY)


def _read_named(head: Tokens, heads: list[Query], tail: Tokens, length: int) -> Iterator[Query]:
    """ "The font box showing Liberation Sans": what follows names the control."""
    partial = bool(phrase_at(tail, 0, lex.SHOWING))
    kind = role_at_end(head)[1]
    with_role = [query for query in heads if query.kind == kind != "any"][-1:]
    if kind == "icon" and not partial:
        with_role = []  # An icon with a label is called by its label.
    # A click on what a control shows will do, should its frame be invisible.
    any_role = heads[:1] if not with_role or partial else []
    if kind in ("field", "box", "combo"):
        any_role = [replace(query, kind="text") for query in any_role]
    words = tail[length:]
    if len(words) > 2 and words[0].word == "the" and words[1].word in {"word", "words", "text"}:
        words = words[2:]
    names = list(read_phrase(words, commanded=True))
    for query in with_role + any_role:
        for named in names:
            if named.label:
                colours, place = query.colours, named.place or query.place
                named = replace(named, place=place, colours=colours)
                named = replace(named, kind=query.kind, ordinal=query.ordinal, partial=partial)
                yield named
                if query.kind in ("field", "box") and tail[length - 1].word in ("says", "reads"):
                    yield replace(named, partial=True)
