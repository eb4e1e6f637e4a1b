"""The command line. It fails if an answer was untrue or unsafe, or too many were refusals."""

import argparse
import os
import sys
import time
from pathlib import Path

from benchmarks import receipts
from benchmarks.receipts.design import KINDS
from benchmarks.receipts.report import FAILURES, NOTED
from benchmarks.receipts.run import ACTIONS_EACH, Run, busy_cores, plan


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main() -> int:
    parts = sorted({*KINDS, *(part for kind in KINDS for part in kind.split("-"))})
    parser = argparse.ArgumentParser("python -m benchmarks.receipts", description=receipts.__doc__)
    add = parser.add_argument
    add("--actions", type=positive, help=f"5000, or with --app {ACTIONS_EACH}")
    add("--seed", type=int, default=1)
    add("--app", type=int, metavar="SEED", help="run this one application, as a failure names it")
    add("--jobs", type=positive, default=6, help="displays, each with its own daemon")
    add("--busy", action="store_true", help="keep every core busy meanwhile")
    add("--only", choices=parts, default="", help="a toolkit, a source or both")
    add("--failures", type=Path, metavar="DIR", help="save the screen after each failure")
    add("--noted", action="store_true", help="also print the cases that have no limit")
    options = parser.parse_args()
    if options.app is None:
        actions = plan(options.seed, options.actions or 5000, options.only)
    else:
        actions = {options.app: options.actions or ACTIONS_EACH}
    shown = FAILURES.union(NOTED if options.noted else ())
    started = time.monotonic()
    with busy_cores(len(os.sched_getaffinity(0)) if options.busy else 0):
        tally = Run(actions, shown, options.failures).finish(options.jobs)
    tally.print()
    print(f"{len(actions)} applications in {time.monotonic() - started:.0f} s")
    return 0 if tally.passes else 1


sys.exit(main())
