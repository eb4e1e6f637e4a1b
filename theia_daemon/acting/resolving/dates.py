"""Puts an ISO date into a field that writes dates in its own way."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from theia_daemon.acting import touches as t
from theia_daemon.acting.context import Context
from theia_daemon.acting.resolving import aiming, controls, keyboard
from theia_daemon.acting.resolving.controls import Control
from theia_daemon.finding.date_formats import DateFormat, formats_of, hinted_format
from theia_daemon.finding.targets import Found
from theia_daemon.problems import ProblemError, invalid
from theia_native.elements import Element, TreeQuery

_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_WRONG = "The field, read back, does not hold that date."
_NO_CENTURY = "The field shows two digits of the year, so its century could not be read back."
_SHOW_S = 0.5


def parse(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text) if _ISO.fullmatch(text) else None
    except ValueError:
        return None


def as_hinted(field: Element, date: datetime.date) -> str | None:
    """For a plain field: as its prompt or caption asks, or as the date that it holds is written."""
    hints = (field.value or "", field.name, field.description, field.prompt)
    shown = formats_of(field.value or "")
    written = next(filter(None, map(hinted_format, hints)), shown[0] if len(shown) == 1 else None)
    return written.write(date) if written else None


def enter(context: Context, control: Control, date: datetime.date) -> Iterator[t.Touch] | None:
    """None unless it is a field for dates alone."""
    if parts := parts_of(context, control):
        return _by_parts(context, control, parts, date)
    field = control.element
    if control.found.in_tree and field.role == "spinbutton" and formats_of(field.value or ""):
        return controls.by_input(context, control, lambda at: _whole(context, control, at, date))
    return None


def parts_of(context: Context, control: Control) -> list[Element]:
    """A page's date field has a spin button for each of day, month and year."""
    tree, window, field = control.found.tree, control.window, control.element
    if tree is None or window is None or field.role not in ("textbox", "group"):
        return []
    inner = context.surface.elements.tree(window, TreeQuery(root=field.handle, max_depth=3))
    return [e for e in inner.elements[1:] if e.role == "spinbutton"] if inner else []


def _by_parts(
    context: Context, control: Control, parts: Sequence[Element], date: datetime.date
) -> Iterator[t.Touch]:
    """Their names are translated, but their ranges tell them apart."""
    window, numbers = control.window, [_number_for(part, date) for part in parts]
    if len(parts) != 3 or None in numbers:
        raise invalid("value", "that field takes more than a date, or less", "Type into its parts.")
    assert window is not None

    def holds() -> bool:
        shown = re.findall(r"\d+", context.surface.elements.read_text(control.element.handle))
        return [part.zfill(4) for part in shown] == [(n or "").zfill(4) for n in numbers]

    goal = t.Goal.text(holds, _WRONG)

    def fill(_: t.Aim) -> Iterator[t.Touch]:
        for part, number in zip(parts, numbers, strict=True):
            aim = aiming.at_found(context, Found(window, part, control.found.tree))
            yield t.Click(aim=aim, then_keys=True)
            clicked = context.input.last_click
            yield t.Text(window=window, clicked=clicked, text=number or "", goal=goal)

    yield from controls.by_input(context, control, fill)


def _number_for(part: Element, date: datetime.date) -> str | None:
    low, high = part.limits or (0, 0)
    if high > 999:
        return f"{date.year:04}"
    if low == 1 and high == 12:
        return f"{date.month:02}"
    return f"{date.day:02}" if low == 1 and 28 <= high <= 31 else None


def _whole(
    context: Context, control: Control, aim: t.Aim, date: datetime.date
) -> Iterator[t.Touch]:
    """Where what it shows could be read in several ways, it is given a date that fits only one."""
    formats = formats_of(control.element.value or "")

    def shows(written: DateFormat, wanted: datetime.date) -> bool:
        return written.shows(context.surface.elements.read_text(control.element.handle), wanted)

    def put(written: DateFormat, wanted: datetime.date, goal: t.Goal | None) -> Iterator[t.Touch]:
        yield from keyboard.replace_at(context, control.found, aim, written.write(wanted))
        # Until the focus leaves, such a field shows what was typed even if it will not take it.
        yield t.Chord(window=control.window, keys=["tab"], goal=goal)
        context.pace.catch_up(control.window, _SHOW_S)

    for written in formats:
        if len(formats) > 1:
            yield from put(written, telling := written.telling(date), None)
            if not context.pace.wait_for(partial(shows, written, telling), _SHOW_S):
                continue
        goal = t.Goal.text(partial(shows, written, date), _WRONG)
        unsure = replace(goal, facts={"notes": [_NO_CENTURY]})
        yield from put(written, date, goal if written.has_century else unsure)
        return
    raise ProblemError(
        "effect_mismatch",
        "The field took no date of that month, in any order of day, month and year.",
        "Look at the window, and put it right.",
    )
