"""What looking afterwards costs: each step with and without `verify: false`, in turns."""

import argparse
import itertools
import json
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any

from benchmarks.contest import Stage, in_turns, print_table, stage
from benchmarks.receipts.design import Control, Design
from benchmarks.receipts.hosts import Look, applications
from tests.support.waiting import wait_until

KINDS = ("gtk-tree", "qt-tree", "web-tree", "gtk-pixels", "tk-pixels")
COLUMNS = ("Window", "Step", "Checked (ms)", "Unchecked (ms)", "Ratio")
_ROUNDS = 11
_WORDS = itertools.cycle(("Lisbon", "Madrid", "Vienna", "Dublin", "Geneva"))
_CONTROLS = (
    Control("Refresh", "button", "Refresh"),
    Control("Preview", "button", "Preview"),
    Control("Customer", "form", "Customer"),
    Control("Name", "field", "Name", "Customer"),
    Control("Urgent", "check", "Urgent", "Customer"),
    Control("Apply", "button", "Apply", "Customer"),
    Control("Shipment", "form", "Shipment"),
    Control("Street", "field", "Street", "Shipment"),
    Control("Search", "button", "Search", "Shipment"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=KINDS, default=KINDS, help="these windows")
    kinds = parser.parse_args().only
    with stage() as alone:
        print_table(COLUMNS, checked_steps(alone, kinds))


def checked_steps(stage: Stage, kinds: Sequence[str]) -> list[list[str]]:
    """In the receipts benchmark's windows, with their toolkits' animations on."""
    rows = []
    for kind in kinds:
        toolkit, source = kind.split("-")
        controls = {control.id: control for control in _CONTROLS}
        design = Design(0, toolkit, source == "tree", 1, "Desk", False, controls)
        with closing(applications([design], stage.env)) as running:
            _, look = next(running)
            wait_until(lambda look=look: look().ready)
            stage.theia.ok("/wait", text="Ready", timeout_ms=60_000)
            for name, step in _steps(stage, design, look):
                trials = (partial(_trial, stage, look, step, verify) for verify in (True, False))
                [checked], [unchecked] = in_turns(_ROUNDS, *trials)
                figures = (checked, unchecked, checked / unchecked)
                rows.append([kind, name, *(f"{figure:.1f}" for figure in figures)])
    return rows


def _steps(stage: Stage, design: Design, look: Look) -> Iterator[tuple[str, dict[str, Any]]]:
    left, top, right, bottom = look().boxes["Refresh"]
    point = {"x": round((left + right) / 2), "y": round((top + bottom) / 2)}
    yield "Click by description", {"action": "click", "target": "Refresh button"}
    yield "Tick by description", {"action": "click", "target": "Urgent checkbox"}
    yield "Type by description", {"action": "type", "target": "Name field"}
    yield "Click by coordinates", {"action": "click", **point}
    if design.tree:
        yield "Click by ref", {"action": "click", "ref": stage.theia.ref("Refresh")}


def _trial(stage: Stage, look: Look, step: dict[str, Any], verify: bool) -> list[float]:
    """Each begins on a still screen, with the pointer on another control."""
    theia = stage.theia
    if step["action"] == "type":
        step = {**step, "text": next(_WORDS)}
        for key in ["backspace"] * len(look().values["Name"]):
            theia.act("press", keys=key, verify=False)
    left, top, _, _ = look().boxes["Street"]
    theia.act("click", x=round(left) + 12, y=round(top) + 10, verify=False)
    theia.ok("/wait", screen="still", still_ms=150, timeout_ms=30_000)
    before = look()
    start = time.monotonic()
    answer = stage.request("/act", **step, verify=verify)
    seconds = time.monotonic() - start
    wait_until(lambda: look().appearance != before.appearance)
    if verify and not json.loads(answer)["changes"]["changed"]:
        raise RuntimeError(f"The receipt missed the change: {answer.decode()}")
    if step["action"] == "type":
        wait_until(lambda: look().values["Name"] == step["text"])
    return [seconds]


if __name__ == "__main__":
    main()
