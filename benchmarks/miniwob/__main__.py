import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks import miniwob
from benchmarks.miniwob.pages import Pages, serving
from benchmarks.miniwob.player import Player, RefusedError
from benchmarks.miniwob.scripts import SCRIPTS, play
from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.daemon import Daemon
from theia_native.virtual import VirtualDesktop

OUTCOMES = ("done", "refused", "wrong")


def episode(daemon: Daemon, pages: Pages, name: str, seed: int) -> str:
    """Wrong: the page gives less than full marks, or gives none though all went through."""
    sentence, theia, why = pages.start(name, seed), Player(daemon), ""
    try:
        play(theia, name, sentence)
    except RefusedError as refusal:
        why = str(refusal)
    except (LookupError, StopIteration, ValueError) as error:
        why = f"What was read is of no use: {error!r}"
    reward = pages.reward(patience_s=0.3 if why else 3)
    outcome = "done" if reward == 1 else "refused" if why and reward is None else "wrong"
    if outcome != "done":
        print(
            f"{outcome}: {name}, seed {seed}: {sentence}\n  {why or theia.calls} {reward=}",
            flush=True,
        )
    return outcome


def profile(folder: Path) -> str:
    """An offer to save a password would stay open over the episodes that follow."""
    (folder / "profile/Default").mkdir(parents=True)
    (folder / "profile/Default/Preferences").write_text('{"credentials_enable_service": false}')
    return f"--user-data-dir={folder / 'profile'}"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.miniwob", description=miniwob.__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help="all by default")
    parser.add_argument("--episodes", type=int, default=10, help="of each type")
    parser.add_argument("--seed", type=int, default=1, help="of the first episode")
    options = parser.parse_args()
    if unknown := set(options.tasks) - SCRIPTS.keys():
        parser.error(f"no script for {', '.join(sorted(unknown))}")
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    started = time.monotonic()
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        VirtualDesktop() as desktop,
        Daemon(Path(folder), desktop.env, model_engine="none") as daemon,
        serving() as pages,
        App(daemon, folder, *chromium_command(pages.url), profile(Path(folder))) as browser,
    ):
        browser.window("Waiting").find("document", "Waiting")
        for name in options.tasks or SCRIPTS:
            for seed in range(options.seed, options.seed + options.episodes):
                counts[name][episode(daemon, pages, name, seed)] += 1
    total = sum(counts.values(), Counter[str]())
    print(f"\n| Task | {' | '.join(OUTCOMES)} |\n|---|---|---|---|")
    for name, count in counts.items():
        if count["done"] < count.total():
            print(f"| {name} | {' | '.join(str(count[outcome]) for outcome in OUTCOMES)} |")
    shares = (f"{total[each]} ({total[each] / total.total():.1%})" for each in OUTCOMES)
    print(f"| All {len(counts)} types | {' | '.join(shares)} |")
    print(f"\n{total.total()} episodes in {time.monotonic() - started:.0f} s")
    return 0 if total["done"] >= 0.9 * total.total() >= 90 * total["wrong"] else 1


sys.exit(main())
