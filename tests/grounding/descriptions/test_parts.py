"""Every part of a description counts: looks, other names, pronouns and containers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image as Picture
from PIL import ImageDraw

from theia_grounding.containing import one_container
from theia_grounding.language.sentences import understand
from theia_grounding.matching import Scene, by_meaning, choose_in, reviewed, suggest
from theia_grounding.matching.frames import frames_in
from theia_grounding.types import Box, Control, Image

DIALOG = Box(300, 250, 700, 520)


def read(key, role, name, x, y, width=80, height=14, **fields):
    source = "icon" if role == "icon" else "ocr"
    return Control(role, name, Box(x, y, x + width, y + height), key=key, source=source, **fields)


def icon(key, name, x, y):
    return read(key, "icon", name, x, y, 14, 14)


BROWSER = [
    icon("browser x", "close", 970, 10),
    icon("back", "left arrow", 10, 48),
    icon("reload", "refresh", 60, 48),
    read("url", "textbox", "", 90, 40, 800, 30, value="https://example.org/shop"),
    icon("bold", "bold", 20, 100),
    icon("zoom in", "zoom in", 50, 100),
    icon("find", "search", 80, 100),
    read("filter", "textbox", "Filter", 700, 92, 200, 30),
    icon("gear", "settings", 910, 100),
    icon("far gear", "settings", 20, 700),
    read("column", "text", "B", 200, 140, 10),
    read("wrap box", "checkbox", "Wrap lines", 20, 200, 14),
    read("wrap", "text", "Wrap lines", 40, 200),
    read("case", "text", "Match case", 160, 200),
    read("size", "combobox", "Size", 20, 300, 150, 30, value="Large"),
    read("shown", "text", "Large", 30, 308),
    read("small", "text", "Small", 30, 345),
    read("large", "text", "Large", 30, 370),
    read("page back", "button", "Back", 700, 600, 90, 30),
    read("page save", "button", "Save", 800, 600, 90, 30),
]
IN_DIALOG = [
    read("title", "text", "Newsletter", 320, 268, 100),
    icon("dialog x", "close", 670, 268),
    read("later", "button", "Later", 480, 470, 90, 30),
    read("dialog save", "button", "Save", 590, 470, 90, 30),
]


def scene(controls):
    picture = Picture.new("RGB", (1000, 800), "#c8c8c8")
    draw = ImageDraw.Draw(picture)
    if IN_DIALOG[0] in controls:
        draw.rounded_rectangle((DIALOG.x1, DIALOG.y1, DIALOG.x2, DIALOG.y2), 10, "white")
        draw.rectangle((590, 470, 680, 500), "#1a66d9")
    image = Image.of(np.asarray(picture.convert("RGBA"))[..., [2, 1, 0, 3]])
    return Scene(controls, image.bounds, image)


WITH_DIALOG = scene(BROWSER + IN_DIALOG)


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ('Click the "X" in the top right corner of the Newsletter dialog', "dialog x"),
        ("Dismiss the pop-up by clicking its X", "dialog x"),
        ("Close the Newsletter dialog", "dialog x"),
        ("the dialog's Save button", "dialog save"),
        ("Click the blue button to subscribe", "dialog save"),
        ("the grey Save button", "page save"),
        ("Click the little gear just right of the filter box to change the view", "gear"),
        ('Click the "B" (Bold) button to make it heavier', "bold"),
        ("Click the left-pointing arrow in the browser toolbar", "back"),
        ("the browser's Back button", "back"),
        ("Click the circular arrow", "reload"),
        ("the magnifier with a plus sign", "zoom in"),
        ("Select Large from the dropdown list", "large"),
        ("Tick the checkbox for Wrap lines", "wrap box"),
        ("Turn on Wrap lines by ticking its checkbox", "wrap box"),
        ("Click the grey button in the dialog, Later", "later"),
        ("The offer is no use, so I'll click Later.", "later"),
    ],
)
def test_each_part_helps_to_find_it(description, key):
    hit = choose_in(WITH_DIALOG, description)
    assert hit.control and hit.control.key == key, hit


@pytest.mark.parametrize(
    "description",
    [
        "Click the red Save button",
        "the green button at the bottom",
        "Tick the checkbox for Undo history",
        "the Size dropdown in the Newsletter dialog",
        "Click the X of the Cookies dialog",
        "Click the gear below the Later button",
        "the button that prints the page",
    ],
)
def test_a_part_that_fails_rules_it_out(description):
    assert choose_in(WITH_DIALOG, description).status == "not_found"


def test_the_checkbox_for_a_label_is_never_its_neighbours():
    hit = choose_in(WITH_DIALOG, "the checkbox for Match case")
    assert hit.status == "not_found"


@pytest.mark.parametrize("holder", ["the Newsletter dialog", "the pop-up", "the cookie banner"])
def test_a_browsers_cross_is_not_that_of_a_dialog_that_has_gone(holder):
    assert choose_in(scene(BROWSER), f"Click the X on {holder}").status == "not_found"


def test_within_takes_a_dialog_that_is_only_drawn():
    controls, image = WITH_DIALOG.controls, WITH_DIALOG.image
    for name in ("the dialog", "the Newsletter dialog"):
        held = one_container(name, controls, image.bounds, image).members
        assert {c.key for c in IN_DIALOG} <= {c.key for c in held}
        assert "page save" not in {c.key for c in held}


def test_the_page_under_a_banner_with_a_cross_is_no_dialog():
    picture = Picture.new("RGBA", (1000, 800), "white")
    ImageDraw.Draw(picture).rectangle((0, 0, 1000, 86), "#c8c8c8")
    image, controls = Image.of(np.asarray(picture)), [icon("banner x", "close", 965, 105)]
    assert one_container("the dialog", controls, image.bounds, image).status == "not_found"


def test_a_part_that_cannot_be_checked_leaves_rivals():
    rivals = [read("a", "button", "Open", 20, 20), read("b", "text", "Open", 400, 400)]
    assert choose_in(scene(rivals), "Open").control.key == "a"
    for description in ("the highlighted Open", "Open in the preview pane"):
        assert choose_in(scene(rivals), description).status == "ambiguous"
    assert choose_in(scene(rivals[1:]), "Open in the preview pane").control.key == "b"


def test_a_trees_dialog_holds_its_children_and_not_what_lies_behind_it():
    controls = [
        Control("document", "Shop", Box(0, 0, 1000, 800), key="page"),
        Control("dialog", "", DIALOG, key="dialog", parent="page"),
        Control("heading", "Sign up", Box(320, 260, 420, 280), key="title", parent="dialog"),
        Control("button", "Close", Box(660, 260, 684, 284), key="own", parent="dialog"),
        Control("button", "Close", Box(400, 400, 424, 424), key="behind", parent="page"),
    ]
    tree = Scene(controls, controls[0].box)
    assert choose_in(tree, "the X of the Sign up dialog").control.key == "own"


def test_a_rounded_dialog_is_a_frame():
    (frame,) = (box for box in frames_in(WITH_DIALOG.image) if box != WITH_DIALOG.bounds)
    assert frame.grow(2).intersect(DIALOG) == DIALOG and DIALOG.grow(2).intersect(frame) == frame


@pytest.mark.parametrize("words", ["the field showing ", "the dialog's ", "the box for "])
def test_nested_phrases_do_not_multiply_the_readings(words):
    assert len(understand(f"Click {words * 30}")) < 1000


WORDS = """
    click tick close find the a its it by clicking using with and to so that for of in left right
    blue grey X "B" (Bold) ( ) , — dialog's dialog Newsletter button checkbox list gear-shaped
    between under row make sure is showing labelled value second top two buttons on off head
    instead without closing say No 3: clear field switch sort square
"""


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join) | st.text(max_size=30))
def test_any_sentence_gets_a_consistent_answer(description):
    hit = choose_in(WITH_DIALOG, description)
    hit = by_meaning(reviewed(WITH_DIALOG, description, hit), description)
    assert (hit.status == "found") == (hit.control is not None)
    assert hit.status != "not_found" or all(0 <= c.confidence <= 1 for c in hit.candidates)


def test_a_field_is_suggested_in_place_of_its_caption():
    caption = read("caption", "label", "Project name", 10, 10)
    field = read("field", "textbox", "Project name", 100, 8, 180, 20)
    scene = Scene([caption, field], DIALOG)
    hit = suggest(scene, "name field", choose_in(scene, "name field"))
    assert [control.key for control in hit.candidates] == ["field"]
