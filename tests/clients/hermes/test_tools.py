import base64
import io
import shutil
from dataclasses import asdict
from pathlib import Path

import pytest
from PIL import Image

from tests.support import hermes_tour
from tests.support.clients import losing_answers, never_answering, pixel_in
from tests.support.probe import Probe
from tests.support.waiting import wait_until
from theia_native.geometry import Point


@pytest.mark.parametrize("part", hermes_tour.PARTS, ids=lambda part: part.__name__)
def test_theias_tools(host, form, tmp_path, part):
    part(host.call, form, tmp_path)


def test_the_added_tools(host, form):
    lines = host.call("snapshot", interactive_only=True)["text"].splitlines()
    [notes] = [line.strip()[1:].partition("]")[0] for line in lines if '"Notes"' in line]
    assert host.call("element", action="set_value", ref=notes, value="007")["status"] == "ok"
    assert host.call("element", action="read", ref=notes)["text"] == "007"
    assert host.call("wait", target="Apply button")["met"]
    assert "Contact" in [window["title"] for window in host.call("windows")["windows"]]
    host.call("clipboard", action="write", text="copied")
    read = host.call("clipboard", action="read")
    assert read["text"] == "copied" and list(read)[:2] == ["status", "untrusted"]


def test_a_point_on_the_scaled_picture_lands(host, form, monkeypatch):
    monkeypatch.setenv("THEIA_PICTURE_SIDE", "500")
    text, picture = host.raw("capture_screen")["content"]
    data = picture["image_url"]["url"].removeprefix("data:image/jpeg;base64,")
    assert max(Image.open(io.BytesIO(base64.b64decode(data))).size) == 500
    assert "image_id" in text["text"] and data not in text["text"]
    for scope, button in (("primary", "Apply"), ("active_window", "Next")):
        image = host.call("capture_screen", scope=scope)["image"]
        place = {"image_id": image["image_id"], **pixel_in(image, form.center(button))}
        assert host.call("click", **place)["status"] == "ok"
    assert form.clicked() == ["Apply", "Next"]
    form.hide("Next")
    assert host.call("click", **place)["status"] == "stale"


def test_another_image_is_searched_but_never_clicked(host, form, tmp_path):
    shot = host.call("capture_screen", scope="active_window")
    copy = shutil.copy(shot["image_path"], tmp_path / "copy.png")
    box = form.box("Next")
    left, top = box.x - shot["screen_origin"]["x"], box.y - shot["screen_origin"]["y"]
    region = [left - 10, top - 10, box.width + 20, box.height + 20]
    [hit] = host.call("locate", description="Next", image_path=str(copy), region=region)
    assert not hit["screen_coordinates_valid"]
    assert left <= hit["center"]["x"] < left + box.width and top <= hit["center"]["y"]
    [hit] = host.call("locate", description="Next", image_path=shot["image_path"], region=region)
    assert box.contains(Point(**hit["center"]))

    Image.open(copy).convert("L").save(shot["image_path"])
    for path in (str(copy), shot["image_path"]):
        refusal = host.call("find_click", description="Next button", image_path=path)
        assert refusal["code"] == "frame_not_live"
    assert form.clicked() == []


def test_an_evicted_frame_is_stale(host, live, form):
    path = host.call("capture_screen", scope="active_window")["image_path"]
    task = live.in_session(live.get("/history").json()["entries"][-1]["session"])

    def crowded_out():
        for _ in range(260):
            task.ok("/capture", region=[0, 0, 1, 1])
            task.get("/capture", region="0,0,1,1")
        return task.get(f"/frames/{Path(path).stem}").status_code == 409

    wait_until(crowded_out, 120)
    assert host.call("find_click", description="Next button", image_path=path)["status"] == "stale"
    assert form.clicked() == []


def test_only_the_latest_captures_stay_on_disk(host, live):
    paths = [host.call("capture_screen", region=[0, 0, 16, 16])["image_path"] for _ in range(40)]
    first = Path(paths[0])
    assert len(list(first.parent.glob("*.png"))) == 32
    assert Path(paths[-1]).stat().st_mode & 0o077 == 0
    assert host.call("locate", description="Next", image_path=str(first))[0]["status"] == "stale"


def test_an_unanswered_action_is_not_repeated_before_a_look(host, live, form, monkeypatch):
    with losing_answers(live) as url, monkeypatch.context() as patch:
        patch.setenv("THEIA_URL", url)
        patch.setenv("THEIA_TOKEN", live.token)
        assert host.call("click", target="Apply button")["status"] == "unknown"
    assert host.call("click", target="Apply button")["code"] == "look_first"
    assert form.clicked() == ["Apply"]
    host.call("snapshot")
    assert host.call("click", target="Apply button")["status"] == "ok"


def test_a_timed_out_action_is_unknown(host, monkeypatch):
    with never_answering() as url:
        for name, value in {"URL": url, "TOKEN": "token", "CLIENT_TIMEOUT_S": "0.05"}.items():
            monkeypatch.setenv(f"THEIA_{name}", value)
        result = host.call("press", keys="enter")
    assert (result["status"], result["retry_safe"]) == ("unknown", False)


def test_a_miss_and_an_engines_failure_are_told_apart(host, form):
    miss = host.call("find_click", description="Launch rocket button")
    assert (miss["status"], miss["locate"]["status"]) == ("not_found", "not_found")
    assert miss["active_window"]["title"] == "Contact"
    assert host.call("find_click", description="Next button", backend="openai")["status"] == "error"
    assert form.clicked() == []


def test_a_failed_plan_says_where(host, form):
    click = {"action": "click", "target": "Next button"}
    enter = {"action": "press", "keys": "enter"}
    blocked = host.call("batch", steps=[click, enter])
    assert (blocked["status"], blocked["blocked_step"], form.clicked()) == ("blocked", 1, [])
    steps = [click, {**click, "target": "Launch rocket button"}]
    assert (host.call("batch", steps=steps)["status"], form.clicked()) == ("not_found", [])
    stopped = host.call("batch", steps=steps, static_screen=False)
    assert stopped["status"] == "stopped"
    assert (stopped["stopped_at"], stopped["executed_steps"]) == (1, 1)
    flow = host.call("dynamic_workflow", stages=[{"steps": [click]}, {"steps": [enter]}])
    assert (flow["status"], flow["blocked_stage"], form.clicked()) == ("blocked", 1, ["Next"])


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("click", {"X": 5, "Y": 5}),
        ("click", {"x": 5}),
        ("click", {"x": "left", "y": 5}),
        ("type", {}),
        ("drag_path", {"points": [[1], 2]}),
        ("set_dry_run", {"dry_run": "perhaps"}),
        ("windows", {"action": "open_app"}),
        ("batch", {"steps": ["click"]}),
        ("dynamic_workflow", {"stages": [{"steps": 3}, 4]}),
        ("find_click", {"description": "Next", "image_path": "/no/such.png"}),
        ("find_click", {"description": "Next", "image_path": "a\x00b"}),
        ("find_click", {"description": "Next", "region": [1, 2]}),
    ],
)
def test_bad_arguments_get_an_error_and_do_nothing(host, form, tool, args):
    assert '"error": ' in host.raw(tool, **args)[:500]
    assert host.call(tool, **args)["code"] == "invalid_request"
    assert form.clicked() == []


def test_without_a_daemon_it_names_the_command(host):
    assert "theia serve" in host.call("capture_screen")["remedy"]


def test_dry_run_is_this_hermess_alone(host, live, form, monkeypatch):
    monkeypatch.setenv("COMPUTER_USE_DRY_RUN", "true")
    rehearsing = type(host)()
    assert rehearsing.call("click", target="Apply button")["dry_run"]
    assert rehearsing.call("batch", steps=[{"action": "click", "target": "Apply button"}])[
        "dry_run"
    ]
    assert not host.call("click", target="Next button")["dry_run"]
    assert form.clicked() == ["Next"]


def test_each_task_has_a_session_that_ends_with_its_conversation(host, live, form):
    parent, child = host.ids, {"task_id": "subagent", "session_id": "aside"}
    ref = host.call("snapshot")["snapshot_id"] + "0"
    host.ids = child
    assert host.call("wait", ref=ref)["status"] == "stale"
    host.call("key_down", key="shift")
    host.hooks["subagent_stop"](parent_session_id="chat", child_session_id="aside")
    form.wait_for("key_release")
    host.ids = parent
    assert host.call("wait", ref=ref)["met"]
    session = live.get("/history").json()["entries"][-1]["session"]
    host.hooks["on_session_finalize"](session_id="chat", platform="cli")
    assert session not in live.get("/sessions").text


def test_results_give_desktop_pixels_for_a_pictures(host, form, monkeypatch):
    monkeypatch.setenv("THEIA_PICTURE_SIDE", "500")
    image = host.call("capture_screen")["image"]
    x, y = pixel_in(image, form.center("canvas")).values()
    drag = host.call("drag", image_id=image["image_id"], x1=x + 0.5, y1=y, x2=x + 9, y2=y)
    ends = [form.wait_for(kind)[0] for kind in ("press", "release")]
    assert [drag["from_xy"], drag["to_xy"]] == [[end["x"], end["y"]] for end in ends]


def test_what_the_person_is_asked_about(host):
    assert host.directive("click", target="Apply button", confirm="false") is None
    assert host.directive("set_dry_run", dry_run=True) is None
    assert host.hooks["pre_tool_call"](tool_name="terminal", args={"confirm": True}) is None
    asked = [
        host.directive("set_dry_run", dry_run="False"),
        host.directive("open_app", command="gedit"),
        host.directive("open_app", command="gedit\nsecond line"),
        host.directive("click", x=1, y=1, confirm="true"),
        host.directive("type", text="swordfish", confirm=True),
    ]
    assert {directive["action"] for directive in asked} == {"approve"}
    assert len({directive["rule_key"] for directive in asked}) == len(asked)
    assert not any("swordfish" in str(one) or "\n" in one["message"] for one in asked)
    assert host.directive("open_app", command="gedit") == asked[1]
    assert host.directive("click", x=1, y=1, confirm="yes")["action"] == "block"


def test_a_grant_covers_one_control(host, form):
    args = {**asdict(form.center("Delete")), "confirm": True}
    delete = host.directive("click", **args)
    assert "button 'Delete' in the window 'Contact'" in delete["message"]
    assert host.directive("click", **args) == delete
    form.relabel("Delete", "Pay now")
    assert host.call("click", **args)["status"] == "stale"
    assert host.directive("click", **args)["rule_key"] != delete["rule_key"]
    assert form.clicked() == []


def test_a_yes_given_in_hermess_window_reaches_the_first(host, form, desktop):
    args = {"description": "Delete button", "confirm": True}
    with Probe("gtk", desktop.env, title="Hermes", position=(800, 100)) as terminal:
        form.focus("Notes")
        host.directive("find_click", **args)
        terminal.focus("Notes")
        assert host.call("find_click", **args)["status"] == "ok"
        assert (form.clicked(), terminal.clicked()) == (["Delete"], [])
