"""What the toolkits' scripts share. They run on the system's Python.

Each shows a random form, prints where its controls are, and waits for a line before the next.
"""

import json
import random
import sys
import time
from pathlib import Path

ORDER = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
rng = random.Random(ORDER["seed"])
WIDTH, HEIGHT = 1000, 700
KINDS = (
    ("field",) * 5
    + ("button", "combobox", "checkbox") * 3
    + ("radio", "spin", "label", "tabs") * 2
    + ("password", "switch", "slider", "area", "list", "table", "progress", "rule")
)


def words(most=2):
    return " ".join(rng.choices(ORDER["words"], k=rng.randint(1, most)))[:34]


def value():
    return rng.choice(("", "", "", words(), words(4), str(rng.randrange(10 ** rng.randint(1, 5)))))


def chance(share):
    return rng.random() < share


def font():
    return rng.choice(ORDER["fonts"]), rng.choice((8, 9, 9, 10, 10, 11, 11, 12, 14))


def control(role, box, checked=False, disabled=False):
    return {"role": role, "box": list(box), "checked": checked, "disabled": disabled}


def settle(pump):
    for _ in range(4):
        pump()
        time.sleep(0.03)


def pose(client, controls):
    print(json.dumps({"client": client, "controls": controls}), flush=True)
    if not sys.stdin.readline():
        sys.exit()
