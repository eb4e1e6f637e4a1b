"""Shares the applications among jobs, each with a private display and a daemon of its own."""

import itertools
import queue
import sys
import tempfile
import threading
import traceback
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.receipts.design import KINDS, Design, design
from benchmarks.receipts.driver import Trial, drive
from benchmarks.receipts.hosts import applications
from benchmarks.receipts.report import FAILURES, Tally, described
from tests.support.daemon import Daemon
from theia_native.children import spawn_bound
from theia_native.virtual import VirtualDesktop

ACTIONS_EACH = 25
_SEEDS_A_RUN = 100_000
_PAGES_A_BROWSER = 6


def plan(seed: int, actions: int, only: str = "") -> dict[int, int]:
    """Each application's seed and number of actions. Even a short run has every kind."""
    kinds = [kind for kind in KINDS if only in ("", kind, *kind.split("-"))]
    count = min(actions, max(len(kinds), -(-actions // ACTIONS_EACH)))
    seeds = (n for n in itertools.count(seed * _SEEDS_A_RUN) if KINDS[n % len(KINDS)] in kinds)
    return {next(seeds): (actions + index) // count for index in range(count)}


class Run:
    def __init__(
        self, actions: dict[int, int], shown: Collection[str] = FAILURES, folder: Path | None = None
    ) -> None:
        """Trials with a verdict in `shown` are printed, and pictured in `folder`."""
        self._actions, self._shown, self._folder = actions, set(shown), folder
        self._tally, self._lock = Tally(), threading.Lock()
        self._groups: queue.SimpleQueue[list[Design] | None] = queue.SimpleQueue()

    def finish(self, jobs: int) -> Tally:
        groups = _grouped([design(seed) for seed in self._actions])
        jobs = min(jobs, len(groups))
        for group in [*groups, *[None] * jobs]:
            self._groups.put(group)
        with ThreadPoolExecutor(jobs) as pool:
            for job in [pool.submit(self._work) for _ in range(jobs)]:
                job.result()
        return self._tally

    def _work(self) -> None:
        with (
            tempfile.TemporaryDirectory() as home,
            VirtualDesktop() as desktop,
            Daemon(home, desktop.env, model_engine="none") as daemon,
        ):
            daemon.ok("/warm", backend="ocr")
            daemon.act("write_clipboard", text="earlier clipboard")  # So that a late paste shows.
            for group in iter(self._groups.get, None):
                self._drive(group, daemon, desktop.env)

    def _drive(self, group: list[Design], daemon: Daemon, env: dict[str, str]) -> None:
        made = group[0]
        try:
            with closing(applications(group, env)) as running:
                for made, look in running:
                    for trial in drive(daemon, made, look, self._actions[made.seed]):
                        self._note(trial, daemon)
        except Exception:  # noqa: BLE001  The run fails, but keeps its other results.
            self._tally.broken.append(made.seed)
            print(f"broken: {made.kind} (--app {made.seed})\n{traceback.format_exc()}", flush=True)

    def _note(self, trial: Trial, daemon: Daemon) -> None:
        is_shown = bool(trial.verdicts & self._shown)
        with self._lock:
            self._tally.add(trial)
            if is_shown:
                print(described(trial), end="\n\n", flush=True)
        if is_shown and self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            picture = self._folder / f"{trial.design.seed}-{trial.index}.png"
            picture.write_bytes(daemon.get("/capture").content)


def _grouped(designs: Sequence[Design]) -> list[list[Design]]:
    """Pages that can share a browser go together, and first, since they take longest."""
    groups: list[list[Design]] = []
    for made in sorted(designs, key=lambda d: (d.toolkit != "web", d.kind, d.scale)):
        last = groups[-1] if groups else []
        is_alike = last and (last[0].kind, last[0].scale) == (made.kind, made.scale)
        if made.toolkit == "web" and is_alike and len(last) < _PAGES_A_BROWSER:
            last.append(made)
        else:
            groups.append([made])
    return groups


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    with ExitStack() as burners:
        for _ in range(count):
            burner = burners.enter_context(spawn_bound([sys.executable, "-c", "while True: pass"]))
            burners.callback(burner.kill)
        yield
