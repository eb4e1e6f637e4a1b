"""What finding 16 targets from pixels costs through the daemon, against rapidocr as shipped.

    python -m benchmarks.grounding [--rounds 2]

The screen is a private 1080p desktop with a text editor and four GTK and Qt forms. Each round
starts a new daemon, so a first look finds nothing cached, and runs rapidocr on the same pixels.
4K is measured twice: as one screen drawn at twice the scale, and as four different 1080p screens
side by side, which has four times the text as well, so that a ratio of 1 is linear.
"""

import argparse
import io
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from PIL import Image

from tests.support.daemon import Daemon
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.virtual import VirtualDesktop

FORMS = {
    ("gtk", (20, 40)): ("Apply", "Export", "Print", "Save As"),
    ("qt", (1140, 40)): ("Import", "Rename", "Duplicate", "Archive"),
    ("gtk", (20, 560)): ("Preview", "Restore", "Compare", "Merge"),
    ("qt", (1140, 560)): ("Connect", "Schedule", "Validate", "Inspect"),
}
TARGETS = [
    {"id": label, "description": f"the {label} button"} for row in FORMS.values() for label in row
]
PROSE = Path(__file__).parents[1] / "docs" / "grounding.md"
SCREENS = Path(__file__).parent / "cases" / "dev" / "images"
QUARTERS = ("calc.png", "widget-factory.png", "chromium-menu.png", "featherpad-preferences.png")
FULL_HD = (1920, 1080)
REPEATS = 9

Times = defaultdict[str, list[float]]
Peer = Callable[[Image.Image], object]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


@contextmanager
def busy_desktop() -> Iterator[tuple[VirtualDesktop, Probe]]:
    with ExitStack() as stack:
        desktop = stack.enter_context(VirtualDesktop(*FULL_HD))
        editor = spawn_bound(["mousepad", "--disable-server", str(PROSE)], env=desktop.env)
        stack.callback(editor.wait)
        stack.callback(editor.terminate)
        with warm_daemon(desktop) as daemon:
            wait_until(lambda: PROSE.name in daemon.get("/windows").text, 60, "no editor")
        probes = [
            stack.enter_context(Probe(toolkit, desktop.env, buttons=labels, position=position))
            for (toolkit, position), labels in FORMS.items()
        ]
        # Without a caret, the screen is still between looks.
        probes[0].focus("Subscribe")
        yield desktop, probes[0]


@contextmanager
def warm_daemon(desktop: VirtualDesktop) -> Iterator[Daemon]:
    """Its models are loaded and have run once, on another picture."""
    with (
        tempfile.TemporaryDirectory() as home,
        Daemon(home, desktop.env, ocr_timeout_s=170) as daemon,
    ):
        other = Image.open(SCREENS / "chromium-anmeldung-2x.png")
        locate(daemon, frame_id=upload(daemon, other))
        yield daemon


def warm_peer() -> Peer:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it when it is imported.
    from rapidocr import RapidOCR

    peer: Peer = RapidOCR(params={"Global.log_level": "error"})
    peer(Image.open(SCREENS / "mousepad-menu.png").convert("RGB").crop((400, 200, 800, 400)))
    return peer


def upload(daemon: Daemon, image: Image.Image) -> str:
    body = io.BytesIO()
    image.save(body, "PNG", compress_level=1)
    answer = daemon.http.post("/frames", content=body.getvalue()).raise_for_status()
    return str(answer.json()["frame_id"])


def locate(daemon: Daemon, **where: str) -> int:
    """The number of targets found."""
    answer = daemon.ok("/locate_batch", targets=TARGETS, backend="ocr", **where)
    return sum(target["status"] == "found" for target in answer["targets"])


def measure_screen(desktop: VirtualDesktop, form: Probe, peer: Peer, times: Times) -> None:
    with warm_daemon(desktop) as daemon:

        def look() -> None:
            found = locate(daemon, scope="primary")
            if found != len(TARGETS):
                sys.exit(f"Only {found} of {len(TARGETS)} targets were found.")

        def capture() -> bytes:
            return daemon.get("/capture", scope="primary").raise_for_status().content

        times["first look"].append(timed(look))
        for number in range(REPEATS):
            form.set_text("Email", f"reader{number}@example.org")
            times["one widget changed"].append(timed(look))
            times["unchanged"].append(timed(look))
            times["PNG capture"].append(timed(capture))
        screen = Image.open(io.BytesIO(capture())).convert("RGB")
    times["rapidocr"].append(timed(lambda: peer(screen)))


def measure_4k(desktop: VirtualDesktop, times: Times) -> None:
    width, height = FULL_HD
    quarters = [
        Image.open(SCREENS / name).convert("RGB").crop((0, 0, *FULL_HD)) for name in QUARTERS
    ]
    whole = Image.new("RGB", (2 * width, 2 * height))
    for index, quarter in enumerate(quarters):
        whole.paste(quarter, (index % 2 * width, index // 2 * height))
    runs = {
        "1080p": quarters[:1],
        "the same at 4K": [quarters[0].resize(whole.size, Image.Resampling.LANCZOS)],
        "four 1080p screens": quarters,
        "the four as one 4K": [whole],
    }
    for name, images in runs.items():
        with warm_daemon(desktop) as daemon:
            frames = [upload(daemon, image) for image in images]
            looks = (partial(locate, daemon, frame_id=frame) for frame in frames)
            times[name].append(sum(map(timed, looks)))


def report(times: Times) -> None:
    ms = {name: statistics.median(values) for name, values in times.items()}
    for name, value in ms.items():
        print(f"{name:<22}{value:>9.1f} ms")
    print()
    for name, base in (
        ("first look", "rapidocr"),
        ("one widget changed", "first look"),
        ("unchanged", "PNG capture"),
        ("the same at 4K", "1080p"),
        ("the four as one 4K", "four 1080p screens"),
    ):
        print(f"{name} / {base}: {ms[name] / ms[base]:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=2)
    rounds = parser.parse_args().rounds
    peer = warm_peer()
    times: Times = defaultdict(list)
    with busy_desktop() as (desktop, form):
        for _ in range(rounds):
            measure_screen(desktop, form, peer, times)
            measure_4k(desktop, times)
    report(times)


if __name__ == "__main__":
    main()
