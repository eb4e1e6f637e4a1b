from pathlib import Path

import pytest

from tests.jobs.app import App
from tests.support.waiting import wait_until

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("scale", [1, 2])
def test_press_buttons(daemon, tmp_path, scale):
    log, script = tmp_path / "log", Path(__file__).with_name("gtk4_app.py")
    log.touch()
    with App(daemon, tmp_path, f"GDK_SCALE={scale}", "/usr/bin/python3", "-B", script, log) as app:
        window = app.window("Greeter")
        assert window.find("password", "Hidden entry")["value"] == ""
        window.act("set_value", "textbox", "Nickname", value="Zoë")
        assert window.act("click", "button", "Greet")["via"] == "accessibility"
        wait_until(lambda: log.read_text("utf-8") == "Greet Zoë")

        receipt = daemon.act("click", target="the Wave button", backend="accessibility")
        assert (receipt["via"], receipt["policy"]["label"]) == ("input", "Wave")
        wait_until(lambda: log.read_text("utf-8") == "Wave Zoë")

        daemon.act("click", target="the Hidden entry field", backend="accessibility", confirm=True)
        assert daemon.refusal("type", text="x")["code"] == "confirmation_required"

        # Where a popover lies is unknown, so its button has no box but can still be pressed.
        window.act("click", "button", "More")
        assert "box" not in window.find("button", "Bow")
        window.act("click", "button", "Bow")
        wait_until(lambda: log.read_text("utf-8") == "Bow Zoë")
