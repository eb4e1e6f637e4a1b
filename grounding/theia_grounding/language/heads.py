"""Understands the head of a noun phrase: "the second Edit button"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from theia_grounding.language import lexicon as lex
from theia_grounding.language.query import Place, Query, Relation
from theia_grounding.language.tokens import THE, Token, Tokens, phrase_at, text_of

_JOINING = frozenset({"to", "and", "or", "with"})
_BEFORE_A_NAME = frozenset(
    {"button", "field", "option", "Button", "Eingabefeld", "Schaltfläche", "Reiter", "Menü"}
)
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
        if head[0].text in {"My", "Your", "This", "Le", "La"}:
            yield from (Query(text_of(label), kind) for label, kind in _split_role(head) if label)
        head = head[1:]
        yield Query(text_of(head))
    if owned := list(_read_owned(head)):
        yield from owned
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
    if introduced:
        yield from _read_described(head)


def owner_in(token: Token) -> Token | None:
    """The container in a possessive."""
    owner, ending = token.word[:-2], token.word[-2:]
    return Token(owner, owner) if owner in lex.CONTAINERS and ending in ("'s", "’s") else None


def _read_owned(head: Tokens) -> Iterator[Query]:
    """ "The dialog's Help button"."""
    for index, token in reversed(list(enumerate(head[:-1]))):
        if owner := owner_in(token):
            relation = Relation("within", text_of((*head[:index], owner)), required=False)
            for query in read_head((THE, *head[index + 1 :])):
                yield replace(query, relations=(*query.relations, relation))
            return


def _read_described(head: Tokens) -> Iterator[Query]:
    """In prose, a name stands out from the nouns around it: "the text file notes.txt"."""
    query, rest = take_qualifiers(head)
    kind = role_at_end(rest)[1] or (lex.NOUNS.get(rest[-1].word) if rest else None)
    marked = [index for index, token in enumerate(rest) if token.is_name]
    end = len(rest)
    if any(phrase_at(rest, at, lex.PREPOSITIONS) for at in range(marked[0] if marked else end)):
        return  # In "the item below Save", Save is something else.
    if len(rest) == 1 and rest[0].text == "list":
        yield replace(query, kind="combo")
    while end > 1 and is_noun(rest[end - 1]):
        end -= 1
        if rest[end - 1].word not in lex.COMMANDS:
            kind = kind or "any"
            yield replace(query, label=text_of(rest[:end]), kind=kind, certainty=0.9)
    if not marked:
        return
    before, name, after = (
        rest[: marked[0]],
        rest[marked[0] : marked[-1] + 1],
        rest[marked[-1] + 1 :],
    )
    is_sort = 0 < len(before) <= 2 and not before[-1].word.endswith(("ing", "ed"))
    if is_sort and not after and before[-1].word not in lex.COMMANDS | _JOINING:
        kind = role_at_end(before)[1] or "any"
        yield replace(query, label=text_of(name), kind=kind, certainty=0.9)
    elif not before and _is_sort(after, kind) and name[-1].word not in lex.PURPOSE_VERBS:
        yield replace(query, label=text_of(name), kind="item", certainty=0.85)


def _is_sort(words: Tokens, kind: lex.Kind | None) -> bool:
    """Whether the words after a name only say what it is: "the Jazz smart playlist"."""
    return (len(words), kind) in ((1, None), (2, "item"))


def is_noun(token: Token) -> bool:
    return not token.stands_out and (token.word in lex.NOUNS or (token.word,) in lex.ROLE_WORDS)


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
            if named or head[0].text in _BEFORE_A_NAME:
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
    is_topic = 0 < start <= 2 and take_qualifiers(topic)[1] == topic
    if is_topic and topic[0].word not in lex.COMMANDS and (topic[-1].word,) not in lex.PREPOSITIONS:
        relation = Relation("within", text_of(topic), required=True)
        yield Query(text_of(label[start:]), kind, relations=(relation,), certainty=0.92)


def _is_part_of_label(label: Tokens, role: Tokens) -> bool:
    last, word = label[-1].word, role[0].word
    if label[-1].text.endswith(("..", "…")):
        return False
    if last == "toolbar" and not any(token.stands_out for token in label):
        return True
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
    if len(rest) < len(label) and (rest or kind != "any" or query.ordinal):
        evident = not rest or (rest[0].stands_out and not label[0].stands_out)
        if query.ordinal or query.place or not label[0].stands_out:
            several = not evident and bool(query.ordinal or query.place)
            yield replace(query, label=text_of(rest), kind=kind, among_several=several)


def take_qualifiers(tokens: Tokens) -> tuple[Query, Tokens]:
    ordinal, places, looks = None, [], set[str]()
    while tokens:
        word = tokens[0].word
        if word in lex.ORDINALS:
            ordinal = lex.ORDINALS[word]
        elif word and set(word.split("-")) <= PLACE_WORDS:
            places.append(tokens[0])
        elif word in lex.ADJECTIVES or (word == "and" and looks):
            looks.add(word)
        else:
            break
        tokens = tokens[1:]
    colours = frozenset(lex.COLOURS[word] for word in looks if word in lex.COLOURS)
    place, vague = place_of(tuple(places)), bool(looks & lex.STATES)
    checked = next((lex.TICKED[word] for word in looks if word in lex.TICKED), None)
    query = Query("", ordinal=ordinal, place=place, colours=colours, checked=checked, vague=vague)
    return query, tokens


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
    if owned := list(_read_owned(head)):
        yield from owned
        return
    if any((token.word,) in lex.ROLE_WORDS for token in before[:-1]) and not is_noun(before[-1]):
        return  # In 'the box behind "Name"', the words are those of something else.
    if len(label) == 1 and before and not any(t.stands_out or is_noun(t) for t in before):
        # 'The italic "I" button'.
        yield replace(query, label=text_of(before), aliases=(Query(label, "icon"),))
        query = replace(query, kind="icon", certainty=0.95) if label.isalpha() else query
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
