"""Understands a noun phrase: "the second Edit button in the row for Invoices".

Labels hold the same words as the grammar around them ("Add to Cart", "First name", "New tab"), so
a phrase has several readings. They come longest label first, and a label is only ever shortened
where the wording shows that the rest is not part of it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from theia_grounding.language import lexicon as lex
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.tokens import Tokens, phrase_at, skip, text_of

_PLACE_WORDS = lex.ACROSS.keys() | lex.DOWN.keys() | lex.MIDDLE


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
        queries = list(_read_head(head))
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
    closed = before.quoted or _role_at_end(tokens[:index])[1] not in (None, "item", "text")
    if token.text.startswith("(") and not token.quoted:
        return closed
    if phrase_at(tokens, index, (*lex.NAMING, *lex.SHOWING)):
        return bool(after) and not token.stands_out
    if before.pauses or token.word in {"", *lex.ASIDES}:
        return not token.quoted and (closed or (commanded and not token.stands_out))
    if length := phrase_at(tokens, index, lex.PREPOSITIONS):
        if (
            token.word == "of"
            and before.word in lex.ACROSS
            and _role_at_end(tokens[: index - 1])[1]
        ):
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
    if _role_at_end(rest)[0] == len(rest) and _role_at_end(rest)[1] in ("field", "combo"):
        return closed  # "Pages from spin box".
    if closed or length > 1 or rest[0].quoted or rest[0].word in _PLACE_WORDS:
        return True
    if tokens[index].stands_out and not tokens[index].text.isupper():
        return False
    direction = lex.PREPOSITIONS[(tokens[index].word,)]
    if rest[0].word == "the":
        # "Show in the toolbar checkbox" is all one label.
        last = _role_at_end(rest)[1]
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


def _role_at_end(tokens: Tokens) -> tuple[int, lex.Kind | None]:
    """The longest role phrase that ends the tokens, and its length."""
    for length in range(min(3, len(tokens)), 0, -1):
        if kind := lex.ROLE_WORDS.get(tuple(token.word for token in tokens[-length:])):
            return length, kind
    return 0, None


def _read_head(head: Tokens) -> Iterator[Query]:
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
    return any(token.stands_out and token.word in _PLACE_WORDS for token in label)


def _is_numbered(pair: Tokens) -> bool:
    return pair[0].text in {"page", "digit", "number"} and pair[1].word.isdigit()


def _with_topic(label: Tokens, kind: lex.Kind) -> Iterator[Query]:
    """ "The proxy Type dropdown" is a Type under some words about a proxy."""
    start = next((index for index, token in enumerate(label) if token.stands_out), 0)
    topic = label[:start]
    if (
        len(label) == 2
        and label[0].word in _PLACE_WORDS
        and kind == "field"
        and not label[1].stands_out
    ):
        # "Left margin" is a Left under some words about margins.
        relation = Relation("within", label[1].text, required=True)
        yield Query(label[0].text, kind, relations=(relation,), certainty=0.85)
    if 0 < start <= 2 and _take_qualifiers(topic)[1] == topic and topic[0].word not in lex.COMMANDS:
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
    query, rest = _take_qualifiers(label)
    if len(rest) < len(label) and (rest or kind != "any"):
        evident = not rest or (rest[0].stands_out and not label[0].stands_out)
        if query.ordinal or query.place or not label[0].stands_out:
            several = not evident and bool(query.ordinal or query.place)
            yield replace(query, label=text_of(rest), kind=kind, among_several=several)


def _take_qualifiers(tokens: Tokens) -> tuple[Query, Tokens]:
    ordinal, places = None, []
    while tokens:
        word = tokens[0].word
        if word in lex.ORDINALS:
            ordinal = lex.ORDINALS[word]
        elif word and set(word.split("-")) <= _PLACE_WORDS:
            places.append(tokens[0])
        elif word not in lex.ADJECTIVES:
            break
        tokens = tokens[1:]
    return Query("", ordinal=ordinal, place=_place_of(tuple(places))), tokens


def _read_quoted(head: Tokens) -> Iterator[Query]:
    index = next(index for index, token in enumerate(head) if token.quoted)
    before, label, after = head[:index], head[index].text, head[index + 1 :]
    introduced = bool(before) and before[0].word in lex.DETERMINERS
    query, before = _take_qualifiers(before[introduced:])
    length, kind = _role_at_end(after)
    others = after[: len(after) - length]
    if kind is None:
        length, kind = _role_at_end(before)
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


def _place_of(tokens: Tokens) -> Place | None:
    words = {part for token in tokens for part in token.word.split("-")} - lex.PLACE_FILLERS
    if not words or not words <= _PLACE_WORDS:
        return None
    middle = 0.5 if words & lex.MIDDLE else None
    across = next((lex.ACROSS[word] for word in words if word in lex.ACROSS), middle)
    return Place(across, next((lex.DOWN[word] for word in words if word in lex.DOWN), middle))


def _with_modifiers(query: Query, tail: Tokens) -> Query:
    for direction, words in _segments(tail):
        place = _place_of(words)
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
    qualified, rest = _take_qualifiers(words)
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
            if bracketed and _place_of(tail[index:]):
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
    if _place_of(tail[start : end + 1]) or (tail[start - 1].word, tail[end].word) == (
        "between",
        "and",
    ):
        return False
    if _place_of(tail[start:end]):
        return tail[end].word not in lex.CONTAINERS | {"row"}
    return _may_cut(tail[start:], end - start, commanded=True)
