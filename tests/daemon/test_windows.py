"""Arranging real windows and starting programs."""

import psutil

from tests.support.answers import picture, problem
from tests.support.waiting import wait_until


def listed(daemon, title):
    return next(w for w in daemon.get("/windows").json()["windows"] if w["title"] == title)


def test_windows_are_listed_and_focused(daemon, open_probe):
    first, second = open_probe("gtk"), open_probe("qt")
    window = listed(daemon, first.title)
    assert (window["pid"], window["active"], window["state"]) == (first.pid, False, "normal")
    assert window["memory_bytes"] > 1_000_000
    assert daemon.act("get_active_window")["window"]["title"] == second.title
    daemon.act("focus_window", window=window["id"], verify=False)
    wait_until(first.is_active)
    assert len(daemon.refusal("focus_window", title="probe")["windows"]) == 2
    assert daemon.refusal("focus_window", title="Prob", exact=True)["code"] == "window_not_found"


def test_a_covered_window_is_captured_right_or_not_at_all(daemon, open_probe):
    below = open_probe("gtk")
    below.set_colour("#00ff00")
    point = below.center("canvas")
    open_probe("qt").set_colour("#ff0000")
    response = daemon.get("/capture", window=below.title)
    if response.is_success:
        x, y = map(int, response.headers["X-Screen-Origin"].split(","))
        assert picture(response).getpixel((point.x - x, point.y - y)) == (0, 255, 0)
    else:
        problem(response, 409, "unsupported")


def test_launch_arrange_and_close_an_editor(daemon, tmp_path):
    file = tmp_path / "a file; $(touch gotcha).txt"
    file.write_text("hello")
    command = ["mousepad", "--disable-server", str(file)]
    opened = daemon.act(
        "open_app", command=command, wait_for_window=True, timeout_ms=60_000, verify=False
    )
    process, window = (
        psutil.Process(opened["pid"]),
        {"window": opened["window"]["id"], "verify": False},
    )
    try:
        assert process.cmdline()[1:] == command[1:]
        daemon.act("move_window", x=300, y=200, **window)
        bounds = daemon.act("resize_window", width=700, height=450, **window)["window"]["bounds"]
        assert bounds == {"x": 300, "y": 200, "width": 700, "height": 450}
        assert daemon.act("maximize_window", **window)["window"]["state"] == "maximized"
        assert daemon.act("minimize_window", **window)["window"]["state"] == "minimized"
        problem(daemon.post("/capture", window=window["window"]), 409, "covered")
        assert daemon.act("restore_window", **window)["window"]["state"] == "normal"
        daemon.act("close_window", **window)
        wait_until(lambda: not process.is_running())
    finally:
        if process.is_running():
            process.kill()


def test_a_launch_that_fails_says_so(daemon, tmp_path):
    assert daemon.refusal("open_app", command=f"touch {tmp_path}/x")["code"] == "launch_failed"
    assert list(tmp_path.iterdir()) == []
    response = daemon.post("/act", action="open_app", command=["false"], wait_for_window=True)
    assert "status 1" in problem(response, 422, "launch_failed")["detail"]
