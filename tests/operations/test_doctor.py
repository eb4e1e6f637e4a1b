"""The doctor, with the daemon up and down."""

import json
import subprocess
import sys

from tests.support.locate_double import Double
from theia_native.virtual import VirtualDesktop


def doctor(env, home, *flags):
    command = [sys.executable, "-m", "theia_daemon", "doctor", "--json", *flags]
    done = subprocess.run(command, env={**env, "THEIA_HOME": str(home)}, capture_output=True)
    checks = {check["name"]: check for check in json.loads(done.stdout)["checks"]}
    assert all(check["remedy"] for check in checks.values() if check["status"] == "fail")
    assert done.returncode == any(check["status"] == "fail" for check in checks.values())
    return checks


def test_a_sound_set_up_passes_and_its_engine_finds_the_known_controls(daemon, app):
    checks = doctor(daemon.env, daemon.home, "--locate")
    for name in (
        "display",
        "capture",
        "input",
        "accessibility",
        "engine_ocr",
        "locate_ocr",
        "token",
    ):
        assert checks[name]["status"] == "pass", checks[name]
    assert {"gpu", "model_file", "service"} <= checks.keys()


def test_with_the_daemon_down_it_names_each_fault(no_display, tmp_path):
    (tmp_path / "tokens.json").write_text("{}")
    (tmp_path / "tokens.json").chmod(0o644)
    checks = doctor(no_display, tmp_path)
    assert [checks[n]["status"] for n in ("display", "capture", "token")] == [
        "fail",
        "skip",
        "fail",
    ]
    (tmp_path / "config.toml").write_text("prot = 1")
    assert "did you mean port" in doctor(no_display, tmp_path)["settings"]["detail"]


def test_a_black_screen_and_a_model_that_points_anywhere_both_fail(start_daemon, tmp_path):
    with VirtualDesktop(640, 480) as desktop:
        subprocess.run(["xsetroot", "-solid", "black"], env=desktop.env, check=True)
        daemon = start_daemon(desktop.env, **Double(tmp_path).settings)
        report = daemon.get("/doctor", locate=True).json()
    failed = [check["name"] for check in report["checks"] if check["status"] == "fail"]
    assert {"capture", "locate_cpp"} <= set(failed)
    assert not report["ok"]
