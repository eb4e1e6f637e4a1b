"""Recording a real window."""

import subprocess
import sys

from tests.support.answers import at, picture, problem
from tests.support.waiting import wait_until


def test_a_recording_gives_frames_a_marked_sheet_and_an_animation(daemon, app):
    path = f"/recordings/{daemon.ok('/recordings', window=app.title, fps=10)['recording_id']}"
    daemon.act("type", target="Email field", text="recorded")
    info = daemon.ok(f"{path}/stop")
    assert (info["running"], info["ended_by"]) == (False, "request")
    assert [(a["action"], a["point"]) for a in info["actions"]] == [
        ("type", at(app.center("Email")))
    ]
    assert picture(daemon.get(f"{path}/frames/1")).width == info["frames"][1]["area"]["width"]
    assert picture(daemon.get(f"{path}/animation")).n_frames >= 2
    sheet = picture(daemon.get(f"{path}/contact_sheet"))
    assert any(r > 200 and g < 60 and b < 70 for _, (r, g, b) in sheet.getcolors(1 << 24))
    daemon.http.delete(path)
    problem(daemon.get(path), 404, "not_found")


def test_length_and_number_are_bounded(daemon):
    corner = {"region": [1800, 1000, 50, 50]}
    short = daemon.ok("/recordings", max_seconds=0.1, **corner)["recording_id"]
    wait_until(lambda: daemon.get(f"/recordings/{short}").json().get("ended_by") == "max_seconds")
    running = [daemon.ok("/recordings", **corner)["recording_id"] for _ in range(4)]
    problem(daemon.post("/recordings", **corner), 429, "busy")
    for recording in running:
        daemon.http.delete(f"/recordings/{recording}")


def test_the_command_saves_all_three_and_overwrites_nothing(daemon, app, tmp_path):
    command = [
        sys.executable,
        "-m",
        "theia_daemon",
        "record",
        tmp_path,
        "--seconds",
        "0.3",
        "-w",
        app.title,
    ]
    assert [subprocess.run(command, env=daemon.env).returncode for _ in range(2)] == [0, 2]
    assert {"animation.gif", "contact-sheet.png", "frame-0000.jpg"} <= {
        p.name for p in tmp_path.iterdir()
    }
