"""Grounding's score on the dev cases. `python -m tests.released.accuracy` raises its floor."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.daemon import Daemon

CASES = Path(__file__).parents[2] / "benchmarks/cases/dev"
FLOOR = Path(__file__).with_name("accuracy.json")
_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "DBUS_SESSION_BUS_ADDRESS")


def measure(folder=CASES):
    """For each kind, its right answers, its wrong clicks, and every case that is not right."""
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in _DESKTOP and not name.startswith(("THEIA_", "COMPUTER_USE_"))
    }
    # One thread leaves a core to the tests that run beside it, and changes no answer.
    settings = {"model_engine": "none", "ocr_threads": 1, "ocr_timeout_s": 170}
    with tempfile.TemporaryDirectory() as home, Daemon(home, env, **settings) as daemon:
        command = [sys.executable, "-m", "theia_daemon", "bench", folder, "--json"]
        done = subprocess.run(command, env=daemon.env, stdout=subprocess.PIPE, check=False)
        assert done.returncode == 0, done.stdout[:1000].decode() + daemon.log()[-4000:]
    report = json.loads(done.stdout)
    score = {
        kind: {"right": tally["right"], "wrong": tally["wrong"], "misses": []}
        for kind, tally in report["kinds"].items()
    }
    for result in report["results"]:
        case, verdict = result["case"], result["verdict"]
        if verdict != ("hit" if case.get("box") else "refused"):
            miss = f"{case['image']}: {case['description']}: {verdict}"
            score[case["kind"]]["misses"].append(miss)
    return score


def falls(floor, score):
    """Lines that name each kind that fell, and its cases that the floor does not excuse."""
    lines = []
    for kind, least in floor.items():
        now = score.get(kind, {"right": 0, "wrong": 0, "misses": []})
        if now["right"] < least["right"] or now["wrong"] > least["wrong"]:
            lines.append(
                f"{kind}: {now['right']} right and {now['wrong']} wrong,"
                f" but the floor is {least['right']} and {least['wrong']}"
            )
            lines += (f"  {miss}" for miss in now["misses"] if miss not in least["misses"])
    return lines


def read_floor():
    return json.loads(FLOOR.read_bytes())


def record():
    score = measure()
    if fallen := falls(read_floor(), score):
        sys.exit("\n".join([*fallen, "Nothing was recorded."]))
    FLOOR.write_text(json.dumps(score, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    record()
