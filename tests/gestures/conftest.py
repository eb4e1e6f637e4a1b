"""The same small desk in each toolkit. It stays open while the tests of a module ask for it."""

import sys
from pathlib import Path

import pytest

from tests.forms.forms import NO_TREE, Form, serving
from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.firefox import firefox_command

if sys.platform != "linux":
    collect_ignore_glob = ["test_*.py"]

APPS = Path(__file__).parent / "apps"


def _command(toolkit, folder, url):
    if toolkit == "chromium":
        return chromium_command(url)
    if toolkit == "firefox":
        return firefox_command(url, folder)
    script = APPS / f"{toolkit.rstrip('34')}_desk.py"
    return ["/usr/bin/python3", "-B", script, folder / "values.json", toolkit[-1]]


@pytest.fixture(scope="module")
def desk(request, daemon, tmp_path_factory):
    """Its parameter is a toolkit, and `-pixels` after it takes its tree away."""
    toolkit, _, pixels = request.param.partition("-")
    folder = tmp_path_factory.mktemp("desk")
    with serving(APPS / "desk.html", folder / "values.json") as url:
        command = [*(NO_TREE if pixels else ()), *_command(toolkit, folder, url)]
        with App(daemon, folder, *command) as app:
            window = app.window("Desk")
            form = Form(window, folder / "values.json")
            form.toolkit, form.has_tree = toolkit, not pixels and toolkit != "tk"
            daemon.act("focus_window", window=window.id, verify=False)
            if form.has_tree:
                window.find("button", "Pears" if toolkit in ("chromium", "firefox") else "Browse")
            daemon.ok("/wait", screen="still", still_ms=300, timeout_ms=60_000)
            yield form
    window.wait_until_closed()
