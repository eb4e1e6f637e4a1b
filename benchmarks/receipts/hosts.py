"""Runs designs as real applications, and asks them for their state."""

import json
import queue
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.receipts.design import Design
from benchmarks.receipts.state import State
from tests.support.chromium import chromium_command
from tests.support.probe import without_accessibility
from theia_native.children import spawn_bound

Look = Callable[[], State]
_APPS = Path(__file__).parent / "apps"
_PATIENCE_S = 90


def applications(designs: Sequence[Design], env: dict[str, str]) -> Iterator[tuple[Design, Look]]:
    """One after another. They are of one kind and scale, so that pages can share a browser."""
    if not designs[0].tree:
        env = without_accessibility(env)
    return (_pages if designs[0].toolkit == "web" else _windows)(designs, env)


@contextmanager
def _running(command: Sequence[Any], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with spawn_bound(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def _windows(designs: Sequence[Design], env: dict[str, str]) -> Iterator[tuple[Design, Look]]:
    def ask(line: str) -> State:
        app.stdin.write(line.encode() + b"\n")
        app.stdin.flush()
        return State(**json.loads(app.stdout.readline()))

    for design in designs:
        scale = {"GDK_SCALE": str(design.scale), "QT_SCALE_FACTOR": str(design.scale)}
        script = _APPS / f"{design.toolkit}_app.py"
        command = ["/usr/bin/python3", "-B", script, json.dumps(asdict(design))]
        with _running(
            command, env=env | scale, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as app:
            yield design, lambda: ask("look")


class _Site(ThreadingHTTPServer):
    """Serves one design, whose page keeps asking for its next order."""

    def __init__(self, design: Design) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.design = design
        self.orders: queue.Queue[str] = queue.Queue()
        self.states: queue.Queue[bytes] = queue.Queue()

    def look(self) -> State:
        self.orders.put("look")
        return State(**json.loads(self.states.get(timeout=_PATIENCE_S)))


class _Handler(BaseHTTPRequestHandler):
    server: _Site

    def do_GET(self) -> None:
        if self.path == "/order":
            self._send(self.server.orders.get())
        else:
            page = (_APPS / "page.html").read_text(encoding="utf-8")
            self._send(page.replace("DESIGN", json.dumps(asdict(self.server.design))))

    def do_POST(self) -> None:
        self.server.states.put(self.rfile.read(int(self.headers["Content-Length"])))
        self._send("")

    def _send(self, text: str) -> None:
        with suppress(ConnectionError):  # The browser has gone.
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_: object) -> None:
        pass


def _pages(designs: Sequence[Design], env: dict[str, str]) -> Iterator[tuple[Design, Look]]:
    first = designs[0]
    with _Site(first) as site, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        command = [
            *chromium_command(f"http://127.0.0.1:{site.server_port}/", first.tree),
            f"--user-data-dir={profile}",
            f"--force-device-scale-factor={first.scale}",
            "--test-type",  # Or a warning about the sandbox slides in and moves the page.
        ]
        try:
            with _running(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
                for design in designs:
                    if design is not first:
                        site.design = design
                        site.orders.put("reload")
                    yield design, site.look
        finally:
            site.orders.put("end")
            site.shutdown()
