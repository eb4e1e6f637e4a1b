"""From a description to the application's click."""

import pytest

from tests.support.answers import at, picture, point_of, problem

TARGETS = [
    {"id": "apply", "description": "Apply button"},
    {"id": "mail", "description": "Email field"},
]


@pytest.fixture
def still(daemon):
    return lambda: daemon.ok("/wait", screen="still", timeout_ms=30_000)


@pytest.mark.parametrize(("backend", "source"), [("auto", "accessibility"), ("ocr", "ocr")])
def test_a_described_control_gets_the_click_and_the_text(daemon, each_app, still, backend, source):
    still()
    daemon.act("type", target="the Email field", text="a@b.c", backend=backend, verify=False)
    receipt = daemon.act("click", target="Click 'Apply'", backend=backend, verify=False)
    assert (each_app.clicked(), each_app.text("Email")) == (["Apply"], "a@b.c")
    assert receipt["target"]["source"] == source


def test_a_batch_of_targets_comes_back_in_desktop_coordinates(daemon, app):
    answer = daemon.ok(
        "/observe", targets=[*TARGETS, {"id": "no", "description": "Print button"}], image=True
    )
    found = answer["grounding"]
    assert (found["status"], found["frame_id"]) == ("partial", answer["capture"]["frame_id"])
    assert app.box("Apply").contains(point_of(found["targets"][0]["center"]))
    assert app.box("Email").contains(point_of(found["targets"][1]["center"]))
    assert found["targets"][2]["tried"][:2] == ["accessibility", "ocr"]
    assert picture(answer["image"]).width == answer["capture"]["width"]
    assert app.clicked() == []


def test_the_taskbar_is_looked_for_on_the_whole_screen(daemon, app):
    targets = [{"id": "a", "description": "the clock in the taskbar"}]
    assert daemon.ok("/observe", targets=targets)["capture"]["scope"] == "primary"
    assert daemon.ok("/observe", targets=TARGETS)["capture"]["scope"] == "active_window"


def test_an_absent_hidden_or_doubled_target_gets_no_click(daemon, app, still):
    assert daemon.refusal("click", target="Print button")["code"] == "target_not_found"
    app.hide("Apply")
    still()
    assert daemon.refusal("click", target="Apply button")["code"] == "target_not_found"
    app.relabel("Open dialog", "Next")
    still()
    doubled = problem(daemon.post("/act", action="click", target="Next button"), 409, "ambiguous")
    assert len(doubled["targets"][0]["candidates"]) == 2
    assert app.clicked() == []


def test_a_target_bound_to_a_frame_is_checked_again_before_the_click(daemon, app, still):
    still()
    frame_id = daemon.ok("/capture")["frame_id"]
    apply, following = app.center("Apply"), app.center("Next")
    app.relabel("Apply", "Something else")
    still()
    for place in ({"target": "Apply button"}, at(apply)):
        assert daemon.refusal("click", frame_id=frame_id, **place)["code"] == "stale_target"
    daemon.act("click", frame_id=frame_id, target="Next button", verify=False)
    daemon.act("click", frame_id=frame_id, **at(following), verify=False)
    assert app.clicked() == ["Next", "Next"]


def test_a_covered_control_is_no_pointer_target(daemon, open_probe):
    below, above = open_probe("gtk"), open_probe("qt", position=(110, 300))
    response = daemon.post("/act", action="click", target="Apply button", window=below.title)
    assert response.json()["code"] in ("covered", "unsupported")
    assert (below.clicked(), above.clicked(), above.events("press")) == ([], [], [])


def test_groundings_are_reused_only_while_they_hold(daemon, app, still):
    daemon.act("move", x=1, y=1)
    still()
    kept = daemon.ok("/groundings/remember", cache_id="form", targets=TARGETS)["targets"]
    reused = daemon.ok("/groundings/reuse", cache_id="form", target_ids=["mail"])
    assert [target["box"] for target in reused["targets"]] == [kept[1]["box"]]
    assert daemon.locate("apply  BUTTON")["source"] == "remembered"

    app.relabel("Apply", "Cancel")
    still()
    problem(daemon.post("/groundings/reuse", cache_id="form"), 409, "stale_grounding")
    assert daemon.locate("Apply button")["status"] == "not_found"
    assert daemon.http.delete("/groundings/form").status_code == 204
    problem(daemon.post("/groundings/reuse", cache_id="form"), 404, "not_found")


def test_ocr_gives_text_and_numbered_controls(daemon, app, still):
    still()
    answer = daemon.ok("/ocr", image={"format": "jpeg"})
    assert "Subscribe" in [text["text"] for text in answer["texts"]]
    (apply,) = [control for control in answer["controls"] if control["label"] == "Apply"]
    assert app.box("Apply").contains(point_of(apply["center"]))
    assert answer["controls"][apply["mark"] - 1] == apply
    assert picture(answer["image"]).format == "JPEG"


@pytest.mark.parametrize("toolkit", ["gtk", "qt"])
def test_an_item_of_a_short_menu_is_found_without_a_tree(daemon, open_probe, toolkit):
    bare = open_probe(toolkit, accessible=False)
    shown = {"target": "Save menu item", "timeout_ms": 30_000}
    daemon.ok("/wait", target="File menu", timeout_ms=30_000)
    daemon.act("click", target="File menu", expect=shown, verify=False)
    daemon.act("click", target="Save menu item", verify=False)
    assert bare.wait_for("menu")[0]["widget"] == "Save"
