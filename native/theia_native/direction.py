"""Tells on which side of its fields a form has its captions, for trees and for pixels."""

import unicodedata
from collections.abc import Sequence


def is_right_to_left(text: str) -> bool:
    """By its first letter, as Unicode's bidirectional algorithm decides."""
    classes = (unicodedata.bidirectional(character) for character in text)
    return next((each for each in classes if each in ("L", "R", "AL")), "L") != "L"


def is_mirrored(row: Sequence[str | None]) -> bool:
    """Whether captions are right of their fields. `row` runs left to right; None is a field.

    The layout comes before the script: Hebrew may be set in a left-to-right form, and English in a
    mirrored one.
    """
    words = [each for each in row if each is not None]
    if not words or (row[0] is not None and row[-1] is None):
        return False
    if any(map(is_right_to_left, words)):
        return True
    if [each is None for each in row] != [True, False] * len(words):
        return False
    # Words after a field may also be its unit, as in "[30] by [20] cm".
    if any(":" in word for word in words):
        return all(":" in (word.strip()[:1], word.rstrip(" *")[-1:]) for word in words)
    return len(words) > 1 and all(word.strip().partition(" ")[0].istitle() for word in words)
