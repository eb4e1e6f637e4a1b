"""Understands what follows the head of a phrase. Each part ends up in the query."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

from theia_grounding.language import lexicon as lex
from theia_grounding.language.cuts import may_cut
from theia_grounding.language.heads import (
    owner_in,
    place_of,
    read_head,
    role_at_end,
    take_qualifiers,
)
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.tokens import THE, Tokens, phrase_at, skip, text_of

Part = lex.Direction | Literal["named", "showing", "bearing", "aside", "purpose", "other"]

_BEARING = [
    ("with",), ("shaped", "like"), ("that", "looks", "like"), ("which", "looks", "like"),
    ("resembling",), ("depicting",), ("represented", "by"), ("the", "one", "with"),
]  # fmt: skip
_PURPOSE = [("to",), ("in", "order", "to"), ("so", "that"), ("so",), ("and",), ("then",), ("or",)]
_OPENERS: dict[tuple[str, ...], Part] = {
    **dict.fromkeys(_PURPOSE, "purpose"),
    **lex.PREPOSITIONS,
    **dict.fromkeys(_BEARING, "bearing"),
    **dict.fromkeys(lex.NAMING, "named"),
    **dict.fromkeys(lex.SHOWING, "showing"),
}
_LINKS = lex.ASIDES | {
    "",
    "is",
    "are",
    "sits",
    "lies",
    "appears",
    "appeared",
    "has",
    "opened",
    "just",
    "up",
    "down",
    "over",
}
_STRIPS = frozenset({"tab", "button", "icon", "toolbar", "header"})
"""A row of these is not a row that says so."""
_WHOLE = frozenset({"screen", "window", "page"})
_SIDED = lex.CONTAINERS | {"column"}
_AREAS = _WHOLE | lex.DIALOGS | {"toolbar", "sidebar", "header", "footer", "ribbon", "taskbar"}


def modified(query: Query, tail: Tokens, *, follows_head: bool = False) -> Query:
    for part, words in _parts(tail):
        if part == "purpose":
            query = replace(query, purpose=f"{query.purpose} {text_of(words)}".strip())
        elif part in ("named", "showing", "bearing"):
            query = _with_alias(query, words, partial=part == "showing")
        elif part == "aside" and follows_head:
            query = with_aside(query, words)
        elif part in ("aside", "other"):
            query = replace(query, vague=query.vague or follows_head)
        else:
            query = _with_place(query, part, words)
    return query


def with_aside(query: Query, words: Tokens) -> Query:
    """What stands in brackets or after a comma says where it is, or names it again."""
    if phrase_at(words, 0, _OPENERS):
        return modified(query, words)
    if place := place_of(words):
        return replace(query, place=place)
    is_looks = not words[0].stands_out and not take_qualifiers(skip(words, lex.DETERMINERS))[1]
    if words[0].word == "not" or is_looks:
        return replace(query, vague=True)
    return _with_alias(query, words, partial=False)


def _with_alias(query: Query, words: Tokens, *, partial: bool) -> Query:
    is_prose = words[0].word not in lex.DETERMINERS and not words[0].stands_out
    readings = list(read_head((THE, *words) if is_prose else words))
    # "The last entry", "the blue icon", "the second one".
    if words[-1].text == "one" or any(not each.label for each in readings):
        return replace(query, vague=True)
    aliases = (replace(each, partial=partial) for each in readings)
    return replace(query, aliases=(*query.aliases, *aliases))


def _with_place(query: Query, direction: lex.Direction, words: Tokens) -> Query:
    noun = words[-1].word
    if place := place_of(words):
        return replace(query, place=place)
    if direction == "between":
        split = next((i for i, token in enumerate(words) if token.word == "and"), 0)
        if not 0 < split < len(words) - 1:
            return replace(query, vague=True)
        query = _with_relation(query, "right", skip(words[:split], lex.DETERMINERS))
        return _with_relation(query, "left", skip(words[split + 1 :], lex.DETERMINERS))
    if direction in ("left", "right") and noun in _AREAS:
        query, direction = replace(query, place=Place(lex.ACROSS[direction])), "within"
    if query.place and direction == "within":
        query = replace(query, place=replace(query.place, of_image=noun in _WHOLE))
    if noun == "it" or (words[0].word == "its" and not words[-1].stands_out):
        return query
    is_thing = len(words) == 2 and words[0].text == "the" and direction != "within"
    words = words if words[0].stands_out else skip(words, lex.DETERMINERS)
    for index, token in enumerate(words[:-1]):
        if (owner := owner_in(token)) and direction == "within":  # "The dialog's toolbar".
            query = _with_relation(query, direction, (*words[:index], owner))
            return _with_relation(query, direction, words[index + 1 :])
    return _with_relation(query, direction, words, is_thing=is_thing)


def _with_relation(
    query: Query, direction: lex.Direction, words: Tokens, *, is_thing: bool = False
) -> Query:
    """`is_thing`: its one word had an article, as "the preview" has, and so is no label."""
    if len(words) > 1 and words[-1].text in {"label", "caption"} and words[0].is_name:
        words = words[:-1]
    noun = words[-1].word
    qualified, rest = take_qualifiers(words)
    if len(rest) == 1 and noun in {"row", "line"} and (qualified.ordinal or qualified.place):
        return replace(query, ordinal=qualified.ordinal, place=qualified.place)
    if qualified.place and rest and noun in _SIDED and not words[0].stands_out:
        query, words = replace(query, place=query.place or qualified.place), rest
    is_section = len(words) <= 2 and noun in lex.CONTAINERS - {"box", "bar"}
    is_line = noun in {"row", "line", "column"} and len(words) > 1 and not words[-1].stands_out
    is_line = is_line and words[-2].text not in _STRIPS
    if direction == "row" and words[0].text.removesuffix("s") in _STRIPS:
        return query
    if is_line and direction not in ("above", "below"):
        direction, words = ("column" if noun == "column" else "row"), words[:-1]
    elif (direction == "near" and noun in _AREAS) or (direction == "below" and is_section):
        direction = "within"
    # The name in "the editor's menu bar" or "Writer's menu bar" is not on the screen there.
    named = any(token.is_name and not token.word.endswith("'s") for token in words)
    named = named or (words[0].is_name and noun not in lex.CONTAINERS)
    is_described = direction == "near" or len(words) > 1 or role_at_end(words)[1] is not None
    is_described = is_described or is_thing or noun in lex.CONTAINERS
    loose = is_described and not named and bool(query.label) and direction not in ("row", "column")
    anchor = text_of(words, quotes=True).rstrip(",")
    relation = Relation(direction, anchor, required=direction != "within" and not loose)
    return replace(query, relations=(*query.relations, relation))


def _parts(tail: Tokens) -> Iterator[tuple[Part, Tokens]]:
    """Each part is known by its first words. A purpose runs to the end."""
    index = 0
    while index < len(tail):
        length = phrase_at(tail, index, _OPENERS)
        if not length and not tail[index].quoted and tail[index].word in _LINKS:
            index += 1
            continue
        start = index + length
        part = _OPENERS[tuple(t.word for t in tail[index:start])] if length else _bare(tail, index)
        if length and tail[index].word == "for" and _is_gerund(tail[start : start + 1]):
            part = "purpose"
        ends = (end for end in range(start + 1, len(tail)) if _ends_part(tail, start, end))
        end = len(tail) if part == "purpose" else next(ends, len(tail))
        if start < end:
            yield part, tail[start:end]
        index = end


def _is_gerund(words: Tokens) -> bool:
    return any(token.text.islower() and token.word.endswith("ing") for token in words)


def _bare(tail: Tokens, index: int) -> Part:
    """ "The button that saves the file" says what it is for."""
    if index and tail[index - 1].word in {"that", "which", "where"}:
        return "purpose"
    return "aside" if not index or tail[index - 1].pauses else "other"


def _ends_part(tail: Tokens, start: int, end: int) -> bool:
    is_pair = start and tail[start - 1].word == "between" and tail[end].word == "and"
    if place_of(tail[start : end + 1]) or is_pair:
        return False
    if place_of(tail[start:end]):
        return bool(phrase_at(tail, end, _OPENERS)) or tail[end - 1].pauses
    if tail[end - 1].pauses:
        return True
    is_control = role_at_end(tail[start:end])[1] and tail[end - 1].word not in lex.CONTAINERS
    if is_control and phrase_at(tail, end, (*lex.NAMING, *lex.SHOWING)):
        return False  # "Beside the field showing 50" is all one landmark.
    return may_cut(tail[start:], end - start, commanded=True)
