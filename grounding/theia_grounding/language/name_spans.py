"""Which words of a step name its target: what the network says, held to what must not happen."""

from __future__ import annotations

from itertools import takewhile

import numpy as np

from theia_grounding.language import lexicon as lex
from theia_grounding.language.heads import role_at_end
from theia_grounding.language.tagger import TAGS, Numbers
from theia_grounding.language.tokens import Token, Tokens, phrase_at

_SURE, _POSSIBLE = 0.7, 0.1
_NO_CLICK = (lex.COMMANDS - lex.SOFT_VERBS - {"show", "first", "last", "next"}) | {"empty"}
_UPON_A_VALUE = frozenset({"clear", "edit", "empty", "rename", "replace"})
_SIDES = ("above", "below", "left", "right")
_IN_LABELS = frozenset({"to", "as", "and", "by", "with", "for"})


def names_in(chances: Numbers) -> list[slice]:
    """The likely runs of words, if they overlap and one of them is surely the name.

    An empty run says that there surely is none.
    """
    named = chances[:, TAGS.index("name")].astype(float).clip(1e-9, 1 - 1e-9)
    sums, nameless = np.cumsum([0, *np.log(named / (1 - named))]), np.log1p(-named).sum()
    if np.exp(nameless) >= _SURE:
        return [slice(0, 0)]
    runs = np.triu(np.exp(np.triu(sums - sums[:, None]) + nameless), 1)
    core = int(named.argmax())
    around = runs[: core + 1, core + 1 :]
    likely = np.argwhere(around >= _POSSIBLE).tolist() if around.sum() >= _SURE else []
    spans = (slice(start, core + 1 + more) for start, more in likely)
    return sorted(spans, key=lambda span: span.start - span.stop)


def with_topic(tokens: Tokens, name: slice, marks: list[str]) -> slice:
    """ "The proxy Name field" is not just any Name field, though "the empty Name field" may be."""
    if name.start == name.stop and "role" in marks:
        name = slice(marks.index("role"), marks.index("role"))
    for start in reversed(range(max(name.start - 3, 0), name.start)):
        is_link = (
            phrase_at(tokens, start, lex.PREPOSITIONS) or tokens[start].word in lex.CLICK_VERBS
        )
        if marks[start] != "other" or is_link or tokens[start].pauses:
            break
        if tokens[start].word in lex.DETERMINERS:
            between = tokens[start + 1 : name.start]
            return slice(start + 1, name.stop) if any(map(_is_topic, between)) else name
    return name


def may_be_target(tokens: Tokens, name: slice, marks: list[str], action: str) -> bool:
    clause = [*takewhile(lambda token: not token.pauses, reversed(tokens[: name.start]))]
    before = [token.word for token in clause if token.word not in lex.DETERMINERS]
    if any(word in lex.NEGATIONS | {"avoid"} or word.endswith("n't") for word in before[:3]):
        return False
    # A click on the Drafts folder does not "delete the Drafts folder".
    if (_NO_CLICK if action == "click" else _NO_CLICK - _UPON_A_VALUE).intersection(before[:1]):
        return False
    if _is_landmark(tokens, name):
        return False
    if name.start == name.stop or any(token.quoted for token in tokens[name]):
        return True
    return not (_begins_earlier(tokens, name, marks) or _goes_on(tokens, name, marks, action))


def _is_topic(token: Token) -> bool:
    is_program = token.stands_out and token.word.endswith("'s")
    return not (
        is_program or token.word in lex.ADJECTIVES | lex.FEW or token.word.endswith(("ed", "able"))
    )


def _is_landmark(tokens: Tokens, name: slice) -> bool:
    """ "The checkbox above Wrap" is not Wrap, nor "the button in the Host field" that field."""
    for at in range(1, name.start):
        kind = role_at_end(tokens[:at])[1]
        link = tuple(t.word for t in tokens[at : name.start] if t.word not in lex.DETERMINERS)
        side = lex.PREPOSITIONS.get(link) or lex.PREPOSITIONS.get(link[1:])
        if (kind and side in _SIDES) or (kind in ("button", "icon") and side == "within"):
            return True
    return False


def _begins_earlier(tokens: Tokens, name: slice, marks: list[str]) -> bool:
    """Trash is not the name in "use Empty Trash", nor in "use Move to Trash"."""
    at = name.start - 1 - (name.start > 1 and tokens[name.start - 1].word in _IN_LABELS)
    if at < 1 or marks[at] not in ("other", "name") or tokens[at - 1].text.endswith((".", ":")):
        return False
    word = tokens[at]
    is_apart = word.quoted or word.pauses or word.text.endswith(("'s", ":"))
    return word.stands_out and not is_apart and word.word not in lex.LEAD_INS


def _goes_on(tokens: Tokens, name: slice, marks: list[str], action: str) -> bool:
    """Save is not the name in "use Save As", nor Reply in "use Reply to all"."""
    rest = tokens[name.stop :]
    if not rest or tokens[name.stop - 1].pauses or not rest[0].word or rest[0].text[0] == "(":
        return False
    if marks[name.stop] in ("role", "value"):
        return False
    if rest[0].stands_out:
        return rest[0].word not in lex.LEAD_INS
    if rest[0].word in _IN_LABELS and rest[1:]:
        # A value may follow the name of a field: "Set Zoom to Fit".
        is_more = rest[1].word == "all" or (rest[1].stands_out and not rest[1].quoted)
        return is_more and action != "enter" and rest[1].word not in lex.LEAD_INS
    # After "the", any noun may follow. Without it, a word that is no grammar is part of the name.
    is_introduced = any(t.word in lex.DETERMINERS for t in tokens[: name.start][-3:])
    is_grammar = rest[0].word in lex.AFTER_A_NAME or phrase_at(rest, 0, lex.PREPOSITIONS)
    return not (is_introduced or is_grammar or marks[name.stop] in ("where", "which"))
