"""Looks and places find what has no name, and overrule a name that does not fit them."""

from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.grounding.reading.test_reader import screenshot
from theia_grounding.config import GroundingConfig
from theia_grounding.grounder import Grounder
from theia_grounding.matching import Scene, by_meaning, choose_in, reviewed
from theia_grounding.matching.evidence.places import _ranks
from theia_grounding.types import Box, Control, Image, LocateOptions


def answer(reader, name, description):
    (hit,) = reader.locate(screenshot(name), [description])
    return by_meaning(hit, description)


def among(controls, description):
    scene = Scene(controls, Box(0, 0, 800, 600), Image.of(np.zeros((600, 800, 4), np.uint8)))
    return by_meaning(reviewed(scene, description, choose_in(scene, description)), description)


@pytest.mark.parametrize(
    ("name", "description", "box"),
    [
        ("mtpaint-main.png", "Choose the ruler right of the paint bucket", Box(99, 82, 131, 112)),
        ("konversation-settings.png", "proxy port", Box(536, 553, 613, 582)),
    ],
)
def test_what_the_rules_miss_is_found_by_looks_and_place(reader, name, description, box):
    hit = answer(reader, name, description)
    assert hit.control and box.contains(*hit.control.box.center), hit


@pytest.mark.parametrize(
    ("name", "description", "box"),
    [
        (
            "chess-prefs.png",
            "Press the right arrow with a bar, just left of the Game Start dropdown",
            Box(405, 630, 435, 664),
        ),
        ("zenity.jpg", "Click the third field, just under Street", Box(575, 371, 749, 409)),
    ],
)
def test_a_rash_answer_of_the_rules_gives_way(reader, name, description, box):
    hit = answer(reader, name, description)
    first = hit.control or hit.candidates[0]
    assert box.contains(*first.box.center), hit


@pytest.mark.parametrize(
    ("name", "description"),
    [
        ("tkdiff-main.png", "Click the green cross in the toolbar"),
        ("cherrytree-preferences.png", "Press the red cherry in the row for Payroll"),
        ("cherrytree-preferences.png", "Don't press the red cherry at the left of the toolbar"),
        ("konversation-settings.png", "proxy timeout"),
        ("gummi-editor.png", "Insert tabs instead of spaces"),
        ("lxqt-cursor.jpg", "Remove"),
    ],
)
def test_what_differs_in_a_way_that_matters_is_refused(reader, name, description):
    assert answer(reader, name, description).status == "not_found"


@pytest.mark.parametrize(("is_acting", "status"), [(True, "found"), (False, "ambiguous")])
def test_places_settle_between_rivals_but_not_for_a_wait(is_acting, status):
    description = "Change the value coding with the Hexadecimal dropdown in the status bar."
    options = LocateOptions("ocr", by_meaning=is_acting)
    with closing(Grounder(GroundingConfig(ocr_timeout_s=120))) as grounder:
        (hit,) = grounder.locate(screenshot("okteta-replace.png"), [description], options).hits
    assert hit.status == status
    offered = [hit.control] if hit.control else hit.candidates
    assert any(Box(643, 796, 765, 828).contains(*each.box.center) for each in offered)


def test_a_wait_does_not_take_a_withdrawn_control_for_gone():
    description = "Click the third field, just under Street"
    options = LocateOptions("ocr", by_meaning=False)
    with closing(Grounder(GroundingConfig(ocr_timeout_s=120))) as grounder:
        (hit,) = grounder.locate(screenshot("zenity.jpg"), [description], options).hits
    assert hit.status == "ambiguous"
    assert {"Carrier", "Postal code"} <= {control.name for control in hit.candidates}


@pytest.mark.parametrize(
    ("name", "description", "box"),
    [
        ("kig-main.png", "Pick the red dot at the top of the left toolbar", Box(66, 121, 100, 155)),
        (
            "cherrytree-preferences.png",
            "Press the red cherry at the far left of the toolbar",
            Box(10, 52, 36, 84),
        ),
    ],
)
def test_a_doubtful_picture_is_suggested_by_its_box(reader, name, description, box):
    hit = answer(reader, name, description)
    assert box.contains(*(hit.control or hit.candidates[0]).box.center)


def test_an_icon_without_a_name_is_in_no_reading(reader):
    names = [control.name for control in reader.read(screenshot("kig-main.png")).controls]
    assert "undo" in names
    assert "picture" not in names


@pytest.mark.parametrize("source", ["ocr", "accessibility"])
@pytest.mark.parametrize(
    "description", ["the red blob", 'the word "river"', "Name field", "Last name hint field"]
)
def test_a_lone_field_is_not_the_answer_to_anything(source, description):
    box = Box(100, 100, 400, 130)
    field = Control("textbox", "Last name", box, "far from the river", source=source)
    assert among([field], description).status == "not_found"


@pytest.mark.parametrize(
    "description", ["Let me try Save changes first.", "Wait until Save becomes enabled.", "save as"]
)
def test_a_command_is_not_taken_for_a_longer_one(description):
    save = Control("button", "Save", Box(100, 100, 180, 130), source="ocr")
    assert among([save], description).status == "not_found"


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 500), st.integers(1, 40)), min_size=1, max_size=12))
def test_counts_from_either_end_agree(starts_and_widths):
    spans = [(start, start + width) for start, width in starts_and_widths]
    ranks = [_ranks(span, spans, 16) for span in sorted(spans)]
    lines = [line for line, _ in ranks]
    assert {line.among for line in lines} == {lines[-1].onward}
    assert [line.onward for line in lines] == sorted(line.onward for line in lines)
    assert all(1 <= run.onward <= line.onward and run.backward <= -1 for line, run in ranks)
