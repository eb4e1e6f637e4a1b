"""Cuts labels and hints into the clauses that patterns are matched against."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from theia_daemon.policy.vocabulary.files import Rules
from theia_daemon.policy.vocabulary.lexicon import Lexicon
from theia_daemon.policy.vocabulary.patterns import Clause, Spans
from theia_daemon.policy.vocabulary.words import BREAKS, fold

Words = Sequence[str]


class Grammar:
    def __init__(self, rules: Rules) -> None:
        self._lexicon = Lexicon(rules)
        self._fillers = rules.words("fillers")
        self._joiners = rules.words("joiners")
        self._controls = rules.words("controls")
        self._gestures = rules.words("gestures")
        self._typing = rules.words("typing")
        self._within = rules.words("within")
        self._purpose = rules.words("purpose")
        self._landmark_follows = rules.words("landmark_follows")
        self._landmark_precedes = rules.words("landmark_precedes")
        self._determiners = rules.words("determiners")
        self._question_fillers = self._fillers | self._purpose | rules.words("asking")
        self._hint_fillers = (
            self._fillers | self._controls | self._gestures | rules.words("describing")
        )

    def words(self, text: str) -> list[str]:
        return list(self._lexicon.respaced(fold(text)))

    def clause(self, words: Words) -> Clause:
        """Patterns may skip fillers at either end, as in "permanently delete" or "pay now"."""
        return self._clause(words, self._fillers)

    def sentence(self, words: Words) -> Clause:
        """Patterns may start and end at any word, but "the post" is a noun."""
        words = [word for word in words if word not in BREAKS]
        spans = self._lexicon.spans(words)
        anywhere = set(range(len(words) + 1))
        nouns = {end for _, end in _located(spans, self._determiners)}
        return Clause(spans, anywhere - nouns, anywhere)

    def request(self, words: Words) -> Clause:
        """Patterns may skip "do you want to"."""
        return self._clause(words, self._question_fillers)

    def description(self, words: Words) -> Clause:
        """Patterns may skip "click the red" and "button"."""
        return self._clause(words, self._hint_fillers)

    def past_adjectives(self, clause: Clause) -> Clause:
        """Patterns may also skip any word before a named control: "the shiny Pay button"."""
        last = min(clause.ends)
        if any(start >= last for start, _ in _located(clause.spans, self._controls)):
            return Clause(clause.spans, {*clause.starts, *range(last)}, clause.ends)
        return clause

    def parts(self, words: Words) -> Iterator[Words]:
        """The separate actions in "Save and send" or "Yes, delete"."""
        for is_break, run in groupby(words, BREAKS.__contains__):
            if not is_break:
                yield from self._split(list(run), self._joiners)

    def targets(self, words: Words) -> Iterator[Words]:
        """What a hint would activate, without the landmarks that it names or text to be typed."""
        for part in self.parts(words):
            clause = self._clause(part, self._hint_fillers)
            if any(start in clause.starts for start, _ in _located(clause.spans, self._typing)):
                continue
            for step in self._split(part, self._gestures):
                target = self._split(step, self._landmark_follows)[0]
                target = self._split(target, self._landmark_precedes)[-1]
                yield target
                yield from self._split(target, self._purpose)[1:]

    def head(self, target: Words) -> Words:
        """The control without its container: "send icon" of "send icon in the composer"."""
        return self._split(target, self._within)[0]

    def _clause(self, words: Words, fillers: frozenset[str]) -> Clause:
        words = [word for word in words if word not in BREAKS]
        spans = self._lexicon.spans(words)
        skippable = _located(spans, fillers)
        starts, ends = {0}, {len(words)}
        for start, end in skippable:
            if start in starts:
                starts.add(end)
        for start, end in reversed(skippable):
            if end in ends:
                ends.add(start)
        return Clause(spans, starts, ends)

    def _split(self, words: Words, separators: frozenset[str]) -> list[Words]:
        spans = self._lexicon.spans(words)
        if separators.isdisjoint(spans):
            return [words]
        cuts = set(_located(spans, separators))
        pieces, piece_start, covered = [], 0, 0
        # The longest phrase wins, so "sign in" is not cut at "in".
        every = (span for places in spans.values() for span in places)
        for start, end in sorted(every, key=lambda span: (span[0], -span[1])):
            if start >= covered:
                covered = end
                if (start, end) in cuts:
                    pieces.append(words[piece_start:start])
                    piece_start = end
        return [*pieces, words[piece_start:]]


def _located(spans: Spans, phrases: frozenset[str]) -> list[tuple[int, int]]:
    return sorted(span for phrase in spans if phrase in phrases for span in spans[phrase])
