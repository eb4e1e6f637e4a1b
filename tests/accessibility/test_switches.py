"""Programs get their trees switched on, and a window without one says how."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.jobs.app import App, Window
from tests.support.chromium import chromium_command
from tests.support.daemon import Daemon
from tests.support.firefox import firefox_command
from tests.support.waiting import wait_until
from theia_native.children import spawn_bound
from theia_native.tree_switches import with_java_tree, with_trees

HERE = Path(__file__).parent
PAGE = (HERE / "pages/controls.html").as_uri()
FORM = HERE / "apps/Form.java"


def without_switches(desktop):
    return {name: value for name, value in desktop.env.items() if name not in with_trees({})}


def announce(env, is_enabled):
    """Whether the session tells every program to publish its tree."""
    call = ["org.freedesktop.DBus.Properties.Set", "string:org.a11y.Status", "string:IsEnabled"]
    subprocess.run(
        ["dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", *call,
         f"variant:boolean:{str(is_enabled).lower()}"],
        env=env, check=True, capture_output=True,
    )  # fmt: skip


@pytest.fixture(scope="module")
def ordinary(tmp_path_factory):
    """A daemon on a desktop like a person's, where nothing is switched on."""
    from theia_native.virtual import VirtualDesktop

    with VirtualDesktop(1280, 800) as own:
        announce(own.env, False)
        home = tmp_path_factory.mktemp("home")
        with Daemon(home, without_switches(own), model_engine="none") as daemon:
            yield daemon


def advice(daemon, window):
    snapshot = daemon.ok("/snapshot", window=window.id, format="text")
    assert snapshot["source"] == "pixels"
    assert snapshot["text"].splitlines()[-1] == f"(no tree: {snapshot['no_tree']})"
    return snapshot["no_tree"]


def test_what_the_person_has_set_is_kept():
    env = with_trees({"GNOME_ACCESSIBILITY": "0", "SAL_USE_VCLPLUGIN": "kf5"})
    assert env == {
        "GNOME_ACCESSIBILITY": "0",
        "SAL_USE_VCLPLUGIN": "kf5",
        "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    }


def test_a_jvm_without_the_wrapper_is_started_as_it_is(tmp_path):
    java = tmp_path / "bin/java"
    java.parent.mkdir()
    java.touch(0o755)
    for command in ([str(java), "Main"], ["env", f"PATH={java.parent}", "java", "Main"], ["env"]):
        assert with_java_tree(command, os.environ) == command
    assert not any("JAVA" in name for name in with_trees({}))


def test_open_app_switches_on_qt(ordinary, tmp_path):
    with App(ordinary, tmp_path, "/usr/bin/python3", "-B", HERE / "apps/qt_gallery.py") as qt:
        window = qt.window("Gallery")
        assert len(wait_until(window.elements, 60)) > 1
        assert "no_tree" not in ordinary.ok("/snapshot", window=window.id, source="pixels")
        checks = {check["name"]: check for check in ordinary.get("/doctor").json()["checks"]}
        assert checks["trees"]["status"] == "pass"
    window.wait_until_closed()


@pytest.mark.parametrize(
    ("command", "title", "says"),
    [
        (["xterm", "-T", "Plain"], "Plain", "no tree to switch on"),
        (
            ["NO_AT_BRIDGE=1", "/usr/bin/python3", "-B", HERE / "apps/gtk_clipped.py"],
            "Clipped",
            "GTK 3. For a tree, quit it and start it without NO_AT_BRIDGE=1",
        ),
    ],
    ids=["xterm", "gtk"],
)
def test_the_snapshot_and_the_doctor_say_why_there_is_none(
    ordinary, tmp_path, command, title, says
):
    with App(ordinary, tmp_path, *command) as app:
        window = app.window(title)
        assert says in advice(ordinary, window)
        checks = {check["name"]: check for check in ordinary.get("/doctor").json()["checks"]}
        assert checks["trees"]["status"] == "skip" and says in checks["trees"]["remedy"]
    window.wait_until_closed()


@pytest.mark.heavy
def test_chromium_behind_a_script_has_its_page_in_the_first_snapshot(ordinary, tmp_path):
    script = tmp_path / "browser"
    script.write_text('#!/bin/sh\nexec "$@"\n')
    script.chmod(0o755)
    with App(ordinary, tmp_path, script, *chromium_command(PAGE)) as chromium:
        window = chromium.window("Controls")
        wait_until(lambda: ordinary.locate("Gift wrap", backend="ocr")["status"] == "found", 60)
        assert ("checkbox", "Gift wrap") in [(e["role"], e["name"]) for e in window.elements()]
    window.wait_until_closed()


@pytest.mark.heavy
def test_firefox_is_switched_on(ordinary, tmp_path):
    with App(ordinary, tmp_path, *firefox_command(PAGE, tmp_path)) as firefox:
        window = firefox.window("Controls")
        assert window.act("toggle", "checkbox", "Gift wrap")["effect"] == "confirmed"
    window.wait_until_closed()


@pytest.mark.heavy
def test_a_browser_that_the_caller_keeps_off_stays_off(ordinary, tmp_path):
    with App(ordinary, tmp_path, "GNOME_ACCESSIBILITY=0", *chromium_command(PAGE)) as chromium:
        window = chromium.window("Controls")
        assert "Chromium or Electron. For a tree" in advice(ordinary, window)
    window.wait_until_closed()


@pytest.mark.heavy
def test_a_private_desktop_switches_on_what_others_start(daemon, desktop, tmp_path):
    command = [*chromium_command(PAGE), f"--user-data-dir={tmp_path}"]
    with spawn_bound(command, env=without_switches(desktop), stderr=subprocess.DEVNULL) as chromium:
        try:
            window = Window(
                daemon, daemon.ok("/wait", window="Controls", timeout_ms=90_000)["window"]["id"]
            )
            assert window.find("checkbox", "Gift wrap")["box"]
        finally:
            chromium.terminate()
    window.wait_until_closed()


@pytest.mark.heavy
class TestJava:
    def test_a_swing_form_is_worked_through_its_tree(self, ordinary, tmp_path):
        with App(ordinary, tmp_path, "java", FORM) as java:
            window = java.window("Swing")
            window.act("set_value", "textbox", "Name", value="Zoë")
            window.act("toggle", "checkbox", "Gift wrap")
            ordinary.act("click", target="Apply button", backend="accessibility")
            java.window("Zoë true")
            ordinary.act("click", target="File menu", backend="accessibility")
            assert "box" not in window.find("menuitem", "Open the last document")
            ordinary.act("click", target="Open the last document", timeout_ms=60_000)
            java.window("Opened")
        window.wait_until_closed()

    def test_a_choice_of_the_callers_is_kept(self):
        option = "-Djavax.accessibility.assistive_technologies="
        java = shutil.which("java")
        assert len(with_java_tree([java, "Main"], os.environ)) == 4
        for command in ([java, option, "Main"], ["env", f"JAVA_TOOL_OPTIONS={option}", "java"]):
            assert with_java_tree(command, os.environ) == command
