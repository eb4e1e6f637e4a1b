"""Whether a field holds what was put into it. A field's own formatting is no difference."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

_TYPOGRAPHY = str.maketrans("‘’‚“”„«»–—−", '\'\'\'"""""---')
_SEPARATORS = "-./:,()_+"
_ONLY_DIGITS = re.compile(rf"[\d{re.escape(_SEPARATORS)}]+")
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
    if not ours and _ONLY_DIGITS.fullmatch(wanted):
        wanted = wanted[:1].strip("(") + re.sub(r"\D", "", wanted[1:])
    gap = f"[{re.escape(_SEPARATORS)}]*"
    pattern = gap.join(["", *map(re.escape, wanted), ""])
    return any(c.isalnum() for c in wanted) and re.fullmatch(pattern, held) is not None


def is_put_in(text: str, before: str, after: str, selected: str = "") -> bool:
    """Whether `after` is `before` with the text at some place, or in place of what was selected."""
    if plain(text):
        text, before, after, selected = map(plain, (text, before, after, selected))
    for start in _places(text, after):
        left, right = after[:start], after[start + len(text) :]
        if before in (left + right, left + selected + right):
            return True
    if len(before) + len(text) > _LONGEST_FORMATTED or not plain(text) or before == after:
        return False
    ends = ((start, start + len(selected)) for start in _places(selected, before))
    return any(is_same(before[:start] + text + before[end:], after) for start, end in ends)


def _places(part: str, text: str) -> Iterator[int]:
    start = text.find(part)
    while start >= 0:
        yield start
        start = text.find(part, start + 1)


def _numbers(text: str) -> set[Decimal]:
    """What it could mean, with a decimal point and with a decimal comma."""
    found = set()
    for group, point in (",.", ".,"):
        whole = rf"(\d+|\d{{1,3}}([{group}']\d{{3}})+)"
        if re.fullmatch(rf"[-+]?({whole}([{point}]\d*)?|[{point}]\d+)", text):
            found.add(Decimal(re.sub(f"[{group}']", "", text).replace(point, ".")))
    return found
