import json
import os
import pty
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.support.clients import losing_answers, run_cli
from tests.support.waiting import wait_until
from theia_daemon.cli.output import Exit, printable

THEIA = [sys.executable, "-m", "theia_daemon"]


def at(form, widget):
    center = form.center(widget)
    return f"{center.x},{center.y}"


def answer_of(*args):
    result = run_cli(*args, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def in_a_terminal(*args, reply):
    person, terminal = pty.openpty()
    os.write(person, reply)
    code = subprocess.run([*THEIA, *args], stdin=terminal, stderr=terminal, timeout=120).returncode
    shown = os.read(person, 4096).decode()
    os.close(person)
    os.close(terminal)
    return code, shown


def test_open_passes_on_all_that_follows_the_program(live, tmp_path):
    made = tmp_path / "a b" / "--json"
    result = run_cli("open", "--no-wait", "--no-verify", "--confirm", "mkdir", "-p", made)
    assert result.stdout.startswith("open_app: delivered"), result.output
    wait_until(made.is_dir, 60)


def test_sessions_are_named_listed_and_closed(form, monkeypatch):
    monkeypatch.setenv("THEIA_SESSION", "nightly")
    run_cli("click", "Apply button", "--no-verify")
    assert "full:cli in nightly" in run_cli("history", "-n", 1).stdout
    assert "nightly" in run_cli("sessions").stdout
    assert "nightly" not in run_cli("sessions", "--close", "nightly").stdout
    assert run_cli("sessions", "--close", "nightly").exit_code == Exit.NOT_FOUND


def test_click_type_and_press(form):
    assert 'button "Apply"' in run_cli("click", "Apply button").stdout
    assert answer_of("click", "--at", at(form, "Next"))["outcome"] == "delivered"
    assert answer_of("click", "Apply button", "--dry-run")["outcome"] == "dry_run"
    assert form.clicked() == ["Apply", "Next"]
    run_cli("type", "old", "--target", "Name field")
    run_cli("press", "Ctrl+A")
    run_cli("type", "--", "-naïve!")
    run_cli("press", "End", "BackSpace")
    form.wait_for_text("Name", "-naïve")
    run_cli("scroll", "down", 2, "--at", at(form, "canvas"))
    assert {event["up"] for event in form.wait_for("scroll", 2)} == {-1}


def test_text_from_stdin_presses_no_enter_and_is_not_printed(form):
    result = run_cli("type", "--json", stdin="\ufeffswordfish\r\n".encode())
    form.wait_for_text("Notes", "swordfish")
    assert "swordfish" not in result.output


def test_capture_then_locate_in_the_file(form, tmp_path):
    shot, marked = tmp_path / "shot.PNG", tmp_path / "marked.jpg"
    origin = answer_of("capture", shot, "--window", "Contact")["screen_origin"]
    found = answer_of("locate", "Next button", "--image", shot, "--annotate", marked)
    center, box = found["targets"][0]["center"], form.box("Next")
    assert box.x <= origin["x"] + center["x"] < box.right
    assert box.y <= origin["y"] + center["y"] < box.bottom
    assert Image.open(marked).format == "JPEG"
    assert Image.open(marked).size == Image.open(shot).size
    before = shot.read_bytes()
    assert run_cli("locate", "Next", "--image", shot, "--annotate", shot).exit_code == Exit.INVALID
    assert shot.read_bytes() == before
    assert run_cli("capture", "-").stdout_bytes.startswith(b"\x89PNG")


def test_a_ref_from_a_snapshot_is_clicked(form):
    [line] = [line for line in run_cli("snapshot").stdout.splitlines() if '"Next"' in line]
    run_cli("click", "--ref", line.strip()[1:].partition("]")[0])
    form.wait_for("clicked", widget="Next")


@pytest.mark.parametrize(
    ("args", "status", "code"),
    [
        (["click"], Exit.INVALID, "invalid_request"),
        (["click", ""], Exit.INVALID, "invalid_request"),
        (["press", "no-such-key"], Exit.INVALID, "invalid_request"),
        (["press", "ctrl+a", "--times", "2"], Exit.INVALID, "invalid_request"),
        (["capture", "shot.gif"], Exit.INVALID, "invalid_request"),
        (["capture", "no/such/folder.png"], Exit.INVALID, "invalid_request"),
        (["click", "Launch rocket button"], Exit.NOT_FOUND, "target_not_found"),
        (["click", "Delete button"], Exit.NOT_PERMITTED, "confirmation_required"),
        (["wait", "--window", "Absent", "--timeout", "0"], Exit.TIMED_OUT, "wait_timeout"),
    ],
)
def test_a_failure_has_its_exit_status_and_code(form, args, status, code):
    plain, as_json = run_cli(*args), run_cli(*args, "--json")
    assert (plain.exit_code, plain.stdout, as_json.exit_code) == (status, "", status)
    assert code in plain.stderr
    assert json.loads(as_json.stdout)["code"] == code
    assert form.clicked() == []


def test_locate_fails_unless_all_are_found(form):
    assert run_cli("locate", "Apply button", "Launch rocket button").exit_code == Exit.NOT_FOUND
    form.relabel("Next", "Apply")
    result = run_cli("locate", "Apply button")
    assert (result.exit_code, result.stdout.count("could be")) == (Exit.CONFLICT, 2)


def test_a_lost_answer_exits_as_unknown(live, form, monkeypatch):
    with losing_answers(live) as url:
        monkeypatch.setenv("THEIA_URL", url)
        monkeypatch.setenv("THEIA_TOKEN", live.token)
        assert run_cli("click", "Apply button").exit_code == Exit.UNKNOWN
    assert form.clicked() == ["Apply"]


def test_without_a_daemon_it_names_the_command():
    result = run_cli("status")
    assert (result.exit_code, "theia serve" in result.stderr) == (Exit.UNAVAILABLE, True)


def test_a_consequential_click_needs_a_yes_or_the_flag(form):
    code, shown = in_a_terminal("click", "Delete button", reply=b"n\n")
    assert (code, form.clicked()) == (Exit.NOT_PERMITTED, [])
    assert "button 'Delete' in the window 'Contact'" in shown
    assert in_a_terminal("click", "Delete button", reply=b"y\n")[0] == 0
    assert run_cli("click", "Delete button", "--confirm").exit_code == 0
    assert form.clicked() == ["Delete", "Delete"]


def test_screen_text_cannot_send_escapes(form):
    form.relabel("Next", "Next\x1b]0;owned\x07\x9b2J\u202e")
    for args in (
        ["snapshot"],
        ["snapshot", "--json"],
        ["click", "--at", at(form, "Next")],
        ["history"],
    ):
        shown = run_cli(*args).output
        assert "owned" in shown
        assert not set(shown) & set("\x1b\x07\x9b\u202e")


@given(st.text())
def test_printable_text_is_one_harmless_line(text):
    line = printable(text)
    assert len(line.splitlines()) <= 1
    assert all(" " <= character < "\x7f" or character > "\x9f" for character in line)


def test_the_persons_commands(form, start_daemon, monkeypatch):
    own = start_daemon(args=["--require-approval"], model_engine="none")
    monkeypatch.setenv("THEIA_HOME", str(own.home))
    assert answer_of("stop")["stopped"]
    assert run_cli("press", "tab").exit_code == Exit.CONFLICT
    assert "theia resume" in run_cli("status").stdout
    assert not answer_of("resume")["stopped"]

    with ThreadPoolExecutor() as pool:
        for flags, status in ((["--deny"], 403), ([], 200)):
            click = pool.submit(own.post, "/act", action="click", target="Delete button")
            [waiting] = wait_until(lambda: answer_of("approve"), 60)
            assert "Delete" in run_cli("approve").stdout
            answer_of("approve", waiting["id"], *flags)
            assert click.result().status_code == status
    assert form.clicked() == ["Delete"]

    assert run_cli("token").stdout.strip() == own.token
    rotated = answer_of("token", "--rotate")["token"]
    assert own.get("/status").status_code == 401
    assert answer_of("status")["pid"] == own.pid

    recorded = answer_of("history")
    own.close()
    assert answer_of("history") == recorded
    assert "approval_denied" in run_cli("history").stdout
    assert answer_of("token", "--rotate")["token"] == own.token_named("full") != rotated


def test_client_commands_import_nothing_heavy(live):
    command = [sys.executable, "-X", "importtime", "-m", "theia_daemon", "windows"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "httpx" in imported
    assert not imported & {"fastapi", "numpy", "pydantic", "PIL", "yaml", "rich", "mcp"}


def test_bash_completes_commands_and_options(tmp_path):
    script = """
        source <(theia completion bash)
        COMP_WORDS=(theia sna); COMP_CWORD=1; _theia_completion theia; echo "${COMPREPLY[*]}"
        COMPREPLY=(); COMP_WORDS=(theia click --dry); COMP_CWORD=2; _theia_completion theia
        echo "${COMPREPLY[*]}"
    """
    env = {**os.environ, "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.defpath])}
    shown = subprocess.check_output(["bash", "-c", script], env=env, text=True)
    assert shown.split() == ["snapshot", "--dry-run"]
