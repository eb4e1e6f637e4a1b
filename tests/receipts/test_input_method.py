"""A real input method that turns Latin keys into Hangul."""

import subprocess

import pytest

from tests.support.answers import problem
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.virtual import VirtualDesktop

pytestmark = pytest.mark.heavy

SETTINGS = "[org/freedesktop/ibus/engine/hangul]\ninitial-input-mode='hangul'\n"


@pytest.fixture
def hangul(tmp_path):
    keyfile = tmp_path / "glib-2.0/settings/keyfile"
    keyfile.parent.mkdir(parents=True)
    keyfile.write_text(SETTINGS)
    own = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(tmp_path))
    with VirtualDesktop() as desktop:
        env = {**desktop.env, **own, "GSETTINGS_BACKEND": "keyfile", "GTK_IM_MODULE": "ibus"}

        def ibus(*words):
            return subprocess.run(["ibus", *words], env=env, capture_output=True, text=True).stdout

        with spawn_bound(["ibus-daemon", "--panel=disable"], env=env) as bus:
            try:
                wait_until(lambda: "hangul" in ibus("list-engine"), 60)
                with Probe("gtk", env) as app:
                    wait_until(lambda: "hangul" in ibus("engine", "hangul") + ibus("engine"), 60)
                    yield env, app
            finally:
                bus.terminate()


def test_text_that_an_input_method_changed_stops_a_batch(start_daemon, hangul):
    env, app = hangul
    daemon = start_daemon(env, model_engine="none")
    steps = [
        {"action": "type", "target": "Name field", "text": "hello world"},
        {"action": "click", "target": "Apply button"},
    ]
    problem(daemon.post("/batch", steps=steps), 409, "effect_mismatch")
    assert not app.text("Name").isascii()
    assert app.clicked() == []
    pasted = daemon.act("type", target="Email field", text="hello world", method="paste")
    assert pasted["effect"] == "confirmed"
