"""Serves the tasks to a browser, and hears from each what it asks and how it ended."""

import json
import os
import queue
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

VERSION = "1.1.0"
# A person's ten seconds are not the point here, and the count of them would keep the screen moving.
_REFEREE = b"""<script>
const tell = (body) => fetch("/told", { method: "POST", body: JSON.stringify(body) });
const episode = location.search;
addEventListener("load", () => setTimeout(async () => {
  const end = core.endEpisode;
  core.endEpisode = (reward, ...rest) => {
    if (core.EP_TIMER !== null) tell({ episode, reward });
    end(reward, ...rest);
  };
  core.EPISODE_MAX_TIME = 600000;
  core.countdownTimer = () => {};
  Math.seedrandom(episode);
  core.startEpisodeReal();
  const asked = core.getUtterance();
  for (const frame of [1, 2]) await new Promise(requestAnimationFrame);
  tell({ episode, asks: asked.utterance ?? asked });
  location = await (await fetch("/next")).text();
}));
</script>"""
_WAITING = b"""<title>Waiting</title>
<script>fetch("/next").then((answer) => answer.text()).then((url) => location = url)</script>"""


def installed() -> Path:
    rig = Path(os.environ.get("THEIA_RIGS", ".rigs"), "miniwob").absolute()
    if not rig.exists():
        install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", str(rig)]
        subprocess.run([*install, f"miniwob=={VERSION}"], check=True)
    return rig / "miniwob/html"


class Pages:
    def __init__(self) -> None:
        self.url = ""
        self.next: queue.Queue[str] = queue.Queue()
        self.told: queue.Queue[dict[str, Any]] = queue.Queue()
        self._episode = ""

    def start(self, task: str, seed: int) -> str:
        """Returns what it asks for."""
        self._episode = f"?{task}-{seed}"
        self.next.put(f"/miniwob/{task}.html{self._episode}")
        return str(self._hear("asks", 60))

    def reward(self, patience_s: float) -> float | None:
        try:
            return float(self._hear("reward", patience_s))
        except queue.Empty:
            return None

    def _hear(self, what: str, patience_s: float) -> Any:
        while True:
            told = self.told.get(timeout=patience_s)
            if told["episode"] == self._episode and what in told:
                return told[what]


class _Handler(SimpleHTTPRequestHandler):
    def __init__(self, pages: Pages, *args: Any, directory: str) -> None:
        self._pages = pages
        super().__init__(*args, directory=directory)

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if self.path == "/":
            self._answer(_WAITING)
        elif self.path == "/next":
            self._answer(self._pages.next.get().encode())
        elif file.suffix == ".html":
            self._answer(file.read_bytes() + _REFEREE)
        else:
            super().do_GET()

    def do_POST(self) -> None:
        self._pages.told.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self._answer(b"")

    def _answer(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving() -> Iterator[Pages]:
    pages = Pages()
    handler = partial(_Handler, pages, directory=str(installed()))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        pages.url = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield pages
        finally:
            server.shutdown()
