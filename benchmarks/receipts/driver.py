"""Sends one application's actions through a daemon, and collects the verdicts."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from benchmarks.receipts.design import Control, Design
from benchmarks.receipts.hosts import Look
from benchmarks.receipts.moves import Mover
from benchmarks.receipts.oracle import Answer, Move, holds, verdicts
from benchmarks.receipts.state import State, overlap
from tests.support.daemon import Daemon

_STILL_S = 0.04
_LATE_S = 1.2
_START_S = 60
_ROLES = {"field": "textbox", "check": "checkbox", "dropdown": "combobox"}


@dataclass(frozen=True)
class Trial:
    design: Design
    index: int
    move: Move
    answer: Answer
    before: State
    after: State
    verdicts: set[str]


def drive(daemon: Daemon, design: Design, look: Look, actions: int) -> Iterator[Trial]:
    # Where the last application left the pointer must not matter to this one.
    daemon.act("move", x=1900, y=1070, verify=False)
    if not _caught_up(look, lambda state: state.ready, _START_S).ready:
        raise RuntimeError(f"Application {design.seed} never had the focus.")
    daemon.ok("/wait", text="Ready", timeout_ms=_START_S * 1000)  # It has been painted.
    move = None
    for index in range(actions):
        before = _caught_up(look)
        move = Mover(design, before, Random(f"{design.seed} {index}")).next(move)
        move, answer = _send(daemon, design, move, before)
        after = _outcome(design, look, move, answer, before)
        found = verdicts(design, move, answer, before, after)
        yield Trial(design, index, move, answer, before, after, found)


def _outcome(design: Design, look: Look, move: Move, answer: Answer, before: State) -> State:
    """An effect that is missing gets time to arrive, and so does a tooltip."""

    def has_arrived(state: State) -> bool:
        if move.intents[0].goal == "hover":
            return state.tooltip is not None
        return all(holds(design, intent, before, state) for intent in move.intents)

    return _caught_up(look, has_arrived, 0 if answer.body.get("outcome") == "refused" else _LATE_S)


def _caught_up(look: Look, wanted: Callable[[State], bool] = bool, patience_s: float = 0) -> State:
    """The state once it has stopped changing, and is as wanted or the patience has run out."""
    last = look()
    deadline = time.monotonic() + patience_s
    while True:
        time.sleep(_STILL_S)
        state, late_s = look(), time.monotonic() - deadline
        is_still = state == last and not state.busy
        if (is_still and (wanted(state) or late_s > 0)) or late_s > _START_S:
            return state
        last = state


def _send(daemon: Daemon, design: Design, move: Move, state: State) -> tuple[Move, Answer]:
    if move.ref_of:
        control = design.controls[move.ref_of]
        ref = _ref(daemon, design, control, state)
        if ref is None:
            return move, Answer(404, {"code": "not_in_snapshot", "outcome": "refused"})
        move = replace(move, request=move.request | {"ref": ref})
    response = daemon.post("/batch" if "steps" in move.request else "/act", **move.request)
    return move, Answer(response.status_code, response.json())


def _ref(daemon: Daemon, design: Design, control: Control, state: State) -> str | None:
    """As a caller would choose it: by its name, and among namesakes by its role and place."""
    window = "Question" if control.kind == "answer" and design.toolkit != "web" else design.title
    snapshot = daemon.post("/snapshot", window=window, include_offscreen=True).json()

    def fit(element: dict) -> tuple[bool, bool]:
        box = (
            [element["box"][edge] for edge in ("x1", "y1", "x2", "y2")]
            if "box" in element
            else None
        )
        is_there = overlap(state.boxes[control.id], box)
        return is_there, element["role"] == _ROLES.get(control.kind, "button")

    named = [
        e for e in snapshot.get("elements", []) if e.get("name") == control.label and any(fit(e))
    ]
    return max(named, key=fit)["ref"] if named else None
