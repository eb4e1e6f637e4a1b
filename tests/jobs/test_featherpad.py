import configparser

import pytest

from tests.jobs.app import App
from tests.support.waiting import wait_until

pytestmark = pytest.mark.heavy


def test_change_preferences(daemon, tmp_path):
    def saved():
        settings = configparser.RawConfigParser()
        settings.read(tmp_path / ".config/featherpad/fp.conf")
        return [settings.get("text", key, fallback=None) for key in ("lineNumbers", "maxSHSize")]

    with App(daemon, tmp_path, "featherpad", "--standalone") as featherpad:
        editor = featherpad.window("Untitled")
        editor.menu("Options", "Preferences")
        dialog = featherpad.window("Preferences")
        assert dialog.act("select", "tab", "Text")["effect"] == "confirmed"
        dialog.act("toggle", "checkbox", "Always show line numbers")
        dialog.act("set_value", "spinbutton", "Never highlight syntax for files >", value=7)
        dialog.act("click", "button", "Close")
        dialog.wait_until_closed()
        daemon.act("close_window", window=editor.id)
        wait_until(lambda: saved() == ["true", "7"], 60, saved)
