"""How a field writes a date, from a date that it shows or from a prompt such as DD/MM/YYYY."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass

from theia_native.elements import Element

_ORDERS = ("dmy", "mdy", "ymd")
_SHOWN = re.compile(r"(\d{1,4})([^\w]{1,2}|年)(\d{1,2})([^\w]{1,2}|月)(\d{1,4})(\.|日)?")
_HINT = re.compile(
    r"(?<!\w)([^\W\d])(\1{0,3})([-./] ?)([^\W\d])(\4?)([-./] ?)([^\W\d])(\7{0,3})(?!\w)"
)
_MONTH, _YEAR = "mмkμ", "yjaårvгeε"
"""Their first letters in the languages of Europe. J and G also begin words for a day."""


@dataclass(frozen=True)
class DateFormat:
    order: str
    separators: tuple[str, str, str]
    """What follows each part."""
    has_century: bool

    def write(self, date: datetime.date) -> str:
        parts = zip(self._numbers(date), self.order, self.separators, strict=True)
        return "".join(f"{n:0{4 if p == 'y' and self.has_century else 2}}{s}" for n, p, s in parts)

    def shows(self, text: str, date: datetime.date) -> bool:
        return list(map(int, re.findall(r"\d+", text))) == self._numbers(date)

    def telling(self, date: datetime.date) -> datetime.date:
        """A date near that one which, written in this order, is no date in any other."""
        return datetime.date(date.year if self.has_century else 2045, date.month, 28)

    def _numbers(self, date: datetime.date) -> list[int]:
        year = date.year if self.has_century else date.year % 100
        return [{"d": date.day, "m": date.month, "y": year}[part] for part in self.order]


def formats_of(shown: str) -> list[DateFormat]:
    """Each way in which it could be a date."""
    found = _SHOWN.fullmatch(shown.strip())
    if found is None:
        return []
    digits, separators = found.group(1, 3, 5), (found[2], found[4], found[6] or "")
    formats = []
    for order in _ORDERS:
        part = dict(zip(order, digits, strict=True))
        is_date = 1 <= int(part["d"]) <= 31 and 1 <= int(part["m"]) <= 12 and len(part["d"]) <= 2
        # No locale puts the month first and a point after it.
        is_used = order != "mdy" or not found[2].startswith(".")
        if is_date and is_used and len(part["m"]) <= 2 and len(part["y"]) in (2, 4):
            formats.append(DateFormat(order, separators, len(part["y"]) == 4))
    return formats


def formats_of_parts(parts: Sequence[Element]) -> list[DateFormat]:
    """For a field of spin buttons, whose names are translated."""
    if len(parts) != 3:
        return []
    orders = (order for order in _ORDERS if all(map(_may_be, parts, order)))
    return [DateFormat(order, (" ", " ", ""), has_century=True) for order in orders]


def _may_be(part: Element, meaning: str) -> bool:
    """By its range, or else by what it shows: a number or a prompt."""
    if part.limits:
        most = part.limits[1]
        return {"y": most > 999, "m": most == 12, "d": 28 <= most <= 31}[meaning]
    shown = part.value or ""
    if meaning == "y" or len(shown) == 4:
        return meaning == "y" and len(shown) == 4
    if shown.isdecimal():
        return meaning == "d" or int(shown) <= 12
    return not shown or (shown[0].casefold() in _MONTH) == (meaning == "m")


def hinted_format(hint: str) -> DateFormat | None:
    found = _HINT.search(hint.casefold())
    if found is None:
        return None
    parts = [found[1] + found[2], found[4] + found[5], found[7] + found[8]]
    if len(parts[0]) == 4 or (parts[0] == "yy" and len(parts[2]) <= 2):
        order = "ymd"
    else:
        order = "mdy" if parts[0][0] in _MONTH else "dmy"
    year, month = parts[order.index("y")], parts[order.index("m")]
    if month[0] not in _MONTH or year[0] not in _YEAR or len(year) not in (2, 4):
        return None
    return DateFormat(order, (found[3], found[6], ""), len(year) == 4)
