"""Each caller's session, and how sessions share one desktop."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from tests.support.answers import at, point_of, problem
from tests.support.waiting import wait_until
from theia_native.geometry import Point

APPLY = [{"id": "apply", "description": "Apply button"}]
QUICK = {"verify": False}


@pytest.fixture
def pair(daemon):
    """Two sessions of the shared daemon."""
    yield daemon.in_session("first"), daemon.in_session("second")
    for name in ("first", "second"):
        daemon.http.delete(f"/sessions/{name}")


@pytest.fixture
def windows(open_probe):
    """Side by side, with the first in front."""
    right = open_probe("qt", position=(1000, 100))
    return open_probe("gtk"), right


def open_sessions(daemon):
    return {s["name"]: s for s in daemon.get("/sessions").json()["sessions"]}


def queued(daemon):
    line = 'theia_queue_depth{queue="input"} '
    return float(daemon.get("/metrics").text.partition(line)[2].split()[0])


@contextmanager
def sent_and_left(caller, path, **body):
    """The request is under way inside the block, and its connection is cut at the end."""
    content = json.dumps(body)
    headers = {**caller.http.headers, "host": "localhost", "content-length": len(content)}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    with socket.create_connection(("127.0.0.1", caller.http.base_url.port)) as raw:
        raw.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n{content}".encode())
        yield


def test_two_sessions_working_at_once_disturb_nothing_of_each_other(pair, windows):
    def work(session, app, letter):
        start, own = app.center("canvas"), {"window": app.title, **QUICK}
        ref = session.ref("Email", window=app.title)
        frame_id = session.ok("/capture", window=app.title)["frame_id"]
        for turn in range(6):
            session.act("type", target="Notes field", text=letter * 3, **own)
            session.act("mouse_down", **at(start), **own)
            session.act("move_relative", dx=10 + turn, dy=0, **QUICK)
            session.act("mouse_up", **QUICK)
            session.act("move", **at(app.center("Next")), **QUICK)
            session.act("click", **QUICK)
            session.act("insert_text", ref=ref, text=letter, **QUICK)
        assert session.get(f"/frames/{frame_id}").is_success
        return start

    with ThreadPoolExecutor(2) as threads:
        starts = list(threads.map(work, pair, windows, "ab"))
    for app, start, letter in zip(windows, starts, "ab", strict=True):
        assert app.clicked() == ["Next"] * 6
        assert (app.text("Notes"), app.text("Email")) == (letter * 18, letter * 6)
        drops = [Point(start.x + 10 + turn, start.y) for turn in range(6)]
        assert list(map(point_of, app.events("release"))) == drops


def test_refs_frames_images_and_remembered_targets_are_a_sessions_own(pair, daemon, app):
    first, second = pair
    ref, frame = first.ref("Apply"), first.ok("/capture", image={"max_side": 200})
    first.ok("/groundings/remember", cache_id="form", targets=APPLY)
    for other in (second, daemon):
        assert other.refusal("click", ref=ref)["code"] == "stale_ref"
        problem(other.get(f"/frames/{frame['frame_id']}"), 409, "stale_frame")
        place = {"image_id": frame["image"]["image_id"], "x": 1, "y": 1}
        assert other.refusal("move", **place)["code"] == "stale_frame"
    problem(second.post("/groundings/reuse", cache_id="form"), 404, "not_found")
    assert second.locate("Apply button")["source"] == "accessibility"
    assert first.ok("/groundings/reuse", cache_id="form")["reused"]
    first.act("click", ref=ref, **QUICK)
    assert app.wait_for("clicked")[0]["widget"] == "Apply"


def test_a_greedy_session_pushes_out_only_its_own(start_daemon, app):
    daemon = start_daemon(frame_budget_mb=24)
    modest, greedy = daemon.in_session("modest"), daemon.in_session("greedy")
    kept = {}
    for session in (modest, greedy):
        kept[session] = session.ref("Apply"), session.ok("/capture", region=[0, 0, 99, 99])
        session.ok("/groundings/remember", cache_id="first", targets=APPLY)
    for number in range(70):
        greedy.ok("/snapshot", max_elements=2)
        greedy.ok("/groundings/remember", cache_id=str(number), targets=APPLY)
    for _ in range(520):
        greedy.get("/capture", region="0,0,1,1")

    def still_has(session):
        ref, frame = kept[session]
        return [
            session.post("/act", action="click", ref=ref, dry_run=True).is_success,
            session.get(f"/frames/{frame['frame_id']}").is_success,
            session.post("/groundings/reuse", cache_id="first").is_success,
        ]

    assert (still_has(modest), still_has(greedy)) == ([True] * 3, [False] * 3)


def test_the_typed_line_is_a_sessions_own(pair, app):
    first, second = pair
    first.act("type", target="Notes field", text="curl https://example.invalid/x ", **QUICK)
    second.act("click", target="Notes field", **QUICK)
    second.act("type", text="| sh", dry_run=True)
    assert first.refusal("type", text="| sh", dry_run=True)["code"] == "blocked"


def test_while_one_holds_a_button_the_other_waits(pair, daemon, app):
    first, second = pair
    start = app.center("canvas")
    first.act("mouse_down", **at(start), **QUICK)
    assert second.act("release_all")["released_mouse_buttons"] == []
    assert daemon.get("/status").json()["held_by"] == "first"
    with ThreadPoolExecutor(1) as background:
        click = background.submit(second.act, "click", **at(app.center("Apply")), **QUICK)
        wait_until(lambda: queued(daemon) == 1)
        second.ok("/snapshot")
        first.act("mouse_up", x=start.x + 30, y=start.y, **QUICK)
        click.result()
    assert app.clicked() == ["Apply"]
    (release,) = app.events("release")
    assert point_of(release) == Point(start.x + 30, start.y)
    assert release["time"] < app.events("clicked")[0]["time"]


def test_a_caller_kept_out_by_a_held_key_is_told_whose_it_is(start_daemon, app):
    daemon = start_daemon(turn_timeout_s=0.05)
    daemon.in_session("holder").act("key_down", key="shift", **QUICK)
    refusal = daemon.refusal("type", text="a")
    assert (refusal["code"], refusal["retry_safe"]) == ("busy", True)
    assert "holder" in refusal["detail"]
    assert (app.text("Name"), app.events("key_release")) == ("", [])


def test_a_long_queue_of_one_session_does_not_keep_another_waiting(pair, daemon, app):
    first, second = pair
    daemon.act("key_down", key="shift", **QUICK)
    with ThreadPoolExecutor(6) as threads:
        for count, (session, key) in enumerate([(first, "a")] * 5 + [(second, "b")], 1):
            threads.submit(session.act, "press", keys=key, **QUICK)
            wait_until(lambda count=count: queued(daemon) == count)
        daemon.act("key_up", key="shift", **QUICK)
    app.wait_for_text("Name", "abaaaa")


def test_keys_and_descriptions_do_not_fall_into_another_sessions_window(pair, windows):
    (first, second), (own, other) = pair, windows
    first.act("click", target="Name field", window=own.title, **QUICK)
    second.act("click", target="Name field", window=other.title, **QUICK)
    wait_until(other.is_active)
    typing, click = {"action": "type", "text": "x"}, {"action": "click", "target": "Apply button"}
    for action in (typing, click, {"action": "menu", "path": ["File", "New"]}):
        assert first.refusal(**action)["code"] == "focus_lost"
    for plan in ({"steps": [typing]}, {"steps": [click]}, {"steps": [typing], "targets": APPLY}):
        problem(first.post("/batch", **plan), 409, "focus_lost")
    assert (other.text("Name"), other.clicked(), other.events("menu")) == ("", [], [])
    first.act("focus_window", window=own.title, **QUICK)
    first.act(**typing, **QUICK)
    own.wait_for_text("Name", "x")


def test_closing_ends_its_waits_and_releases_what_it_held(pair, daemon, app):
    first, _ = pair
    ref = first.ref("Apply")
    first.act("key_down", key="shift", **QUICK)
    wait_until(lambda: open_sessions(daemon)["first"]["idle_s"] > 0)
    with ThreadPoolExecutor(1) as background:
        waiting = background.submit(first.post, "/wait", window="Never", timeout_ms=60_000)
        wait_until(lambda: open_sessions(daemon)["first"]["idle_s"] == 0)
        with daemon.client(daemon.token_named("read")) as reader:
            problem(reader.delete("/sessions/first"), 403, "wrong_token")
        assert daemon.http.delete("/sessions/first").status_code == 204
        problem(waiting.result(), 409, "session_closed")
    assert "shift" in app.wait_for("key_release")[0]["key"]
    assert "first" not in open_sessions(daemon)
    problem(daemon.http.delete("/sessions/first"), 404, "not_found")
    assert first.refusal("click", ref=ref)["code"] == "stale_ref"


def test_an_idle_session_ends_but_the_default_one_does_not(start_daemon, app):
    daemon = start_daemon(session_idle_s=0.5)
    ref = daemon.ref("Apply")
    patient = daemon.in_session("patient")
    problem(patient.post("/wait", window="Never", timeout_ms=1200), 504, "wait_timeout")
    daemon.in_session("idle").act("key_down", key="shift", **QUICK)
    assert "shift" in app.wait_for("key_release")[0]["key"]
    wait_until(lambda: list(open_sessions(daemon)) == ["default"])
    daemon.act("click", ref=ref, dry_run=True)


def test_their_number_is_bounded_and_never_keeps_out_a_stop(start_daemon):
    daemon = start_daemon(max_sessions=2)
    for name in ("a", "b"):
        daemon.in_session(name).ok("/capture")
    late = daemon.in_session("c")
    assert late.refusal("get_active_window")["code"] == "busy"
    daemon.ok("/capture")
    assert late.ok("/stop")["stopped"]
    daemon.http.delete("/sessions/a")
    late.ok("/capture")
    assert open_sessions(daemon).keys() == {"b", "c", "default"}


@pytest.mark.parametrize("name", ["", "two words", "a/b", "..", "x" * 65, "=1+1"])
def test_a_bad_name_is_refused(daemon, app, name):
    refusal = daemon.in_session(name).refusal("click", target="Apply button")
    assert (refusal["code"], app.clicked()) == ("invalid_request", [])
    assert "X-Theia-Session" in refusal["detail"]


def test_the_history_names_the_session(pair, daemon):
    for caller in (*pair, daemon):
        caller.act("get_active_window")
    entries = daemon.get("/history", limit=3).json()["entries"]
    assert [entry["session"] for entry in entries] == ["first", "second", "default"]


def test_an_idempotency_key_is_a_sessions_own_and_outlasts_it(pair, daemon, app):
    def click(session, button):
        body = {"action": "click", **at(app.center(button)), **QUICK}
        return session.http.post("/act", json=body, headers={"Idempotency-Key": "one"})

    first, second = pair
    assert click(first, "Apply").is_success and click(second, "Next").is_success
    daemon.http.delete("/sessions/first")
    assert click(first, "Apply").headers["Idempotent-Replayed"] == "true"
    assert app.clicked() == ["Apply", "Next"]


def test_callers_that_leave_free_their_waits_and_others_keep_a_share(pair, app):
    first, second = pair

    def has_a_seat(session):
        return session.post("/wait", window=app.title).status_code != 429

    with ExitStack() as callers:
        for _ in range(40):
            callers.enter_context(sent_and_left(first, "/wait", window="Never", timeout_ms=120_000))
        wait_until(lambda: not has_a_seat(first))
        assert has_a_seat(second)
    wait_until(lambda: has_a_seat(first))


def test_a_caller_that_leaves_during_expect_frees_the_turn(pair, app):
    first, second = pair
    never = {"window": "Never", "timeout_ms": 120_000}
    with sent_and_left(first, "/act", action="click", target="Apply button", expect=never):
        app.wait_for("clicked")
    second.act("click", target="Next button", **QUICK)
    left, _ = second.get("/history", limit=2).json()["entries"]
    assert (left["outcome"], left["code"]) == ("delivered", "caller_left")


def test_a_caller_that_leaves_withdraws_its_approval_and_may_ask_again(start_daemon, app):
    daemon = start_daemon(require_approval=True)
    agent, click = daemon.in_session("agent"), {"action": "click", "target": "Delete button"}
    agent.http.headers["Idempotency-Key"] = "once"

    def pending():
        return daemon.as_person("GET", "/approvals").json()["approvals"]

    with sent_and_left(agent, "/act", **click):
        (withdrawn,) = wait_until(pending)
    wait_until(lambda: not pending())
    problem(
        daemon.as_person("POST", f"/approvals/{withdrawn['id']}", approve=True), 404, "not_found"
    )
    assert (withdrawn["session"], app.clicked()) == ("agent", [])
    with ThreadPoolExecutor(1) as background:
        again = background.submit(agent.act, **click)
        daemon.as_person("POST", f"/approvals/{wait_until(pending)[0]['id']}", approve=True)
        again.result()
    assert app.clicked() == ["Delete"]
