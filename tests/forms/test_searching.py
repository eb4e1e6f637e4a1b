"""Without a tree, `timeout_ms` searches by scrolling, and the wheel changes no control."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.forms.forms import APPS, Form
from tests.jobs.app import App
from tests.support.waiting import wait_until


@pytest.fixture
def crowded(daemon, tmp_path):
    record = tmp_path / "values.json"
    with App(daemon, tmp_path, "/usr/bin/python3", "-B", APPS / "crowded.py", record) as app:
        form = Form(app.window("Crowded"), record)
        form.pid = app.receipt["pid"]
        daemon.act("focus_window", window=form.window.id, verify=False)
        daemon.act("move", target="Paper dropdown", timeout_ms=60_000)
        yield form
    form.window.wait_until_closed()


def test_nothing_scrolls_without_a_timeout_or_in_a_dry_run(daemon, crowded):
    assert "timeout_ms" in daemon.refusal("click", target="Town field")["remedy"]
    rehearsal = daemon.refusal("click", target="Town field", timeout_ms=700, dry_run=True)
    assert rehearsal["code"] == "target_not_found"
    assert crowded.values()["top"] == 0


@pytest.mark.heavy
def test_a_field_is_found_far_from_its_heading_below_and_above(daemon, crowded):
    wanted = crowded.values()
    del wanted["top"]
    for section, town in (("Receiver", "Oslo"), ("Sender", "Rome")):
        daemon.act("set_value", target="Town field", within=section, value=town, timeout_ms=120_000)
        wanted[section] = town
        crowded.comes_to_hold(**wanted)


@pytest.mark.heavy
def test_a_search_ends_when_its_caller_leaves(daemon, crowded):
    request = {"action": "set_value", "target": "Town field", "within": "Receiver", "value": "Oslo"}
    headers = {"Authorization": f"Bearer {daemon.token}", "Content-Type": "application/json"}
    with closing(HTTPConnection(daemon.url.removeprefix("http://"))) as caller:
        caller.request("POST", "/act", json.dumps({**request, "timeout_ms": 120_000}), headers)
        wait_until(lambda: crowded.values()["top"] > 0, 60)
    daemon.act("move", x=5, y=5)  # It gets the turn once the search is over.
    assert crowded.values()["Receiver"] != "Oslo"


@pytest.mark.heavy
def test_a_search_in_vain_goes_back_and_waits_on(daemon, crowded):
    daemon.act("scroll", target="Sender heading", clicks=-3)
    before = wait_until(lambda: (now := crowded.values())["top"] == 90 and now)
    with ThreadPoolExecutor() as pool:
        click = pool.submit(daemon.act, "click", target="Continue button", timeout_ms=120_000)
        wait_until(lambda: crowded.values()["top"] > 400, 60)
        wait_until(lambda: crowded.values()["top"] < 90, 60)
        crowded.comes_to_hold(**before)
        os.kill(crowded.pid, signal.SIGUSR1)
        click.result()
    del before["top"]
    crowded.comes_to_hold(**{**before, "pressed": 1})
