"""After the daemon is killed, and while another client grabs the X server."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from xcffib import xkb, xproto

from tests.operations.test_doctor import doctor
from tests.support.answers import problem
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.virtual import VirtualDesktop
from theia_native.x11.connection import Connection

SHIFT, CTRL, Q = 50, 37, 24  # Keycodes.
CHINESE = "".join(chr(0x4E00 + 7 * n) for n in range(60))


@pytest.fixture(scope="module")
def desktop():
    with VirtualDesktop() as private:
        yield private


@pytest.fixture(scope="module")
def x(desktop):
    with closing(Connection(desktop.env)) as connection:
        connection.xkb.UseExtension(1, 0).reply()
        yield connection


@pytest.fixture
def app(desktop):
    with Probe("gtk", desktop.env) as probe:
        probe.focus("Notes")
        yield probe


@pytest.fixture
def start(start_daemon):
    def connected(**options):
        daemon = start_daemon(model_engine="none", **options)
        daemon.ok("/capture")
        return daemon

    return connected


def run(desktop, *argv):
    return subprocess.run(argv, env=desktop.env, check=True, stdout=subprocess.PIPE).stdout


def kill(daemon):
    daemon.process.kill()
    daemon.process.wait()


def bits(field):
    return {n for n in range(256) if field[n // 8] >> n % 8 & 1}


def keys_down(x):
    return bits(x.core.QueryKeymap().reply().keys)


def repeating_keys(x):
    return bits(x.core.GetKeyboardControl().reply().auto_repeats)


def button_is_down(x):
    return bool(x.core.QueryPointer(x.root).reply().mask & xproto.KeyButMask.Button1)


def drag_halfway(daemon, app):
    start, elsewhere = app.center("canvas"), app.center("Apply")
    daemon.act("mouse_down", x=start.x, y=start.y, verify=False)
    daemon.act("move", x=elsewhere.x, y=elsewhere.y, verify=False)
    return start


def test_what_a_killed_daemon_held_goes_up_at_the_next_start(start, desktop, x, app):
    repeating, keymap = repeating_keys(x), run(desktop, "xmodmap", "-pke")
    daemon = start()
    for key in ("shift", "Q", "ж", "f20", "enter"):
        daemon.act("key_down", key=key, verify=False)
    pressed_at = drag_halfway(daemon, app)
    kill(daemon)
    assert len(keys_down(x)) == 5
    (record,) = desktop._runtime.glob("theia-held/*.json")
    assert '["shift","f20","enter"]' in record.read_text()  # And no character.

    run(desktop, "xdotool", "keydown", str(CTRL))  # The person.
    start(home=daemon.home)
    assert (keys_down(x), button_is_down(x)) == ({CTRL}, False)
    run(desktop, "xdotool", "keyup", str(CTRL))
    (release,) = app.wait_for("release")
    assert (release["x"], release["y"]) == (pressed_at.x, pressed_at.y)
    assert (repeating_keys(x), run(desktop, "xmodmap", "-pke")) == (repeating, keymap)


@pytest.mark.heavy
def test_what_a_running_daemon_holds_stays_down(start, x, app):
    killed, running = start(), start()
    for daemon in (killed, running):
        daemon.act("key_down", key="shift", verify=False)
        daemon.act("key_down", key="q", verify=False)
        drag_halfway(daemon, app)
    killed.act("key_down", key="f5", verify=False)
    kill(killed)
    start(home=killed.home)
    assert (keys_down(x), button_is_down(x)) == ({SHIFT, Q}, True)
    running.act("release_all")
    assert (keys_down(x), button_is_down(x)) == (set(), False)


def test_keys_and_caps_lock_borrowed_for_text_come_back_at_the_next_start(start, desktop, x, app):
    def caps_lock():
        return bool(x.xkb.GetState(xkb.ID.UseCoreKbd).reply().lockedMods & xproto.ModMask.Lock)

    daemon = start()
    daemon.act("press", keys="capslock", verify=False)
    keymap = run(desktop, "xmodmap", "-pke")
    with ThreadPoolExecutor(1) as background:
        background.submit(daemon.post, "/act", action="type", text=CHINESE, interval=1)
        wait_until(lambda: app.text("Notes"))
        kill(daemon)
    assert not caps_lock()
    assert run(desktop, "xmodmap", "-pke") != keymap

    daemon = start()
    assert caps_lock()
    assert run(desktop, "xmodmap", "-pke") == keymap
    daemon.act("press", keys="capslock", verify=False)
    daemon.act("type", text="Grüße 日本語", target="Name field")
    app.wait_for_text("Name", "Grüße 日本語")


@contextmanager
def grabbed(x):
    x.core.GrabServerChecked().check()
    try:
        yield
    finally:
        x.core.UngrabServerChecked().check()


def assert_grab_is_reported(daemon):
    with ThreadPoolExecutor(3) as threads:
        ready, status, report = threads.map(daemon.get, ("/ready", "/status", "/doctor"))
    assert "grab" in problem(ready, 503, "not_ready")["not_ready"]["desktop"]
    assert "grab" in status.json()["desktop_error"]
    assert "grab" in report.json()["checks"][0]["detail"]


def test_a_grabbed_server_is_reported(start, x):
    daemon = start()
    with grabbed(x):
        assert_grab_is_reported(daemon)
    wait_until(lambda: "desktop_error" not in daemon.get("/status").json(), 60)


@pytest.mark.heavy
def test_a_grab_that_outlasts_the_connection_is_reported_and_leaves_nothing_down(
    start, start_daemon, x, app, tmp_path
):
    daemon = start()
    daemon.act("key_down", key="shift", verify=False)
    drag_halfway(daemon, app)
    with grabbed(x):
        for _ in range(2):  # The first gives up the connection, and the second asks for a new one.
            assert "grab" in problem(daemon.post("/capture"), 503, "no_desktop")["detail"]
        assert_grab_is_reported(daemon)
        for home in (daemon.home, tmp_path):  # With a daemon, and without.
            assert "grab" in doctor(daemon.env, home)["display"]["detail"]
        with start_daemon(model_engine="none") as late:
            assert "grab" in late.get("/status").json()["desktop_error"]
        assert late.process.returncode == 0
    wait_until(lambda: daemon.post("/capture").is_success, 60)
    assert (keys_down(x), button_is_down(x)) == (set(), False)
    apply = app.center("Apply")
    daemon.act("click", x=apply.x, y=apply.y)
    assert app.clicked() == ["Apply"]
