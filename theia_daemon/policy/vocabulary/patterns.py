"""The rule notation, such as "cancel|end * subscription|free-trial *", and its matcher."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from theia_daemon.policy.vocabulary.findings import Finding
from theia_daemon.policy.vocabulary.words import BREAKS, key

Spans = dict[str, list[tuple[int, int]]]
"""Where each known phrase occurs, as word positions."""

_MAX_JOINED_LETTERS = 40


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

    @classmethod
    def parse(cls, source: str, category: str) -> "Pattern":
        slots = []
        gap = False
        for part in source.split():
            if part != "*":
                wordings = {key(one): one.replace("-", " ") for one in part.split("|")}
                if "" in wordings or "*" in part:
                    raise ValueError(f"{part!r} must be a lone * or words parted by |")
                slots.append(Slot(wordings, gap))
            gap = part == "*"
        if not slots:
            raise ValueError("a pattern needs at least one word")
        return cls(category, tuple(slots), gap)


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
        for phrase in slot.wordings.keys() & clause.spans.keys():
            for start, end in clause.spans[phrase]:
                origin = earliest if slot.after_gap and start >= earliest else start
                if origin in reached:
                    following[end] = f"{reached[origin]} {slot.wordings[phrase]}"
        if not following:
            return None
        reached = following
    ends = [end for end in reached if pattern.open_end or end in clause.ends]
    return reached[max(ends)].lstrip() if ends else None


class Lexicon:
    """Every phrase that a rule names. Spaces do not count, so "log out" is "logout"."""

    def __init__(self, phrases_by_language: Mapping[str, set[str]]) -> None:
        self._languages: dict[str, int] = defaultdict(int)
        for index, phrases in enumerate(phrases_by_language.values()):
            for phrase in phrases:
                self._languages[phrase] |= 1 << index
        self._prefixes = {
            phrase[:length] for phrase in self._languages for length in range(1, len(phrase) + 1)
        }

    def spans(self, words: Sequence[str]) -> Spans:
        found: Spans = {}
        for start, joined in enumerate(words):
            end = start + 1
            while joined in self._prefixes:
                if joined in self._languages:
                    found.setdefault(joined, []).append((start, end))
                if end == len(words):
                    break
                joined += words[end]
                end += 1
        return found

    def respaced(self, words: Iterable[str]) -> Iterator[str]:
        """Parts words that OCR ran together, when every part is known in one language."""
        for word in words:
            if word in BREAKS or word in self._languages or len(word) > _MAX_JOINED_LETTERS:
                yield word
            else:
                yield from self._parts(word, languages=-1, most=4) or [word]

    def _parts(self, word: str, languages: int, most: int) -> list[str] | None:
        # A last part under three letters is more often an ending, as in "post-al".
        if len(word) >= 3 and self._languages.get(word, 0) & languages:
            return [word]
        for length in range(2, len(word) - 2 if most > 1 else 0):
            head = word[:length]
            if head not in self._prefixes:
                break
            shared = self._languages.get(head, 0) & languages
            if shared and (rest := self._parts(word[length:], shared, most - 1)):
                return [head, *rest]
        return None
