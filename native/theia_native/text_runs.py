"""Finds words in a text, by one rule for trees and for pixels.

Only whole words count, and any white space stands for any other. The exact spelling comes first,
then one that differs in case.
"""

import re
from dataclasses import dataclass

Span = tuple[int, int]

# Scripts that put no spaces between words: Thai to Myanmar, Khmer, Chinese and Japanese.
_LETTER = r"[^\W\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff]"
_QUOTES = {mark: f"[{alike}]" for alike in ("'‘’", '"“”') for mark in alike}
"""Word processors curl them."""


@dataclass(frozen=True, slots=True)
class TextRun:
    """Words in a tree, as handles of nameless labels whose box is that of their first line.

    Such a label can be refreshed, scrolled into view and selected.
    """

    holder: str
    """The handle of the element in whose own text it begins."""
    parts: tuple[str, ...]
    """One for each element that holds some of it."""
    first: str
    last: str
    """Its first and its last character."""


def find_spans(text: str, words: str, to: str | None = None) -> list[Span]:
    """Each place of `words`. With `to`, each reaches through the next `to`, if one follows."""
    starts = _places(text, words)
    if to is None:
        return starts
    ends = _places(text, to)
    spans = ((start, next((e for s, e in ends if s >= end), None)) for start, end in starts)
    return [(start, end) for start, end in spans if end is not None]


def _places(text: str, words: str) -> list[Span]:
    words = words.strip()
    pattern = r"\s+".join(
        "".join(_QUOTES.get(c) or re.escape(c) for c in word) for word in words.split()
    )
    before = f"(?<!{_LETTER})" if re.match(_LETTER, words[:1]) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, words[-1:]) else ""
    for flags in (re.NOFLAG, re.IGNORECASE) if words else ():
        if found := [match.span() for match in re.finditer(before + pattern + after, text, flags)]:
            return found
    return []
