"""Finds the phrase that names the target in a whole sentence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from theia_grounding.language import lexicon as lex
from theia_grounding.language.clauses import VERBS, clauses
from theia_grounding.language.labels import is_address
from theia_grounding.language.phrases import read_phrase
from theia_grounding.language.query import OWN_ROLE_ONLY, Query, Relation
from theia_grounding.language.steps import readings_of, steps_in
from theia_grounding.language.tokens import Tokens, phrase_at, skip, text_of, tokenise

_LONGEST = 60
_INTO = frozenset({"into", "in", "inside", "on", "as"})


@lru_cache(1024)
def understand(description: str) -> tuple[Query, ...]:
    """The readings of a description, the most literal first."""
    tokens = tokenise(description)[:_LONGEST]
    if not tokens:
        return ()
    readings = (q for each in clauses(tokens) for q in _read_clause(each.words, each.context))
    steps = steps_in(tokens)
    kept = steps[0].corrected(readings) if steps else readings
    learned = (query for step in steps for query in readings_of(step))
    return tuple(dict.fromkeys((Query(description), *kept, *learned)))


def _read_clause(clause: Tokens, context: Tokens) -> Iterator[Query]:
    verb, rest = clause[0].word, clause[1:]
    if verb in lex.CLICK_VERBS and rest:
        yield from _read_object(rest, context)
        return
    if verb.startswith(("点击", "单击")) and len(verb) > 2:
        yield from _read_object(tokenise(text_of(clause)[2:]), context)
    typing = verb in lex.TYPE_VERBS or (verb == "search" and _is_search(rest))
    # The first word may be no verb at all: "Open Recent", "Type dropdown".
    if not (rest and verb in VERBS and (rest[0].quoted or rest[0].word in lex.DETERMINERS)):
        commands = bool(rest) and (typing or (verb in VERBS and rest[0].word in lex.PARTICLES))
        for query in read_phrase(clause, commanded=False, context=context):
            is_verb = query.label == clause[0].text and query.relations
            if not (
                is_verb and (commands or (verb == "search" and rest[0].word in {"by", "inside"}))
            ):
                yield query
    if not rest:
        return
    if typing:
        yield from _read_typing(verb, rest, context)
    elif verb in lex.SOFT_VERBS:
        yield from _read_soft_command(verb, rest, context)
    if verb in {"set", "change", "switch", "update"}:
        yield from _read_setting(rest)
    yield from _read_means(clause)
    if verb in lex.SHOWING_VERBS:
        yield from _read_shown(verb, rest)
    yield from _read_action(clause)


def _is_search(rest: Tokens) -> bool:
    """ "Search for cats" types into the search bar, but "Search for field" names a field."""
    return (len(rest) > 1 and rest[0].word == "for") or any(token.quoted for token in rest[:1])


def _read_object(rest: Tokens, context: Tokens) -> Iterator[Query]:
    if len(rest) > 2 and rest[0].word == "to" and rest[1].word in lex.SOFT_VERBS:
        rest = rest[2:]  # "Double-click to open the browser".
    bare = skip(rest, lex.PARTICLES - {"the"} | {"in", "inside"})
    if bare != rest:
        yield Query(text_of(rest))
    yield from read_phrase(bare, commanded=True, context=context)


def _read_soft_command(verb: str, rest: Tokens, context: Tokens) -> Iterator[Query]:
    # With "Select All" absent, "All" is not the answer; nor "File" for "Open File".
    noun = skip(rest, frozenset({"to"}))[0].word
    may_be_label = noun in lex.LABEL_OBJECTS and rest[-1].word not in {"menu", "tab"}
    if may_be_label and verb in {"select", "open", "find", "choose", "go", "expand", "collapse"}:
        return
    # Nor is "Trash" the answer for "Move to Trash", or "Updates" for "Check for Updates".
    if (verb, rest[0].word) in {
        ("move", "to"),
        ("check", "for"),
        ("move", "up"),
        ("look", "up"),
    } and not (rest[1:] and (rest[1].quoted or rest[-1].word in {"tab", "menu"})):
        return
    evident = rest[0].quoted or rest[0].word in lex.DETERMINERS | lex.PARTICLES
    for query in _read_object(rest, context):
        if not (query.label or evident or query.ordinal):
            continue  # "Open button" is not whichever button there is.
        if verb == "start" and query.kind == "any" and query.label.islower():
            continue  # To start the music is to play it.
        if query.kind == "any" and verb in lex.TICK_VERBS:
            yield replace(query, kind="checkbox")
        elif evident or verb in lex.CHOOSING_VERBS:
            yield query
        elif verb in {"expand", "collapse"} and rest[0].stands_out:
            yield replace(query, certainty=0.95)
        elif verb in {"check", "enable", "disable", "toggle"} and query.kind == "any":
            yield replace(query, kind="checkbox")
        elif query.kind not in ("any", "button"):
            yield replace(query, certainty=0.95)


def _read_typing(verb: str, rest: Tokens, context: Tokens) -> Iterator[Query]:
    """What is to be typed is no label: the target is the field that it goes into."""
    if verb == "fill" and not rest[0].quoted:
        field = skip(rest, frozenset({"in", "out"}))
        end = next((i for i, token in enumerate(field) if token.word == "with"), len(field))
        yield from map(_as_field, read_phrase(field[:end], commanded=True))
    if rest[0].word in {"in", "out", "for"}:
        rest = rest[1:] if len(rest) > 1 and rest[-1].word not in {"bar", "box", "field"} else rest
    if destination := _destination(rest) or context[1:]:
        queries = list(read_phrase(destination, commanded=True))
        yield from map(_as_field, queries)
        if any(query.kind != "any" for query in queries) or destination[0].quoted:
            return
    payloads = [token.text for token in rest if token.quoted] or [rest[0].text]
    if verb == "search":
        yield Query("search", "field")
    elif any(map(is_address, payloads)):
        yield Query("address bar", "field", certainty=0.95)
    elif rest[0].quoted and not destination:
        yield Query("", "field", certainty=0.9)
    else:
        unquoted = tuple(token for token in rest if not token.quoted)
        yield from (_as_field(q) for q in read_phrase(unquoted, commanded=True) if q.label)


def _read_setting(rest: Tokens) -> Iterator[Query]:
    """ "Set the font size to 12" is about the field that holds it."""
    for index in range(1, len(rest) - 1):
        if rest[index].word == "to" and rest[index - 1].word not in lex.PARTICLES | {"back"}:
            yield from map(_as_field, read_phrase(rest[:index], commanded=True))
            # Or the choices are all on show, beside or under the setting's name.
            setting = Relation(
                "within", text_of(skip(rest[:index], lex.DETERMINERS)), required=True
            )
            choice = Query(text_of(rest[index + 1 :]), "radio", certainty=0.9)
            yield replace(choice, relations=(setting,))
            if rest[index + 1].stands_out and rest[0].word == "the" and setting.anchor.islower():
                yield replace(choice, certainty=OWN_ROLE_ONLY, vague=True)  # It is only described.


def _destination(rest: Tokens) -> Tokens:
    places = [index for index, token in enumerate(rest[:-1]) if token.word in _INTO]
    stop = next(
        (i for i, t in enumerate(rest) if t.word == "and" and i and rest[i - 1].quoted), None
    )
    places = [index for index in places if stop is None or index < stop]
    evident = (
        index
        for index in places
        if rest[index].word == "into"
        or rest[index + 1].word in lex.DETERMINERS
        or rest[index + 1].quoted
        or rest[index - 1].quoted
    )
    index = next(evident, places[-1] if places else None)
    return () if index is None else rest[index + 1 :]


def _as_field(query: Query) -> Query:
    return query if query.kind in ("combo", "item") else replace(query, kind="field")


def _read_means(clause: Tokens) -> Iterator[Query]:
    """ "Confirm with OK", "Print it using the Print button", but not "Sign in with Google"."""
    for index in range(1, len(clause) - 1):
        means = clause[index + 1 :]
        if clause[index].word not in {"with", "using", "via"} or phrase_at(
            clause, index, lex.NAMING
        ):
            continue
        after_object = any(token.word in lex.DETERMINERS | {"it"} for token in clause[1:index])
        is_answer = len(means) == 1 and means[0].text.casefold().strip(".") in lex.ANSWERS
        for query in read_phrase(means, commanded=True):
            is_named = query.kind != "any" and means[0].word == "the" and not query.label.islower()
            if query.label and (is_answer or is_named or (after_object and means[0].quoted)):
                yield replace(query, certainty=0.95)


def _read_shown(verb: str, rest: Tokens) -> Iterator[Query]:
    """ "Sort by the Status column", "Show the Completed torrents"."""
    by = next((i for i, token in enumerate(rest[:-1]) if token.word == "by"), None)
    if verb == "sort" and by is not None and rest[by + 1].stands_out:
        yield Query(text_of(rest[by + 1 :]), "item", certainty=0.9)
    if verb == "sort" and by:
        return  # What is sorted is not what is clicked.
    rest = skip(rest, frozenset({"by", "only"}))
    if rest[0].quoted and len(rest) == 1 and verb in {"show", "view", "display", "see"}:
        yield Query(rest[0].text, certainty=0.9)
    if len(rest) < 2 or rest[0].word != "the":
        return
    changes = verb in {"change", "adjust", "set", "modify"}
    for query in read_phrase(rest, commanded=True):
        if query.label and not (verb == "configure" and query.label.islower()):
            yield replace(
                _as_field(query) if changes and query.kind == "any" else query, certainty=0.92
            )
    named = tuple(takewhile(lambda token: token.stands_out, rest[1:]))
    if named and len(rest) == len(named) + 2 and rest[-1].word.endswith("s") and not changes:
        yield Query(text_of(named), "item", certainty=0.85)


def _read_action(clause: Tokens) -> Iterator[Query]:
    """ "Delete the slide" may mean Delete Slide, and "Close the window" just Close."""
    if len(clause) < 3 or clause[1].word not in lex.DETERMINERS:
        return
    verb = clause[0]
    for query in read_phrase(clause[2:], commanded=True):
        if query.kind == "any" and query.label:
            yield replace(query, label=f"{verb.text} {query.label}", certainty=0.95)
        if verb.word not in VERBS - {"open", "choose", "select"}:
            yield from _verb_as_label(verb.text, query)


def _is_how(thing: Query) -> bool:
    """ "Run it in a terminal" says how, where "in the toolbar" says where."""
    anchors = (relation.anchor for relation in thing.relations)
    return any(a.islower() and a.rpartition(" ")[2] not in lex.CONTAINERS for a in anchors)


def _verb_as_label(verb: str, thing: Query) -> Iterator[Query]:
    *owner, noun = thing.label.strip(".").split() or [""]
    if thing.kind in ("item", "tab"):
        owner = thing.label.split()
    elif thing.kind != "any" or not noun.islower() or thing.label.count("'s "):
        return
    if owner and not owner[0].islower():
        # "Delete the Newsletter email" is the Delete that belongs to Newsletter.
        relation = Relation("near", f'"{" ".join(owner)}"', required=True)
        yield Query(verb, "button", relations=(relation,), certainty=0.9)
    elif noun in lex.GENERIC_OBJECTS | lex.DIALOGS and verb.casefold() not in {"choose", "select"}:
        # "Close the find dialog" is a Close in it. "Open a second window" is more than Open.
        is_window = noun in lex.DIALOGS | {"window"}
        is_shut = is_window and verb.casefold() in {"close", "dismiss", "cancel"}
        holder = (Relation("within", thing.label, required=False),) if is_window else ()
        says_more = thing.ordinal or thing.aliases or thing.purpose or thing.vague
        is_plain = not (says_more or _is_how(thing))
        if is_plain and (is_shut or len(owner) < (1 if is_window else 2)):
            relations = (*thing.relations, *holder)
            button = replace(thing, label=verb, kind="button", relations=relations, certainty=0.88)
            yield button
            if is_shut and verb.casefold() == "dismiss":
                yield replace(button, label="close")
