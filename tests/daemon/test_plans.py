"""Batches and workflows against real windows."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import at, problem

EMAIL = {"id": "mail", "description": "Email field"}
APPLY = {"id": "apply", "description": "Apply button"}
CLICK_APPLY = {"action": "click", "target_id": "apply"}


def test_click_type_tab_in_theias_shape(daemon, each_app):
    safe = {"risk": "non_destructive"}
    result = daemon.ok(
        "/batch",
        targets=[{"id": "name", "description": "Name field"}, APPLY],
        static_screen=True,
        steps=[
            {"action": "click", "target_id": "name", "target_hint": "Name field", **safe},
            {"action": "type", "text": "how to install python", "field_hint": "name", **safe},
            {"action": "press", "keys": "Tab", **safe},
            {"action": "type", "text": "second", **safe},
            {**CLICK_APPLY, "target_hint": "Apply", "safe_purpose": "choose_option", **safe},
        ],
    )
    assert (result["status"], result["executed_steps"]) == ("ok", 5)
    assert {step["receipt"]["outcome"] for step in result["steps"]} == {"delivered"}
    assert (each_app.text("Name"), each_app.text("Email")) == ("how to install python", "second")
    assert each_app.clicked() == ["Apply"]


@pytest.mark.parametrize(
    ("last", "code"),
    [
        ({"action": "type", "text": "hello\n"}, "not_allowed_in_plan"),
        ({"action": "type", "text": "hello\r"}, "not_allowed_in_plan"),
        ({"action": "press", "keys": "enter"}, "not_allowed_in_plan"),
        ({"action": "hotkey", "keys": "ctrl+a"}, "not_allowed_in_plan"),
        ({"action": "click", "x": 5, "y": 5, "button": "right"}, "not_allowed_in_plan"),
        ({"action": "click", "x": 5, "y": 5, "confirm": True}, "not_allowed_in_plan"),
        (
            {"action": "click", "x": 5, "y": 5, "target_hint": "Delete button"},
            "consequential_in_plan",
        ),
        ({"action": "click", "x": 5000, "y": 5}, "off_screen"),
        ({"action": "toggle", "ref": "nosuch1"}, "stale_ref"),
    ],
)
def test_a_bad_last_step_means_no_first_step(daemon, app, last, code):
    first = {"targets": [APPLY], "steps": [CLICK_APPLY]}
    batch = daemon.post("/batch", targets=[APPLY], steps=[CLICK_APPLY, last]).json()
    workflow = daemon.post("/workflow", stages=[first, {"steps": [last]}]).json()
    assert (batch["code"], batch["stopped_at"], batch["plan_status"]) == (code, 1, "blocked")
    assert (workflow["code"], workflow["stopped_stage"]) == (code, 1)
    assert workflow["detail"].startswith("stages[1].steps[0]")
    assert batch["retry_safe"]
    assert app.clicked() == []


def test_a_later_stages_description_is_checked_first(daemon, app):
    risky = {"targets": [{"id": "x", "description": "the Send button"}]}
    response = daemon.post(
        "/workflow", stages=[{"targets": [APPLY], "steps": [CLICK_APPLY]}, risky]
    )
    assert "stages[1].targets[0]" in problem(response, 403, "consequential_in_plan")["detail"]
    assert app.clicked() == []


def test_a_missing_target_means_no_action(daemon, app):
    targets = [APPLY, {"id": "gone", "description": "Print button"}]
    body = problem(
        daemon.post("/batch", targets=targets, steps=[CLICK_APPLY]), 404, "target_not_found"
    )
    assert [target["status"] for target in body["targets"]] == ["found", "not_found"]
    described = [{"action": "click", "target": target["description"]} for target in targets]
    problem(daemon.post("/batch", steps=described), 404, "target_not_found")
    assert app.clicked() == []


@pytest.mark.parametrize(
    ("stop_on_failure", "clicked"), [(True, ["Apply"]), (False, ["Apply", "Next"])]
)
def test_the_trail_says_where_it_stopped_and_why(daemon, app, stop_on_failure, clicked):
    steps = [{"action": "click", **at(app.center(name))} for name in ("Apply", "Delete", "Next")]
    response = daemon.post("/batch", steps=steps, stop_on_failure=stop_on_failure, verify=False)
    body = problem(response, 403, "consequential_in_plan")
    assert (body["plan_status"], body["stopped_at"], body["retry_safe"]) == ("stopped", 1, False)
    assert [step["outcome"] for step in body["steps"][:2]] == ["delivered", "refused"]
    assert app.clicked() == clicked


def test_each_stage_looks_afresh(daemon, app):
    opening = [
        {"action": "click", "target": "Open dialog"},
        {"action": "wait", "until": {"target": "No button"}},
    ]
    no = {
        "targets": [{"id": "no", "description": "No button"}],
        "steps": [{"action": "click", "target_id": "no"}],
    }
    result = daemon.ok("/workflow", stages=[{"steps": opening}, no])
    assert (result["status"], result["captures"], result["executed_actions"]) == ("ok", 2, 3)
    assert len(app.wait_for("dialog")) == 1


def test_keys_do_not_follow_a_window_that_pops_up(daemon, app):
    steps = [
        {"action": "click", "target": "Open dialog", "expect": {"target": "No button"}},
        {"action": "type", "text": "oh no"},
    ]
    assert problem(daemon.post("/batch", steps=steps), 409, "focus_lost")["stopped_at"] == 1
    assert app.events("dialog") == []


def test_a_dry_run_walks_the_plan_and_sends_nothing(daemon, app):
    steps = [{"action": "click", "target_id": "mail"}, {"action": "type", "text": "x"}]
    result = daemon.ok("/batch", targets=[EMAIL], steps=steps, dry_run=True)
    assert [step["outcome"] for step in result["steps"]] == ["dry_run"] * 2
    assert (app.text("Name"), app.text("Email")) == ("", "")


def test_a_plan_has_a_deadline(daemon, app):
    steps = [{"action": "wait", "duration_ms": 5000}, {"action": "type", "text": "late"}]
    problem(daemon.post("/batch", steps=steps, max_duration_ms=1000), 504, "deadline_exceeded")
    assert app.text("Name") == ""


def test_a_plan_stops_when_the_person_moves_the_mouse(daemon, desktop, app):
    steps = [CLICK_APPLY, {"action": "wait", "duration_ms": 10_000}, CLICK_APPLY]
    with ThreadPoolExecutor(1) as background:
        plan = background.submit(
            daemon.post, "/batch", targets=[APPLY], steps=steps, stop_on_failure=False
        )
        app.wait_for("clicked")
        subprocess.run(["xdotool", "mousemove", "900", "900"], env=desktop.env, check=True)
        problem(plan.result(), 409, "person_took_over")
    assert app.clicked() == ["Apply"]


def test_a_plan_for_one_window_never_types_into_another(daemon, open_probe):
    meant, other = open_probe("gtk"), open_probe("qt")
    steps = [{"action": "type", "text": "x"}]
    problem(daemon.post("/batch", window=meant.title, steps=steps), 409, "focus_lost")
    problem(daemon.post("/batch", frame_id="f-gone", steps=steps), 409, "stale_frame")
    assert other.text("Name") == ""


def test_keys_after_a_failed_click_go_nowhere(daemon, app):
    steps = [{"action": "click", "target": "Postcode field"}, {"action": "type", "text": "x"}]
    response = daemon.post("/batch", steps=steps, static_screen=False, stop_on_failure=False)
    codes = [step["error"]["code"] for step in response.json()["steps"]]
    assert (codes, app.text("Name")) == (["target_not_found", "focus_lost"], "")


def test_a_later_steps_ref_is_judged_before_the_first_step(daemon, app):
    steps = [{"action": "click", "ref": daemon.ref(name)} for name in ("Apply", "Delete")]
    problem(daemon.post("/batch", steps=steps), 403, "consequential_in_plan")
    assert app.clicked() == []
