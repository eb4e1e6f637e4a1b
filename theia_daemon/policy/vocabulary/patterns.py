"""The rule notation, such as "cancel|end * subscription|free-trial *", and its matcher."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product

from theia_daemon.policy.vocabulary.findings import Finding
from theia_daemon.policy.vocabulary.words import key

Spans = dict[str, list[tuple[int, int]]]
"""Where each known phrase occurs, as word positions."""

_MAX_OPTIONAL_PIECES = 4


@dataclass(frozen=True, slots=True)
class Slot:
    wordings: Mapping[str, str]
    """Each alternative's key, and how the rule spells it."""
    after_gap: bool


@dataclass(frozen=True, slots=True)
class Pattern:
    category: str
    slots: tuple[Slot, ...]
    open_end: bool


class Notation:
    """Reads one file's patterns, which may name that file's sets."""

    def __init__(self) -> None:
        self._sets: dict[str, dict[str, str]] = {}

    def add_to_set(self, name: str, piece: str) -> None:
        wordings = self._wordings(piece)
        self._sets[name] = {**self._sets.get(name, {}), **wordings}

    def patterns(self, source: str, category: str) -> Iterator[Pattern]:
        """One pattern for each choice of the optional pieces."""
        choices: list[list[Slot | None]] = []
        gap = False
        for piece in source.split():
            if piece != "*":
                slot = Slot(self._wordings(piece.removesuffix("?")), gap)
                optional = piece.endswith("?")
                if optional and gap:
                    raise ValueError(f"{piece!r} is optional, so it adds nothing after *")
                choices.append([slot, None] if optional else [slot])
            gap = piece == "*"
        if sum(None in choice for choice in choices) > _MAX_OPTIONAL_PIECES:
            raise ValueError(f"at most {_MAX_OPTIONAL_PIECES} pieces may be optional")
        for chosen in product(*choices):
            if not (slots := tuple(filter(None, chosen))):
                raise ValueError("a pattern needs at least one word that is not optional")
            yield Pattern(category, slots, gap)

    def _wordings(self, piece: str) -> dict[str, str]:
        if piece.startswith("@") and piece[1:] in self._sets:
            return self._sets[piece[1:]]
        wordings = {}
        for one in piece.split("|"):
            stem, _, endings = one.partition("@")
            if stem and endings in self._sets:
                words = (stem + ending for ending in self._sets[endings].values())
                wordings.update({key(word): word.replace("-", " ") for word in words})
            elif not one.startswith("@"):
                wordings[key(one)] = one.replace("-", " ")
            elif one[1:] in self._sets:
                wordings.update(self._sets[one[1:]])
            else:
                raise ValueError(f"{one} is not among the sets above it in this file")
        if "" in wordings or "*" in piece or "?" in piece:
            raise ValueError(f"{piece!r} must be a lone * or words parted by |")
        return wordings


@dataclass(frozen=True, slots=True)
class Clause:
    """A run of words, with the places where a pattern may start and end."""

    spans: Spans
    starts: Collection[int]
    ends: Collection[int]


class PatternSet:
    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._by_first_phrase: dict[str, list[Pattern]] = {}
        for pattern in patterns:
            for phrase in pattern.slots[0].wordings:
                self._by_first_phrase.setdefault(phrase, []).append(pattern)

    def find(self, clause: Clause) -> Finding | None:
        for phrase in clause.spans:
            for pattern in self._by_first_phrase.get(phrase, ()):
                if term := _match(pattern, clause):
                    return Finding(pattern.category, term)
        return None


def _match(pattern: Pattern, clause: Clause) -> str | None:
    reached = dict.fromkeys(clause.starts, "")
    for slot in pattern.slots:
        earliest = min(reached)
        following: dict[int, str] = {}
        for phrase in filter(slot.wordings.__contains__, clause.spans):
            for start, end in clause.spans[phrase]:
                origin = earliest if slot.after_gap and start >= earliest else start
                if origin in reached:
                    following[end] = f"{reached[origin]} {slot.wordings[phrase]}"
        if not following:
            return None
        reached = following
    ends = [end for end in reached if pattern.open_end or end in clause.ends]
    return reached[max(ends)].lstrip() if ends else None
