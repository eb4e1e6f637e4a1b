"""The ladder, with the real ocr worker and a served model that says what each test needs."""

import json
import sys
from contextlib import closing

import numpy as np
import pytest
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from tests.support.chat_server import ChatServer, Raw
from tests.support.locate_double import Double, picture
from theia_grounding.config import GroundingConfig
from theia_grounding.grounder import Grounder
from theia_grounding.ladder import cross_check
from theia_grounding.types import Box, Control, GroundingError, Hit, Image, LocateOptions

BUTTONS = {"Save": Box(40, 40, 160, 76), "Delete": Box(240, 40, 360, 76)}
BLANK = Box(420, 300, 480, 340)
TREE = [
    Control("button", "Print", Box(40, 200, 160, 236), key="print"),
    Control("button", "Edit", Box(40, 300, 160, 336), key="first"),
    Control("button", "Edit", Box(240, 300, 360, 336), key="second"),
]


def draw():
    page = Pillow.new("RGBA", (500, 400), "white")
    pen = ImageDraw.Draw(page)
    for label, box in BUTTONS.items():
        pen.rectangle((box.x1, box.y1, box.x2, box.y2), "#e8e8e8", "gray")
        pen.text(box.center, label, "black", ImageFont.load_default(18), anchor="mm")
    return Image.of(np.asarray(page))


SCREEN = draw()


def pointing_at(box):
    corners = [box.x1 * 2, box.y1 * 2.5, box.x2 * 2, box.y2 * 2.5]
    return lambda asked: json.dumps([{"bbox_2d": corners}])


@pytest.fixture(scope="module")
def rig():
    with ChatServer() as server:
        settings = {"model_engine": "openai", "openai_url": server.url, "openai_retries": 0}
        config = GroundingConfig(result_cache_size=0, ocr_timeout_s=120, **settings)
        with closing(Grounder(config)) as grounder:
            yield grounder, server


@pytest.fixture
def model(rig):
    rig[1].asked.clear()
    return rig[1]


@pytest.fixture
def locate(rig):
    def run(*descriptions, tree=TREE, **options):
        return rig[0].locate(SCREEN, descriptions, LocateOptions(**options), lambda: tree)

    return run


def test_each_target_stops_at_the_first_sure_step(locate, model):
    model.reply = pointing_at(BLANK)
    located = locate("Print", "Save", "the purple swirl", "Edit")
    assert [(hit.status, hit.source) for hit in located.hits] == [
        ("found", "accessibility"),
        ("found", "ocr"),
        ("found", "openai"),
        ("ambiguous", "accessibility"),
    ]
    tree, text, swirl, edit = located.hits
    assert [hit.control.source for hit in (tree, text, swirl)] == ["accessibility", "ocr", "openai"]
    assert (tree.control.key, tree.tried) == ("print", ("accessibility",))
    assert BUTTONS["Save"].contains(*text.control.box.center)
    assert swirl.control.box == BLANK
    assert {"accessibility", "ocr", "openai"} <= set(swirl.tried)
    assert {rival.key for rival in edit.candidates} == {"first", "second"}
    assert len(model.asked) == 1
    assert {"accessibility", "ocr", "model", "cross_check"} <= set(located.timing)


def test_a_tree_that_answers_costs_no_reading(locate):
    assert set(locate("Print").timing) == {"accessibility", "grounding"}


@pytest.mark.parametrize("box", [BUTTONS["Delete"], TREE[0].box], ids=["text", "tree"])
def test_a_model_that_points_at_another_label_is_refused(locate, model, box):
    model.reply = pointing_at(box)
    (hit,) = locate("the Archive button").hits
    assert (hit.status, hit.control) == ("not_found", None)
    assert "labelled otherwise" in hit.reason
    assert locate("the Archive button", backend="openai").hits[0].control.box == box
    checked = locate("the Archive button", backend="openai", cross_check=True)
    assert checked.hits[0].status == "not_found"


def test_a_model_that_is_unsure_is_refused():
    control = Control("region", "", BLANK)
    statuses = [
        cross_check("swirl", Hit("found", control, "torch", confidence), [], 0.3).status
        for confidence in (0.1, 0.9, None)
    ]
    assert statuses == ["not_found", "found", "found"]


def test_not_found_keeps_the_near_matches_of_every_step(locate, model):
    model.reply = lambda asked: "[]"
    (hit,) = locate("Save As", tree=[Control("button", "Save All", BLANK)]).hits
    assert hit.status == "not_found"
    assert {"Save All", "Save"} <= {near.name for near in hit.candidates}


def test_a_failing_engine_is_an_error_and_loses_no_answer(locate, model):
    model.reply = lambda asked: Raw(500)
    found, failed = locate("Save", "the purple swirl").hits
    assert (found.status, failed.status) == ("found", "error")
    assert "answered 500" in failed.reason
    with pytest.raises(GroundingError, match="answered 500"):
        locate("the purple swirl")


def test_a_named_backend_gives_only_its_own_answer(locate, model):
    assert locate("Print", backend="ocr").hits[0].status == "not_found"
    assert locate("Save", backend="accessibility").hits[0].status == "not_found"
    with pytest.raises(GroundingError, match="no accessibility tree"):
        locate("Save", backend="accessibility", tree=None)
    assert model.asked == []


def test_reading_and_the_doctor_use_the_same_warm_worker(rig):
    grounder, _ = rig
    assert {text.text for text in grounder.read(SCREEN).texts} == set(BUTTONS)
    assert {control.source for control in grounder.read(SCREEN).controls} == {"ocr"}
    assert grounder.control_at(SCREEN, *BUTTONS["Delete"].center).name == "Delete"
    checks = {check.name: check.status for check in grounder.checks()}
    assert checks["engine_ocr"] == checks["engine_openai"] == "pass"
    ocr = grounder.warm("ocr")
    assert (ocr.state, len(ocr.pids), ocr.restarts) == ("ready", 1, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs cc, and a machine without Metal")
@pytest.mark.parametrize(
    ("gpus", "build", "settings", "source", "loads"),
    [
        ([9000], "gpu", {}, "cpp", 1),
        ([], "gpu", {}, None, 0),
        ([9000], "cpu", {"model_engine": "cpp"}, None, 1),
        ([], "cpu", {"model_on_cpu": True}, "cpp", 1),
        ([9000], "gpu", {"model_engine": "none"}, None, 0),
    ],
)
def test_cpp_is_used_unasked_only_on_a_gpu(
    make_grounder, tmp_path, gpus, build, settings, source, loads
):
    double = Double(tmp_path, options=build)
    grounder = make_grounder(gpus, ocr_timeout_s=120, **double.settings, **settings)
    image = picture(120, 90, red=Box(30, 30, 90, 60))
    first, again = (grounder.locate(image, ["the red blob"], LocateOptions()) for _ in range(2))
    assert first.hits[0].source == source
    assert (again.hits, again.cached) == (first.hits, True)
    assert len(double.calls("load")) == loads
