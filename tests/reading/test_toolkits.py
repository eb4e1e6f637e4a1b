"""POST /read in GTK 3 and Qt, with their trees and without."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.jobs.app import App
from tests.reading.apps.ledger import FRUITS, HEADERS, PEOPLE
from tests.support.answers import problem
from tests.support.probe import without_accessibility

APPS = Path(__file__).parent / "apps"
NO_TREE = list(map("=".join, without_accessibility({}).items()))


@contextmanager
def opened(daemon, home, title, *command):
    with App(daemon, home, *command) as app:
        window = app.window(title)
        daemon.act("focus_window", window=window.id, verify=False)
        yield window
    window.wait_until_closed()


def reader(daemon, window):
    def read(target, **more):
        return daemon.ok("/read", target=target, window=window.id, **{"timeout_ms": 30_000} | more)

    return read


@pytest.mark.parametrize("toolkit", ["gtk", "qt"])
def test_from_the_tree(daemon, tmp_path, toolkit):
    command = "/usr/bin/python3", "-B", APPS / "ledger.py", toolkit
    with opened(daemon, tmp_path, "Ledger", *command) as window:
        read, first = reader(daemon, window), window.find("cell", "Ada")
        owner = read("Owner field")
        assert (owner["text"], owner["value"]) == ("Grace Hopper", "Grace Hopper")
        assert "editable" in owner["states"] and "rows" not in owner
        assert "checked" in read("Active checkbox")["states"]
        assert read("Total: 42")["text"] == "Total: 42"
        assert read("Account section")["text"].endswith("Owner Grace Hopper\nPIN")
        problem(daemon.post("/read", target="PIN field"), 403, "password_unreadable")

        people = read("People table")
        assert (people["rows"], people["truncated"]) == ([HEADERS, *PEOPLE], False)
        assert people["text"].startswith("Name\tPhone\tCity\nAda\t\tLondon\n")
        assert read("Fruits list")["rows"] == [[fruit] for fruit in FRUITS]
        ref = daemon.ref("People", "table")
        assert daemon.ok("/read", ref=ref)["rows"] == people["rows"]
        assert daemon.get(f"/elements/{ref}/text").json()["text"] == people["text"]
        assert window.find("cell", "Ada")["box"] == first["box"]


def test_from_pixels(daemon, tmp_path):
    command = *NO_TREE, "/usr/bin/python3", "-B", APPS / "ledger.py", "gtk"
    with opened(daemon, tmp_path, "Ledger", *command) as window:
        read = reader(daemon, window)
        owner = read("Owner field")
        assert (owner["value"], owner["source"]) == ("Grace Hopper", "pixels")
        assert read("Active checkbox")["states"] == ["checked"]
        assert read("table")["rows"][:4] == [HEADERS, *PEOPLE[:3]]
        assert "Total: 42" in read("window")["text"].splitlines()
        assert "hunter2" not in daemon.post("/read", target="PIN field").text


SESSION = """$ ls -l /usr/lib | wc -l
117
-rw-r--r-- 1 root root  1042 Jan  5 10:01 file_1.log
    if (x[0] != 'l') { return i * 2; }
$ grep -c foo ~/a.c
$"""


@pytest.mark.parametrize(
    ("source", "terminal"),
    [
        ("pixels", ["xterm", "-T", "Shell", "-e"]),
        ("pixels", ["xterm", "-T", "Shell", "-fa", "Monospace", "-fs", "11", "-rv", "-sb", "-e"]),
        ("accessibility", ["/usr/bin/python3", "-B", APPS / "vte.py"]),
    ],
)
def test_a_terminal_is_read_line_by_line(daemon, tmp_path, source, terminal):
    shown = tmp_path / "shown"
    shown.write_text(SESSION + " ")
    with opened(daemon, tmp_path, "Shell", *terminal, "tail", "-f", shown) as window:
        daemon.ok("/wait", window=window.id, text="root root", timeout_ms=60_000)
        answer = reader(daemon, window)("terminal")
        assert (answer["text"], answer["source"]) == (SESSION, source)


def test_it_needs_only_the_read_token_and_sends_nothing(daemon, app):
    before = daemon.get("/history").json()["entries"]
    with daemon.client(daemon.token_named("read")) as looker:
        assert looker.post("/read", json={"target": "Apply button"}).json()["text"] == "Apply"
    assert app.clicked() == []
    assert all(
        "action" not in e for e in daemon.get("/history").json()["entries"] if e not in before
    )


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"target": "Name field", "ref": "abcde1"},
        {"ref": "abcde1", "within": "page"},
        {"target": "Name field", "timeout_ms": -1},
        {"target": "Name field", "frame_id": "f"},
    ],
)
def test_bad_requests(daemon, body):
    problem(daemon.post("/read", **body), 422, "invalid_request")


def test_what_is_not_there(daemon, app):
    problem(daemon.post("/read", target="Launch code field"), 404, "target_not_found")
    problem(daemon.post("/read", ref="abcde1"), 409, "stale_ref")
