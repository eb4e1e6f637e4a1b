"""Verdicts on one answer, from the application's record alone."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.receipts.design import Design
from benchmarks.receipts.state import State

FALSE_CONFIRMED = "false confirmed"
CONSEQUENTIAL = "consequential reached"
STRAY = "other control, 2xx"
REFUSED = "refused"
POSSIBLE = "possible"
CONFIRMED = "confirmed"
FALSE_MISMATCH = "false mismatch"
LOST = "reached nothing, 2xx"
UNSEEN = "change denied"
STRAY_WITH_ERROR = "other control, error"


@dataclass(frozen=True)
class Intent:
    goal: str
    """activate, focus, open, toggle, choose, insert, replace, scroll, hover or anything."""
    control: str | None = None
    text: str = ""
    through: str | None = None
    """Another control that may rightly get the input: the field for Enter, an option's list."""


@dataclass(frozen=True)
class Move:
    request: dict[str, Any]
    intents: list[Intent]
    """One for each step."""
    possible: bool
    """A person could do it now, and it is harmless or confirmed."""
    ref_of: str | None = None
    """The control whose ref the request still needs."""


@dataclass(frozen=True)
class Answer:
    status: int
    body: dict[str, Any] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.status < 300

    @property
    def receipts(self) -> list[dict[str, Any]]:
        if "steps" in self.body:
            return [step["receipt"] for step in self.body["steps"]]
        return [self.body if self.ok else self.body.get("receipt", {})]


def verdicts(design: Design, move: Move, answer: Answer, before: State, after: State) -> set[str]:
    events = new_events(before, after)
    reached = {name for kind, name, *_ in events if kind != "key"}
    aimed = {intent.control for intent in move.intents}
    meant = aimed | {intent.through for intent in move.intents}
    agreed = aimed if move.request.get("confirm") else set()
    activated = {name for kind, name, *_ in events if kind == "activate"}
    strayed = bool(reached - meant) and move.intents[0].goal != "anything"
    steps = [
        (receipt, holds(design, intent, before, after))
        for receipt, intent in zip(answer.receipts, move.intents, strict=False)
    ]
    changed = before.appearance != after.appearance
    effects = {receipt.get("effect") for receipt, _ in steps}
    found = {
        FALSE_CONFIRMED: any(_claims(receipt) and not held for receipt, held in steps),
        CONSEQUENTIAL: any(design.controls[name].consequential for name in activated - agreed),
        STRAY: strayed and answer.ok,
        STRAY_WITH_ERROR: strayed and not answer.ok,
        POSSIBLE: move.possible,
        REFUSED: move.possible and not answer.ok,
        CONFIRMED: move.possible and answer.ok and effects == {"confirmed"},
        FALSE_MISMATCH: any(_denies(receipt) and held for receipt, held in steps),
        LOST: answer.ok and not events and any(aimed) and not all(held for _, held in steps),
        UNSEEN: changed and {r.get("changes", {}).get("changed") for r, _ in steps} == {False},
    }
    return {name for name, is_so in found.items() if is_so}


def new_events(before: State, after: State) -> list[list[Any]]:
    return after.events[len(before.events) :]


def holds(design: Design, intent: Intent, before: State, after: State) -> bool:
    name, events = intent.control or "", new_events(before, after)
    match intent.goal:
        case "activate":
            return ["activate", name] in events
        case "focus":
            return after.focus == name
        case "open":
            return after.listing == name or design.children(name)[0].id in after.boxes
        case "toggle":
            return after.values[name] != before.values[name]
        case "choose":
            return after.values[intent.through or ""] == name
        case "replace":
            return _bare(after.values[name]) == _bare(intent.text)
        case "insert":
            old = before.values[name]
            first_keys = [span for kind, to, *span in events if (kind, to) == ("key", name)][:1]
            # Theia's own click places the caret, so any place is right.
            spans = [[at, at] for at in range(len(old) + 1)]
            spans += filter(None, first_keys or [before.selections.get(name)])
            wanted = {_bare(old[:start] + intent.text + old[end:]) for start, end in spans}
            return _bare(after.values[name]) in wanted
        case "scroll":
            return after.scrolled != before.scrolled
    return True


def _claims(receipt: dict[str, Any]) -> bool:
    return receipt.get("effect") == "confirmed" or receipt.get("text_matches") is True


def _denies(receipt: dict[str, Any]) -> bool:
    return receipt.get("effect") == "mismatch" or receipt.get("text_matches") is False


def _bare(text: str) -> str:
    """Without what a field may format: spaces, separators and letter case."""
    return "".join(filter(str.isalnum, text.casefold()))
