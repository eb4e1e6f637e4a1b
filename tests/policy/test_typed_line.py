"""Which pieces of text make one line, on which a command may be blocked."""

import pytest

from tests.support.waiting import wait_until
from theia_native.children import spawn_bound

START, REST = "why is sudo rm ", "-f flag"
QUICK = {"verify": False}


@pytest.fixture
def caller(daemon):
    yield daemon.in_session("line")
    daemon.http.delete("/sessions/line")


@pytest.mark.parametrize("accessible", [True, False])
def test_the_next_field_starts_a_new_line(caller, open_probe, accessible):
    app = open_probe("gtk", accessible=accessible)
    caller.act("type", target="Name field", text=START, **QUICK)
    assert caller.refusal("type", text=REST)["code"] == "blocked"
    caller.act("press", keys="tab")
    caller.act("type", text=REST, **QUICK)
    app.wait_for_text("Email", REST)


def test_so_does_one_that_is_named_or_reached_by_a_tab_in_the_text(caller, app):
    caller.act("type", text=f"{START}\t")
    caller.act("type", text=REST, dry_run=True)
    caller.act("type", target="Notes field", text=REST, dry_run=True)
    assert caller.refusal("type", target="Name field", text=REST)["code"] == "blocked"


def test_a_line_goes_on_after_leaving_its_field_and_coming_back(caller, app):
    caller.act("type", text=START, **QUICK)
    caller.act("press", keys="tab", **QUICK)
    caller.act("hotkey", keys="shift+tab")
    assert caller.refusal("type", text=REST)["code"] == "blocked"


def test_pieces_put_in_by_ref_count_too(caller, app):
    ref = caller.ref("Email")
    caller.act("insert_text", ref=ref, text=START, **QUICK)
    assert caller.refusal("insert_text", ref=ref, text=REST)["code"] == "blocked"


def test_tab_in_a_terminal_stays_on_the_line(caller, desktop):
    with spawn_bound(["xterm", "-T", "No shell", "-e", "cat"], env=desktop.env) as terminal:
        try:
            wait_until(
                lambda: caller.post("/act", action="focus_window", window="No shell").is_success
            )
            caller.act("type", text="sudo rm ", **QUICK)
            caller.act("press", keys="tab", **QUICK)
            assert caller.refusal("type", text="-f x")["code"] == "blocked"
            assert caller.refusal("press", keys=["-", "f"])["code"] == "blocked"
        finally:
            terminal.terminate()
