"""Finds a spreadsheet's used range, which no call tells, by reading on until it is blank."""

import time
from collections.abc import Sequence
from dataclasses import replace

from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, as_ref
from theia_native.atspi.wire import Ref
from theia_native.contents import MAX_CELLS, Contents

_BLANK_ROWS, _BLANK_COLUMNS = 40, 8
_LIMIT = f"Nothing beyond {_BLANK_ROWS} empty rows or {_BLANK_COLUMNS} empty columns is looked for."

Cell = tuple[int, int]


def used_range(client: AppClient, sheet: Ref, stop_at: float) -> Contents:
    filled: dict[Cell, str] = {}
    seen_height = seen_width = height = width = 0
    while (height + _BLANK_ROWS, width + _BLANK_COLUMNS) != (seen_height, seen_width):
        if time.monotonic() > stop_at or height * width > MAX_CELLS:
            break
        new = [
            (row, column)
            for row in range(height + _BLANK_ROWS)
            for column in range(seen_width if row < seen_height else 0, width + _BLANK_COLUMNS)
        ]
        seen_height, seen_width = height + _BLANK_ROWS, width + _BLANK_COLUMNS
        filled |= _read(client, sheet, new)
        height, width = (max((cell[axis] + 1 for cell in filled), default=0) for axis in (0, 1))
    is_cut = (height + _BLANK_ROWS, width + _BLANK_COLUMNS) != (seen_height, seen_width)
    if not filled:
        return Contents.of_rows([], is_cut, _LIMIT)
    top, left = (min(cell[axis] for cell in filled) for axis in (0, 1))
    rows = [[filled.get((r, c), "") for c in range(left, width)] for r in range(top, height)]
    cells = {
        f"{_letters(left + c)}{top + r + 1}": text
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    }
    note = f"The rows are the cells {next(iter(cells))}:{next(reversed(cells))}. {_LIMIT}"
    return replace(Contents.of_rows(rows, is_cut, note), cells=cells)


def _read(client: AppClient, sheet: Ref, cells: Sequence[Cell]) -> dict[Cell, str]:
    answers = client.ask([(sheet, methods.CELL_AT.given(*cell)) for cell in cells])
    refs = {cell: ref for cell, one in zip(cells, answers, strict=True) if (ref := as_ref(one))}
    texts = client.ask([(ref, methods.GET_TEXT.given(0, -1)) for ref in refs.values()])
    return {cell: text for cell, text in zip(refs, texts, strict=True) if text}


def _letters(column: int) -> str:
    above, letter = divmod(column, 26)
    return (_letters(above - 1) if above else "") + chr(ord("A") + letter)
