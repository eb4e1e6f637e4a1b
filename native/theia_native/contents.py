"""What a table, list, section or document holds, in one form for every platform."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

MAX_CELLS = 20_000
"""Or other objects, in one reading."""
SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Contents:
    text: str
    rows: Sequence[Sequence[str]] | None = None
    """Of a table or list: all of one length, the headers first."""
    truncated: bool = False
    note: str | None = None
    cells: Mapping[str, str] | None = None
    """Of a spreadsheet: each cell of its rows, by address."""

    @classmethod
    def of_rows(
        cls, rows: Iterable[Sequence[str]], truncated: bool = False, note: str | None = None
    ) -> Self:
        """Its text has a line for each row, and a tab between cells."""
        listed = list(rows)
        width = max(map(len, listed), default=0)
        even = [[*row, *[""] * (width - len(row))] for row in listed]
        lines = ("\t".join(" ".join(cell.split()) for cell in row) for row in even)
        return cls("\n".join(lines), even, truncated, note)
