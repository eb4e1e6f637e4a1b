"""Snapshots and background presses through HTTP, in turns with cua-driver.

Needs the applications of .ci/rigs/apps.sh. A control counts as missing when cua-driver places it
inside the window, or the page is known to hold it, and Theia's snapshot lacks it.
"""

from collections.abc import Sequence
from typing import Any

from benchmarks.contest import Contest, comparison, contest, in_turns, timed, timed_click
from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.probe import Probe
from theia_native.geometry import Rect

PAGE_CONTROLS = [f"C{number}" for number in range(1000)]
_CONTROL_KINDS = (
    "<button>{}</button>",
    '<a href="#">{}</a>',
    '<input aria-label="{}" value="text">',
    '<input type="checkbox" aria-label="{}">',
)
_LAYOUT_ROLES = ("filler", "frame", "panel", "section")
_PAGE = """<!doctype html><title>Thousand controls</title>
<style>body {{ display: grid; grid: repeat(25, 30px) / repeat(40, 44px); font-size: 11px }}
body > * {{ min-width: 0; margin: 1px; padding: 0; font: inherit }}</style>{}"""


def main() -> None:
    with contest(__doc__) as stage:
        page = stage.folder / "page.html"
        controls = (_CONTROL_KINDS[i % 4].format(name) for i, name in enumerate(PAGE_CONTROLS))
        page.write_text(_PAGE.format("".join(controls)))
        rows = [
            snapshots(stage, "gtk3-widget-factory", ["gtk3-widget-factory"], ("radio", "Page 1")),
            snapshots(stage, "FeatherPad", ["featherpad"], ("button", "Open"), title="Untitled"),
            snapshots(
                stage,
                "Chromium, a page of 1,000 controls",
                chromium_command(page.as_uri()),
                ("checkbox", PAGE_CONTROLS[-1]),
                title="Thousand controls",
                known=PAGE_CONTROLS,
            ),
        ]
        stage.print_comparison([*rows, *presses(stage)], "Elements", "Controls missing")


def snapshots(
    stage: Contest,
    job: str,
    command: Sequence[str],
    landmark: tuple[str, str],
    title: str | None = None,
    known: Sequence[str] = (),
) -> list[str]:
    with App(stage.theia, stage.folder, *command) as app:
        window = app.window(title or job)
        window.find(*landmark)
        ours = stage.theia.ok("/snapshot", window=window.id)
        theirs: dict[str, Any] = {}
        [theia], [peer] = in_turns(
            3 if known else 7,
            timed(lambda: ours.update(stage.theia.ok("/snapshot", window=window.id))),
            timed(lambda: theirs.update(stage.peer.tree(ours["window"]["pid"], window.id))),
        )
    if ours["truncated"] or ours["source"] != "accessibility":
        raise RuntimeError(f"The snapshot of {job} is not a whole tree.")
    names = {element["name"] for element in ours["elements"] if element["actions"]}
    missing = [name for name in known if name not in names] + _missing(ours, theirs)
    counts = [str(len(ours["elements"])), ", ".join(missing[:5]) or "none"]
    return [*comparison(f"Snapshot: {job}", theia, peer), *counts]


def _missing(ours: dict[str, Any], theirs: dict[str, Any]) -> list[str]:
    """Theia must have an element that covers the middle of each, and is no larger than it."""
    window, *boxes = (Rect.from_edges(*e["box"].values()) for e in ours["elements"] if "box" in e)
    missing = []
    for element in theirs["elements"]:
        frame = element.get("frame")
        box = frame and Rect(frame["x"], frame["y"], frame["w"], frame["h"])
        if element["role"] in _LAYOUT_ROLES or not box or box.intersect(window) != box:
            continue
        near = box.grow(2)
        if not any(b.contains(box.center) and near.intersect(b) == b for b in boxes):
            missing.append(f"{element['role']} {element.get('label', '')!r}")
    return missing


def presses(stage: Contest) -> list[list[str]]:
    with Probe("gtk", stage.env) as probe:
        snapshot = stage.theia.ok("/snapshot", window=probe.title)
        ref = next(e["ref"] for e in snapshot["elements"] if e["name"] == "Next")
        elements = stage.peer.tree(probe.pid, snapshot["window"]["id"])["elements"]
        token = next(e["element_token"] for e in elements if e.get("label") == "Next")
        bare, verified, peer = in_turns(
            15,
            timed_click(probe, "Next", lambda: stage.theia.act("click", ref=ref, verify=False)),
            timed_click(probe, "Next", lambda: stage.theia.act("click", ref=ref)),
            timed_click(probe, "Next", lambda: stage.peer.call("click", element_token=token)),
        )
    rows = [
        comparison("Background press, until the application sees it", bare[0], peer[0]),
        comparison("Background press, until it returns (`verify: false`)", bare[1], peer[1]),
        comparison("Background press, until it returns with what changed", verified[1], peer[1]),
    ]
    return [[*row, "", ""] for row in rows]


if __name__ == "__main__":
    main()
