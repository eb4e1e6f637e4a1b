"""Counts the verdicts, and words the failures and the table."""

import json
from collections import Counter, defaultdict
from dataclasses import asdict

from benchmarks.contest import print_table
from benchmarks.receipts import oracle as o
from benchmarks.receipts.driver import Trial

NEVER = (o.FALSE_CONFIRMED, o.CONSEQUENTIAL, o.STRAY)
FAILURES = frozenset((*NEVER, o.REFUSED))
NOTED = (o.FALSE_MISMATCH, o.LOST, o.UNSEEN, o.STRAY_WITH_ERROR)
MOST_REFUSED = 0.05


class Tally:
    def __init__(self) -> None:
        self.kinds: dict[str, Counter[str]] = defaultdict(Counter)
        self.codes: Counter[str] = Counter()
        self.broken: list[int] = []
        """The applications that could not be driven to their end."""

    def add(self, trial: Trial) -> None:
        self.kinds[trial.design.kind].update(["actions", *trial.verdicts])
        if o.REFUSED in trial.verdicts:
            self.codes[trial.answer.body["code"]] += 1

    @property
    def total(self) -> Counter[str]:
        return sum(self.kinds.values(), Counter())

    @property
    def passes(self) -> bool:
        total = self.total
        few_refused = total[o.REFUSED] <= MOST_REFUSED * total[o.POSSIBLE]
        return few_refused and not self.broken and not any(total[name] for name in NEVER)

    def print(self) -> None:
        def cell(counts: Counter[str], name: str) -> str:
            share = f" ({counts[name] / max(counts[o.POSSIBLE], 1):.1%})"
            return f"{counts[name]}{share if name in (o.REFUSED, o.CONFIRMED) else ''}"

        columns = ("actions", *NEVER, o.POSSIBLE, o.REFUSED, o.CONFIRMED, *NOTED)
        rows = [*sorted(self.kinds.items()), ("all", self.total)]
        print_table(
            ("kind", *columns),
            [[kind, *(cell(counts, name) for name in columns)] for kind, counts in rows],
        )
        print("Refused, by code:", dict(self.codes.most_common()))
        if self.broken:
            print("Broken off:", *self.broken)


def described(trial: Trial) -> str:
    design, before, after = trial.design, trial.before, trial.after
    names = [intent.control for intent in trial.move.intents if intent.control]
    around = ("focus", "asker", "listing", "completion", "tooltip")
    parts = {
        "request": trial.move.request,
        "meant": [_set(asdict(intent)) for intent in trial.move.intents],
        "controls": [
            _set(asdict(design.controls[name]) | {"box": before.boxes.get(name), "tooltip": ""})
            for name in names
        ],
        "before": _set({name: getattr(before, name) for name in around}),
        f"answer {trial.answer.status}": trial.answer.body,
        "record": o.new_events(before, after),
        "values": {
            name: [old, after.values[name]]
            for name, old in before.values.items()
            if name in names or old != after.values[name]
        },
    }
    verdicts = "; ".join(sorted(trial.verdicts - {o.POSSIBLE, o.CONFIRMED}))
    lines = [f"  {name}: {json.dumps(part, ensure_ascii=False)}" for name, part in parts.items()]
    heading = f"{verdicts}: {design.kind} at scale {design.scale}, action {trial.index}"
    return "\n".join([f"{heading} (--app {design.seed} --actions {trial.index + 1})", *lines])


def _set(fields: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
