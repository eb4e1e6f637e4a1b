"""A tree that was cut short, or never came, proves neither absence nor uniqueness."""

from pathlib import Path

import pytest

from tests.jobs.app import App
from tests.support.waiting import wait_until


def test_a_tree_that_was_cut_short_is_read_again(daemon, tmp_path):
    with App(daemon, tmp_path, "/usr/bin/python3", Path(__file__).with_name("crowded.py")) as app:
        window = app.window("Crowded")
        wait_until(lambda: len(window.elements()) > 1, 60)
        targets = [{"id": name, "description": f"{name} button"} for name in ("Last", "Twin")]

        def answer():
            response = daemon.post("/locate_batch", window=window.id, targets=targets).json()
            return response.get("code") != "not_responding" and response

        found = wait_until(answer, 120)["targets"]
        assert [target["status"] for target in found] == ["found", "ambiguous"]
    window.wait_until_closed()


@pytest.mark.heavy
def test_a_silent_application_has_lost_no_control(daemon, app):
    with app.frozen():
        response = daemon.post("/wait", target="Missing button", gone=True, timeout_ms=1)
    assert (response.status_code, response.json()["code"]) == (503, "not_responding")
    assert daemon.ok("/wait", target="Missing button", gone=True, timeout_ms=60_000)["met"]
