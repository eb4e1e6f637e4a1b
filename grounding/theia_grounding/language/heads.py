"""Understands the head of a noun phrase: "the second Edit button"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from theia_grounding.language import lexicon as lex
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.tokens import Tokens, phrase_at, text_of

PLACE_WORDS = lex.ACROSS.keys() | lex.DOWN.keys() | lex.MIDDLE


def role_at_end(tokens: Tokens) -> tuple[int, lex.Kind | None]:
    """The longest role phrase that ends the tokens, and its length."""
    for length in range(min(3, len(tokens)), 0, -1):
        if kind := lex.ROLE_WORDS.get(tuple(token.word for token in tokens[-length:])):
            return length, kind
    return 0, None


def read_head(head: Tokens) -> Iterator[Query]:
    if any(token.quoted for token in head):
        yield from _read_quoted(head)
        return
    yield Query(text_of(head))
    if _is_name_and_noun(head):
        yield Query(text_of(head[:-1]), "item", certainty=0.8)
    if introduced := head[0].word in lex.DETERMINERS and len(head) > 1:
        if head[0].text in {"My", "Your", "This"}:
            yield from (Query(text_of(label), kind) for label, kind in _split_role(head) if label)
        head = head[1:]
        yield Query(text_of(head))
    for label, kind in _split_role(head):
        if not introduced and len(head) == 1 and head[0].stands_out:
            continue  # "Radio" is a label, and not whichever radio button there is.
        yield Query(text_of(label), kind)
        if introduced or len(label) > 1 or not _is_capitalised_place(label):
            yield from _without_qualifiers(label, kind)
        yield from _with_topic(label, kind)
        if (
            len(label) > 1
            and label[-1].text in lex.ATTRIBUTES
            and label[-2].word not in lex.COMMANDS
        ):
            yield Query(text_of(label[:-1]), kind, certainty=0.92)
        if len(label) == 2 and _is_numbered(label):
            yield Query(label[1].text, kind, certainty=0.92)
    yield from _without_qualifiers(head, "any")
    if len(head) == 2 and _is_numbered(head):
        yield Query(head[1].text, "button")
    for suffix, kind in lex.ROLE_SUFFIXES.items():
        if (text := text_of(head)).endswith(suffix):
            yield Query(text.removesuffix(suffix), kind)


def _split_role(head: Tokens) -> Iterator[tuple[Tokens, lex.Kind]]:
    """Shortest role phrase first: "Phone number field" is "Phone number" before it is "Phone"."""
    for length in range(1, min(3, len(head)) + 1):
        label, role = head[:-length], head[-length:]
        kind = lex.ROLE_WORDS.get(tuple(token.word for token in role))
        if kind and not (label and _is_part_of_label(label, role)):
            yield label, kind
    for length in (2, 1):
        kind = lex.ROLE_WORDS.get(tuple(token.word for token in head[:length]))
        if kind and len(head) > length and not phrase_at(head, length, lex.PREPOSITIONS):
            # "the tab Privacy", but not "Tab position".
            is_name = head[length].stands_out or "." in head[length].word
            named = is_name and not head[0].stands_out
            if named or head[0].text in {"button", "field", "option", "Button"}:
                yield head[length:], kind


def _is_name_and_noun(head: Tokens) -> bool:
    """ "My Top Rated playlist": the capitals show where the label ends."""
    *name, noun = head
    is_unknown = not noun.stands_out and (noun.word,) not in lex.ROLE_WORDS
    is_name = len(name) > 1 and all(token.text[0].isupper() for token in name)
    return is_name and is_unknown and noun.word not in lex.CONTAINERS and name[0].word != "the"


def _is_capitalised_place(label: Tokens) -> bool:
    """ "Centre field" is the field called Centre, where "centre field" is the one in the middle."""
    return any(token.stands_out and token.word in PLACE_WORDS for token in label)


def _is_numbered(pair: Tokens) -> bool:
    return pair[0].text in {"page", "digit", "number"} and pair[1].word.isdigit()


def _with_topic(label: Tokens, kind: lex.Kind) -> Iterator[Query]:
    """ "The proxy Type dropdown" is a Type under some words about a proxy."""
    start = next((index for index, token in enumerate(label) if token.stands_out), 0)
    topic = label[:start]
    if (
        len(label) == 2
        and label[0].word in PLACE_WORDS
        and kind == "field"
        and not label[1].stands_out
    ):
        # "Left margin" is a Left under some words about margins.
        relation = Relation("within", label[1].text, required=True)
        yield Query(label[0].text, kind, relations=(relation,), certainty=0.85)
    if 0 < start <= 2 and take_qualifiers(topic)[1] == topic and topic[0].word not in lex.COMMANDS:
        relation = Relation("within", text_of(topic), required=True)
        yield Query(text_of(label[start:]), kind, relations=(relation,), certainty=0.92)


def _is_part_of_label(label: Tokens, role: Tokens) -> bool:
    last, word = label[-1].word, role[0].word
    if label[-1].text.endswith(("..", "…")):
        return False
    if word == "bar":
        return last in lex.NOT_FIELD_BARS
    if last in lex.ORDINALS and len(label) == 1 and not label[0].stands_out:
        return False
    if word in {"link", "hyperlink"}:
        return last in ({"insert", "copy", "open"} if role[0].text.islower() else lex.COMMANDS)
    is_ribbon_tab = last in {"insert", "edit"} and role[0].text == "tab"
    return len(role) == 1 and word in lex.OBJECTS and last in lex.COMMANDS and not is_ribbon_tab


def _without_qualifiers(label: Tokens, kind: lex.Kind) -> Iterator[Query]:
    """Reads "second", "top left" and "blue" before a label as saying which one."""
    query, rest = take_qualifiers(label)
    if len(rest) < len(label) and (rest or kind != "any"):
        evident = not rest or (rest[0].stands_out and not label[0].stands_out)
        if query.ordinal or query.place or not label[0].stands_out:
            several = not evident and bool(query.ordinal or query.place)
            yield replace(query, label=text_of(rest), kind=kind, among_several=several)


def take_qualifiers(tokens: Tokens) -> tuple[Query, Tokens]:
    ordinal, places = None, []
    while tokens:
        word = tokens[0].word
        if word in lex.ORDINALS:
            ordinal = lex.ORDINALS[word]
        elif word and set(word.split("-")) <= PLACE_WORDS:
            places.append(tokens[0])
        elif word not in lex.ADJECTIVES:
            break
        tokens = tokens[1:]
    return Query("", ordinal=ordinal, place=place_of(tuple(places))), tokens


def _read_quoted(head: Tokens) -> Iterator[Query]:
    index = next(index for index, token in enumerate(head) if token.quoted)
    before, label, after = head[:index], head[index].text, head[index + 1 :]
    introduced = bool(before) and before[0].word in lex.DETERMINERS
    query, before = take_qualifiers(before[introduced:])
    length, kind = role_at_end(after)
    others = after[: len(after) - length]
    if kind is None:
        length, kind = role_at_end(before)
        before = before[: len(before) - length]
    query = replace(query, kind=kind or "any")
    named = [token for token in (*before, *others) if token.stands_out and token.word]
    if named:
        # Delete "Invoices" means the Delete that belongs to Invoices.
        yield replace(query, label=text_of(head).removesuffix(text_of(after[len(others) :])))
        relation = Relation("near", f'"{label}"', required=True)
        yield replace(query, label=text_of(named), relations=(relation,))
    if not named or introduced:
        yield replace(query, label=label)


def place_of(tokens: Tokens) -> Place | None:
    words = {part for token in tokens for part in token.word.split("-")} - lex.PLACE_FILLERS
    if not words or not words <= PLACE_WORDS:
        return None
    middle = 0.5 if words & lex.MIDDLE else None
    across = next((lex.ACROSS[word] for word in words if word in lex.ACROSS), middle)
    return Place(across, next((lex.DOWN[word] for word in words if word in lex.DOWN), middle))
