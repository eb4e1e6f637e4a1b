"""Whether a field holds what was put into it. A field's own formatting is no difference."""

import operator
import re
import unicodedata
from decimal import Decimal
from itertools import takewhile

_TYPOGRAPHY = str.maketrans("‘’‚“”„«»–—−", '\'\'\'"""""---')
_SEPARATORS = "-./:,()_+"
_ONLY_DIGITS = re.compile(rf"[\d{re.escape(_SEPARATORS)}]+")
_DECIMAL_MARK = re.compile(r"(?<=\d)[.,]\d")
_SIGNS = "$€£¥%"
_LONGEST_FORMATTED = 100


def plain(text: str) -> str:
    """Without spaces, letter case and typographic forms."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def is_same(wanted: str, held: str) -> bool:
    """Separators may be added, and between digits changed, unless that alters a number."""
    wanted, held = plain(wanted), plain(held)
    if wanted == held:
        return True
    ours, theirs = _numbers(wanted), _numbers(held.strip(_SIGNS))
    if ours and theirs and not re.match(r"0\d", wanted):
        return bool(ours & theirs)
    if wanted.startswith("-") != held.startswith("-") or len(held) > _LONGEST_FORMATTED:
        return False
    if not (_ONLY_DIGITS.fullmatch(wanted) and _ONLY_DIGITS.fullmatch(held)):
        return _adds_separators(wanted, held)
    groups, held_groups = (re.findall(r"\d+", text) for text in (wanted, held))
    if len(groups) == len(held_groups) > 1:  # A date or an address, whose parts may be padded.
        return all(b == a.zfill(len(b)) for a, b in zip(groups, held_groups, strict=True))
    is_number = bool(ours) and len(groups) > 1
    return bool(groups) and not is_number and "".join(groups) == "".join(held_groups)


def is_put_in(text: str, before: str, after: str, selected: str = "") -> bool:
    """Whether `after` is `before` with the text at some place, or in place of what was selected."""
    if plain(text):
        text, before, after, selected = map(plain, (text, before, after, selected))
    same_start = _common_length(before, after)
    same_end = _common_length(before[::-1], after[::-1])
    kept = len(after) - len(text)
    for gone in {"", selected}:
        if kept == len(before) - len(gone):
            starts = range(max(kept - same_end, 0), min(same_start, kept) + 1)
            if any(after.startswith(text, at) and before.startswith(gone, at) for at in starts):
                return True
    if len(before) + len(text) > _LONGEST_FORMATTED or not plain(text) or before == after:
        return False
    starts = range(len(before) + 1)
    ends = ((at, at + len(selected)) for at in starts if before.startswith(selected, at))
    return any(is_same(before[:start] + text + before[end:], after) for start, end in ends)


def _common_length(first: str, second: str) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second)))


def _adds_separators(wanted: str, held: str) -> bool:
    """A point or comma between digits would be another number."""
    matched = 0
    for index, character in enumerate(held):
        if wanted.startswith(character, matched):
            matched += 1
        elif character not in _SEPARATORS or _DECIMAL_MARK.match(held, index):
            return False
    return matched == len(wanted) and any(c.isalnum() for c in wanted)


def _numbers(text: str) -> set[Decimal]:
    """What it could mean, with a decimal point and with a decimal comma."""
    found = set()
    for group, point in (",.", ".,"):
        whole = rf"(\d+|\d{{1,3}}([{group}']\d{{3}})+)"
        if re.fullmatch(rf"[-+]?({whole}([{point}]\d*)?|[{point}]\d+)", text):
            found.add(Decimal(re.sub(f"[{group}']", "", text).replace(point, ".")))
    return found
