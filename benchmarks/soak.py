"""Mixed requests from many clients while workers die or freeze, and the display restarts."""

import argparse
import contextlib
import json
import random
import re
import socket
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import httpx
import psutil

from benchmarks.soak_sessions import Dragger
from tests.support.daemon import Daemon
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.geometry import Point
from theia_native.virtual import VirtualDesktop

CLIENTS = 8
WORD_LENGTH = 4
# Each of these names its cause, and follows from a fault that the soak causes itself.
EXPLAINED = {
    "no_desktop", "not_ready", "engine_failed", "engine_timeout", "engine_unavailable",
    "reader_failed", "not_responding", "outcome_unknown", "wait_timeout",
}  # fmt: skip
MEMORY_SLACK_MB = 25
DESCRIPTOR_SLACK = 4


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    unexplained: list[str] = field(default_factory=list)
    words: int = 0
    broken_words: list[str] = field(default_factory=list)
    drags: int = 0
    disturbed: list[str] = field(default_factory=list)
    stuck_keys: int = 0
    health_checks: int = 0
    health_failures: int = 0
    slowest_health_s: float = 0
    orphans: int = 0
    usage: list[tuple[float, int]] = field(default_factory=list)
    """Idle memory in MB and file descriptors, after each round."""

    def failures(self) -> list[str]:
        (first_mb, first_fds), (last_mb, last_fds) = self.usage[0], self.usage[-1]
        problems = {
            f"interleaved text: {self.broken_words[:5]}": self.broken_words or not self.words,
            f"a session was disturbed: {self.disturbed[:5]}": self.disturbed or not self.drags,
            "stuck keys": self.stuck_keys,
            f"unexplained errors: {self.unexplained[:5]}": self.unexplained,
            "/health failed": self.health_failures,
            "orphans": self.orphans,
            "memory grew": last_mb > first_mb + MEMORY_SLACK_MB,
            "descriptors grew": last_fds > first_fds + DESCRIPTOR_SLACK,
        }
        return [name for name, happened in problems.items() if happened]


class Soak:
    def __init__(self, desktop: VirtualDesktop, daemon: Daemon, seed: int) -> None:
        self.tally = Tally()
        self._desktop = desktop
        self._daemon = daemon
        self._random = random.Random(seed)
        self._lock = threading.Lock()
        self._children: set[psutil.Process] = set()

    def run(self, requests: int, rounds: int) -> None:
        done = threading.Event()
        with ThreadPoolExecutor(1) as watcher:
            watching = watcher.submit(self._watch_health, done)
            try:
                for _ in range(rounds):
                    self._round(requests // rounds // CLIENTS)
            finally:
                done.set()
            watching.result()
        self._daemon.close()
        self.tally.orphans = len(psutil.wait_procs(self._children, timeout=10)[1])

    def _round(self, each: int) -> None:
        """Worker faults under load, then the display restarts under load, then all is measured."""
        calm = each * 9 // 10
        with Probe("gtk", self._desktop.env) as probe:
            probe.focus("Name")
            faults = cycle(["kill", "suspend"])
            with self._two_sessions_dragging(probe):
                self._load(probe, calm, lambda: self._hurt_worker(next(faults)), times=2)
            self._daemon.act(
                "move", x=0, y=0, verify=False
            )  # Its turn comes after the dropped ones.
            self._check_keys(probe)
            self._load(probe, each - calm, self._restart_display, times=1)
        wait_until(lambda: self._daemon.post("/warm", backend="ocr").is_success, 120)
        self._daemon.ok("/capture")
        time.sleep(3)  # The daemon tidies up once it is quiet.
        process = psutil.Process(self._daemon.pid)
        self._children.update(process.children(recursive=True))
        self.tally.usage.append((process.memory_info().rss / 1e6, process.num_fds()))

    @contextlib.contextmanager
    def _two_sessions_dragging(self, probe: Probe) -> Iterator[None]:
        middle, name, done = probe.center("canvas"), probe.center("Name"), threading.Event()
        draggers = {
            session: Dragger(self._daemon.in_session(session), Point(middle.x, middle.y + down))
            for session, down in (("upper", -40), ("lower", 40))
        }
        with ThreadPoolExecutor(len(draggers)) as threads:
            running = [threads.submit(dragger.run, name, done) for dragger in draggers.values()]
            try:
                yield
            finally:
                done.set()
            for future in running:
                future.result()
        probe.sync()
        for session, dragger in draggers.items():
            self.tally.drags += len(dragger.drops)
            self.tally.disturbed += dragger.disturbances(probe)
            dragger.session.http.delete(f"/sessions/{session}").raise_for_status()
            dragger.session.http.close()

    def _load(self, probe: Probe, each: int, fault: Callable[[], None], times: int) -> None:
        place = probe.center("Name")
        seeds = [self._random.random() for _ in range(CLIENTS)]
        sent = self.tally.statuses.total
        start = sent()
        with ThreadPoolExecutor(CLIENTS) as threads:
            clients = [
                threads.submit(self._client, "abcdefgh"[n], seed, each, place)
                for n, seed in enumerate(seeds)
            ]
            for step in range(1, times + 1):
                due = start + each * CLIENTS * step // (times + 1)
                while sent() < due and not any(client.done() for client in clients):
                    time.sleep(0.01)
                fault()
            for client in clients:
                client.result()

    def _client(self, letter: str, seed: float, count: int, place: Point) -> None:
        chance, quick = random.Random(seed), {"verify": False}
        word = {"action": "type", "text": f"{letter * WORD_LENGTH}.", **quick}
        targets = [{"id": "a", "description": "Apply button"}]
        weighted = [
            (10, "POST", "/act", word),
            (3, "DROP", "/act", word),
            (3, "POST", "/batch", {"steps": [word, {"action": "press", "keys": "end"}], **quick}),
            (6, "POST", "/act", {"action": "hotkey", "keys": "ctrl+a", **quick}),
            (10, "POST", "/act", {"action": "click", "x": place.x, "y": place.y, **quick}),
            (5, "POST", "/act", {"action": "click", "x": -5, "y": "wrong"}),
            (10, "GET", "/capture?scope=active_window&format=jpeg", None),
            (5, "POST", "/capture", {}),
            (4, "POST", "/locate_batch", {"targets": targets, "backend": "ocr"}),
            (4, "POST", "/locate_batch", {"targets": targets}),
            (8, "POST", "/snapshot", {}),
            (4, "POST", "/wait", {"window": "Probe", "timeout_ms": 50}),
            (10, "GET", "/pixel?x=5&y=5", None),
            (6, "GET", "/metrics", None),
            (6, "GET", "/ready", None),
            (6, "GET", "/status", None),
        ]
        chosen = chance.choices(weighted, [entry[0] for entry in weighted], k=count)
        with self._daemon.client(self._daemon.token) as client:
            for _, method, path, body in chosen:
                if method == "DROP":
                    self._send_and_leave(path, body)
                else:
                    self._count(client.request(method, path, json=body))

    def _count(self, response: httpx.Response) -> None:
        with self._lock:
            self.tally.statuses[response.status_code] += 1
            if response.status_code >= 500 and response.json()["code"] not in EXPLAINED:
                self.tally.unexplained.append(f"{response.url.path}: {response.json()['detail']}")

    def _send_and_leave(self, path: str, body: object) -> None:
        content = json.dumps(body)
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(content)}\r\n"
            f"Authorization: Bearer {self._daemon.token}\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", self._daemon.http.base_url.port)) as raw:
            raw.sendall((head + content).encode())
            time.sleep(0.02)
        with self._lock:
            self.tally.statuses[0] += 1
            self.tally.faults["client dropped"] += 1

    def _hurt_worker(self, how: str) -> None:
        def worker() -> list[int]:
            return self._daemon.post("/warm", backend="ocr").json().get("pids")

        process = psutil.Process(wait_until(worker, 120)[0])
        self._children.add(process)
        with contextlib.suppress(psutil.NoSuchProcess):
            getattr(process, how)()
            self.tally.faults[f"worker {how}"] += 1

    def _restart_display(self) -> None:
        self._desktop.restart()
        self.tally.faults["display restart"] += 1

    def _check_keys(self, probe: Probe) -> None:
        probe.sync()
        presses = probe.events("key_press")
        typed = "".join(e["text"] for e in presses if not e["modifiers"])
        words = typed.split(".")
        self.tally.words += len(words) - 1
        whole = re.compile(rf"(\w)\1{{{WORD_LENGTH - 1}}}")
        self.tally.broken_words += [word for word in words[:-1] if not whole.fullmatch(word)]
        self.tally.broken_words += filter(None, words[-1:])
        held = self._daemon.get("/status").json()["held_keys"]
        self.tally.stuck_keys += len(held) + abs(len(presses) - len(probe.events("key_release")))

    def _watch_health(self, done: threading.Event) -> None:
        with self._daemon.client(None) as client:
            while not done.wait(0.2):
                started = time.monotonic()
                try:
                    client.get("/health", timeout=10).raise_for_status()
                except httpx.HTTPError:
                    self.tally.health_failures += 1
                self.tally.health_checks += 1
                self.tally.slowest_health_s = max(
                    self.tally.slowest_health_s, time.monotonic() - started
                )


def soak(requests: int, rounds: int, seed: int) -> Tally:
    with (
        tempfile.TemporaryDirectory() as folder,
        VirtualDesktop(1280, 800) as desktop,
        Daemon(Path(folder), desktop.env, model_engine="none", ocr_timeout_s=5) as daemon,
    ):
        test = Soak(desktop, daemon, seed)
        test.run(requests, rounds)
        return test.tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    started, tally = time.monotonic(), soak(**vars(parser.parse_args()))
    print(f"{tally.statuses.total()} requests in {time.monotonic() - started:.0f} s")
    print("By status (0 is a dropped client):", dict(sorted(tally.statuses.items())))
    print("Faults:", dict(tally.faults))
    print(f"Words typed: {tally.words}, of which broken: {len(tally.broken_words)}")
    print(f"Drags by two sessions: {tally.drags}; disturbances: {len(tally.disturbed)}")
    print(f"/health: {tally.health_checks} checks, slowest {tally.slowest_health_s * 1000:.0f} ms")
    print("After each round:", ", ".join(f"{mb:.0f} MB {fds} fds" for mb, fds in tally.usage))
    print("Failures:", tally.failures() or "none")
    sys.exit(bool(tally.failures()))


if __name__ == "__main__":
    main()
