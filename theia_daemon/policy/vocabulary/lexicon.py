"""Finds known phrases in text, however it is spaced."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from theia_daemon.policy.vocabulary.files import Rules
from theia_daemon.policy.vocabulary.patterns import Spans
from theia_daemon.policy.vocabulary.words import BREAKS

_MAX_JOINED_LETTERS = 48
_MAX_JOINED_WORDS = 6
# Shorter words that hold a verb are often one word, such as "tausenden".
_MIN_LETTERS_WITH_UNKNOWN_PART = 11
_MIN_UNKNOWN_LETTERS = 4


class Lexicon:
    """Every phrase that a rule names. Spaces do not count, so "log out" is "logout"."""

    def __init__(self, rules: Rules) -> None:
        self._opening = rules.words("opening")
        self._closing = rules.words("closing")
        self._endings = tuple(rules.words("endings"))
        self._languages: dict[str, int] = defaultdict(int)
        for index, phrases in enumerate(rules.phrases.values()):
            for phrase in phrases:
                self._languages[phrase] |= 1 << index
        self._sorted = sorted(self._languages)

    def spans(self, words: Sequence[str]) -> Spans:
        found: Spans = {}
        for start, joined in enumerate(words):
            end = start + 1
            while self._starts_a_phrase(joined):
                if joined in self._languages:
                    found.setdefault(joined, []).append((start, end))
                if end == len(words):
                    break
                joined += words[end]
                end += 1
        return found

    def respaced(self, words: Iterable[str]) -> Iterator[str]:
        """Parts words that OCR ran together."""
        for word in words:
            if word in BREAKS or word in self._languages or len(word) > _MAX_JOINED_LETTERS:
                yield word
            else:
                parts = self._parts(word, languages=-1, most=_MAX_JOINED_WORDS)
                yield from parts or self._at_known_end(word)

    def _starts_a_phrase(self, text: str) -> bool:
        index = bisect_left(self._sorted, text)
        return index < len(self._sorted) and self._sorted[index].startswith(text)

    def _at_known_end(self, word: str) -> list[str]:
        """Parts an unmistakable word, mostly a verb, from the unknown rest."""
        if len(word) >= _MIN_LETTERS_WITH_UNKNOWN_PART:
            lengths = range(len(word) - _MIN_UNKNOWN_LETTERS, 0, -1)
            head = next((word[:n] for n in lengths if word[:n] in self._languages), "")
            if head in self._opening and not word.startswith(self._endings, len(head)):
                return [head, word[len(head) :]]
            for length in lengths:
                if word[-length:] in self._closing:
                    return [word[:-length], word[-length:]]
        return [word]

    def _parts(self, word: str, languages: int, most: int) -> list[str] | None:
        """The word as several, when all are known in one language."""
        # A last part under three letters is more often an ending, as in "post-al".
        if len(word) >= 3 and self._languages.get(word, 0) & languages:
            return [word]
        # The longest head wins, so "deleteditems" is "deleted items". Only inner parts are short.
        shortest = 2 if most == _MAX_JOINED_WORDS else 1
        for length in range(len(word) - 3 if most > 1 else 0, shortest - 1, -1):
            head = word[:length]
            shared = self._languages.get(head, 0) & languages
            if shared and (rest := self._parts(word[length:], shared, most - 1)):
                return [head, *rest]
        return None
