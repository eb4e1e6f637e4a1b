"""What the GTK, Qt and Tk applications share: how controls behave, and the record of it.

The argument is the design. Each line of input is answered with the state.
"""

import json
import re
import sys
import time
from types import SimpleNamespace
from typing import Any

Control = SimpleNamespace
Box = list[float]
WIDTH, HEIGHT, COLUMNS = 800, 440, 5


class Recorder:
    """A toolkit's subclass builds the widgets, and supplies `ask`, `show_status` and `look`."""

    def __init__(self) -> None:
        self.design = SimpleNamespace(**json.loads(sys.argv[1]))
        self.controls = {name: Control(**c) for name, c in self.design.controls.items()}
        self.widgets: dict[str, Any] = {}
        self.events: list[list[Any]] = []
        self.asker: str | None = None
        self.done = 0

    def children(self, parent: Control | None, *kinds: str) -> list[Control]:
        name = parent.id if parent else None
        found = [control for control in self.controls.values() if control.parent == name]
        return [control for control in found if not kinds or control.kind in kinds]

    def button_of(self, field: Control) -> Any:
        return self.widgets[self.children(self.controls[field.parent], "button")[0].id]

    def name_of(self, widget: Any) -> str | None:
        return next((name for name, known in self.widgets.items() if known is widget), None)

    def record(self, kind: str, control: Control, *details: int) -> None:
        self.events.append([kind, control.id, *details])

    def activate(self, control: Control) -> None:
        self.record("activate", control)
        time.sleep(0.7 * control.slow)
        if control.kind == "answer":
            self.asker = None
            for answer in self.children(self.controls[control.parent]):
                del self.widgets[answer.id]
        if not control.question:
            self.done += 1
            self.show_status(f"Steps so far: {self.done}")
        elif self.asker is None:
            self.asker = control.id
            self.ask(control, self.children(control))

    def keeps_change(self, check: Control) -> bool:
        self.record("toggle", check)
        time.sleep(0.7 * check.slow)
        return not check.refuses

    def edited(self, field: Control, text: str, caret: int) -> tuple[str, int]:
        """The text and caret that the field makes of an edit."""
        self.record("edit", field)
        time.sleep(0.12 * field.slow)
        return self._shaped(field, text), len(self._shaped(field, text[:caret]))

    def _shaped(self, field: Control, text: str) -> str:
        digits = re.sub(r"\D", "", text)
        return {
            "upper": text.upper(),
            "digits": digits,
            "groups": " ".join(re.findall(".{1,4}", digits)),
            "limit": text[: self.design.limit],
        }.get(field.shape, text)

    def answer(self, *_: object) -> bool:
        if not sys.stdin.readline():
            sys.exit()
        state = {"events": self.events, "asker": self.asker, "done": self.done, **self.look()}
        print(json.dumps(state), flush=True)
        return True
