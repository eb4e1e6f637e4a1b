"""Understands a noun phrase: "the second Edit button in the row for Invoices".

Labels hold the same words as the grammar around them ("Add to Cart", "First name", "New tab"), so
a phrase has several readings. They come longest label first, and a label is only ever shortened
where the wording shows that the rest is not part of it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from theia_grounding.language import lexicon as lex
from theia_grounding.language.heads import (
    PLACE_WORDS,
    place_of,
    read_head,
    role_at_end,
    take_qualifiers,
)
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.tokens import Tokens, phrase_at, skip, text_of


def read_phrase(tokens: Tokens, *, commanded: bool, context: Tokens = ()) -> Iterator[Query]:
    """`commanded` says that a verb came before, so that more sentence may follow."""
    if not tokens:
        return
    cuts = [index for index in range(1, len(tokens)) if _may_cut(tokens, index, commanded)]
    ends = [len(tokens), *reversed(cuts)]
    for end in ends:
        head, tail = tokens[:end], tokens[end:]
        shortest = end == ends[-1]
        if not shortest and any(token.quoted for token in head):
            continue
        queries = list(read_head(head))
        if naming := phrase_at(tail, 0, (*lex.NAMING, *lex.SHOWING)):
            with_role = [query for query in queries if query.kind != "any"]
            # A click on what a control shows will do, should its frame be invisible.
            any_role = queries[:1] if not with_role or phrase_at(tail, 0, lex.SHOWING) else []
            for query in with_role + any_role:
                yield from _read_named(query, tail, naming)
            continue
        for query in queries:
            if not query.label and len(tail) > 1 and tail[0].word == "to":
                # "The box to encrypt the list".
                yield replace(query, label=text_of(tail[1:]), certainty=0.95)
            placed = _with_modifiers(_with_modifiers(query, tail), context)
            yield placed
            if query.label in lex.UNITS and any(r.required for r in placed.relations):
                # "The minutes box next to Save every".
                yield replace(placed, label="", kind="field")


def _read_named(head: Query, tail: Tokens, length: int) -> Iterator[Query]:
    """ "The font box showing Liberation Sans": what follows names the control."""
    partial = bool(phrase_at(tail, 0, lex.SHOWING))
    for named in read_phrase(tail[length:], commanded=True):
        if named.label:
            ordinal, place = head.ordinal, named.place or head.place
            yield replace(named, kind=head.kind, ordinal=ordinal, place=place, partial=partial)


def _may_cut(tokens: Tokens, index: int, commanded: bool) -> bool:
    before, token, after = tokens[index - 1], tokens[index], tokens[index + 1 :]
    if before.word in lex.DETERMINERS and index == 1:
        return False
    closed = before.quoted or role_at_end(tokens[:index])[1] not in (None, "item", "text")
    if token.text.startswith("(") and not token.quoted:
        return closed
    if phrase_at(tokens, index, (*lex.NAMING, *lex.SHOWING)):
        return bool(after) and not token.stands_out
    if before.pauses or token.word in {"", *lex.ASIDES}:
        return not token.quoted and (closed or (commanded and not token.stands_out))
    if length := phrase_at(tokens, index, lex.PREPOSITIONS):
        if token.word == "of" and before.word in lex.ACROSS and role_at_end(tokens[: index - 1])[1]:
            return False  # "The field right of Name" has its cut before "right".
        return _may_cut_at_preposition(tokens, index, length, closed)
    if not after:
        return False
    if token.word == "to":
        return closed or _is_purpose(after, commanded)
    if token.word in {"and", "then", "or"}:
        return closed or (commanded and len(after) > 1 and _is_purpose(after, commanded))
    return closed and token.word in {"with", "as", "if", "when", "using"}


def _may_cut_at_preposition(tokens: Tokens, index: int, length: int, closed: bool) -> bool:
    rest = tokens[index + length :]
    if not rest:
        return closed
    if role_at_end(rest)[0] == len(rest) and role_at_end(rest)[1] in ("field", "combo"):
        return closed  # "Pages from spin box".
    if closed or length > 1 or rest[0].quoted or rest[0].word in PLACE_WORDS:
        return True
    if tokens[index].stands_out and not tokens[index].text.isupper():
        return False
    direction = lex.PREPOSITIONS[(tokens[index].word,)]
    if rest[0].word == "the":
        # "Show in the toolbar checkbox" is all one label.
        last = role_at_end(rest)[1]
        return direction != "within" or last not in ("checkbox", "button", "radio")
    if direction == "within":
        return (
            len(rest) <= 3 and rest[-1].word in lex.CONTAINERS and rest[0].word not in {"new", "a"}
        )
    return tokens[index].word != "by" and (rest[0].stands_out or rest[0].word.endswith("'s"))


def _is_purpose(words: Tokens, commanded: bool) -> bool:
    """Whether these words, after "to" or "and", say why or what comes next."""
    if words[0].stands_out and not words[0].text.isupper():
        return False
    takes_object = len(words) > 2 and words[1].word in lex.DETERMINERS
    known = words[0].word in lex.PURPOSE_VERBS or words[0].word == "then"
    return takes_object or (known and (commanded or len(words) > 2))


def _with_modifiers(query: Query, tail: Tokens) -> Query:
    for direction, words in _segments(tail):
        place = place_of(words)
        noun = words[-1].word
        if place:
            query = replace(query, place=place)
        elif direction == "between":
            split = next((i for i, token in enumerate(words) if token.word == "and"), 0)
            if 0 < split < len(words) - 1:
                query = _with_relation(query, "right", words[:split])
                query = _with_relation(query, "left", words[split + 1 :])
        elif direction in ("left", "right") and noun in {"screen", "window", "page", "dialog"}:
            query = replace(query, place=Place(lex.ACROSS[direction], None, noun != "dialog"))
        elif query.place and direction == "within" and noun in lex.CONTAINERS:
            whole = noun in {"screen", "window", "page"}
            query = replace(query, place=replace(query.place, of_image=whole))
        else:
            query = _with_relation(query, direction, skip(words, lex.DETERMINERS))
    return query


def _with_relation(query: Query, direction: lex.Direction, words: Tokens) -> Query:
    noun = words[-1].word
    qualified, rest = take_qualifiers(words)
    if len(rest) == 1 and noun in {"row", "line"} and (qualified.ordinal or qualified.place):
        return replace(query, ordinal=qualified.ordinal, place=qualified.place)
    if len(rest) == 1 and qualified.place and noun in lex.CONTAINERS:
        return replace(query, place=qualified.place)
    if noun in {"row", "column"} and len(words) > 1:
        direction, words = ("row" if noun == "row" else "column"), words[:-1]
    elif len(words) <= 2 and noun in lex.CONTAINERS - {"box", "bar"} and direction == "below":
        direction = "within"
    loose = direction == "within" or (direction == "near" and bool(query.label))
    named = any(token.stands_out for token in words)
    required = not loose or (direction == "near" and named)
    anchor = " ".join(f'"{token.text}"' if token.quoted else token.text for token in words)
    return replace(query, relations=(*query.relations, Relation(direction, anchor, required)))


def _segments(tail: Tokens) -> Iterator[tuple[lex.Direction, Tokens]]:
    """Each preposition with its words, up to where the sentence turns to its purpose."""
    index = 0
    while index < len(tail):
        length = phrase_at(tail, index, lex.PREPOSITIONS)
        if not length:
            if tail[index].word in {"to", "and", "then", "so", "or"}:
                return
            bracketed = tail[index].text.startswith("(") or index == 0
            if bracketed and place_of(tail[index:]):
                yield "within", tail[index:]
            index += 1
            continue
        start = index + length
        ends = (end for end in range(start + 1, len(tail)) if _ends_segment(tail, start, end))
        end = next(ends, len(tail))
        if start < end:
            yield lex.PREPOSITIONS[tuple(t.word for t in tail[index:start])], tail[start:end]
        index = end


def _ends_segment(tail: Tokens, start: int, end: int) -> bool:
    if place_of(tail[start : end + 1]) or (tail[start - 1].word, tail[end].word) == (
        "between",
        "and",
    ):
        return False
    if place_of(tail[start:end]):
        return tail[end].word not in lex.CONTAINERS | {"row"}
    return _may_cut(tail[start:], end - start, commanded=True)
