"""A file input answers to its caption and to the words on its button, in either browser."""

from pathlib import Path

import pytest

from tests.jobs.app import App
from tests.support.chromium import chromium_command
from tests.support.firefox import firefox_command

pytestmark = pytest.mark.heavy

PAGE = (Path(__file__).with_name("pages") / "file.html").as_uri()


@pytest.mark.parametrize(
    ("browser", "button"), [("chromium", "Choose File"), ("firefox", "Browse")]
)
def test_a_file_input_has_a_name_a_button_and_a_value(daemon, tmp_path, browser, button):
    command = chromium_command(PAGE) if browser == "chromium" else firefox_command(PAGE, tmp_path)
    with App(daemon, tmp_path, *command) as app:
        window = app.window("Upload")
        assert window.find("button", "Contract")["value"] == "lease.pdf"
        for plain in ("Step: next", "Go Up"):
            assert window.find("button", plain)["value"] == ""
        for clicks, target in enumerate((f"{button} button", "Contract button"), 1):
            daemon.act("click", target=target, backend="accessibility", verify=False)
            app.window(f"HIT {clicks}")
    window.wait_until_closed()
