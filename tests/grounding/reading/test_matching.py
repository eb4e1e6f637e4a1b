"""The matcher on controls as a tree gives them."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_grounding.matching import choose, contradicts
from theia_grounding.types import Box, Control

BOUNDS = Box(0, 0, 1000, 800)


def control(key, role, name, x, y, width=90, **fields):
    return Control(role, name, Box(x, y, x + width, y + 28), key=key, **fields)


WINDOW = [
    Control("window", "Preferences", BOUNDS, key="window"),
    control("file", "menu", "&File", 0, 0),
    control("insert", "menu", "Insert", 100, 0),
    control("save as", "menuitem", "Save As…\tCtrl+Shift+S", 0, 30),
    control("new tab", "menuitem", "New Tab", 0, 60),
    control("all", "tab", "All", 200, 60),
    control("trash", "listitem", "Trash", 300, 60),
    control("back", "button", "Go back", 400, 0, width=28),
    control("bold", "button", "", 440, 0, width=28, description="Bold"),
    control("url", "textbox", "", 480, 0, width=400, value="https://example.org/shop"),
    control("close window", "button", "Close", 960, 0, width=28),
    control("search", "textbox", "Search products", 600, 60, width=300),
    control("name label", "label", "Name:", 0, 120),
    control("name", "textbox", "", 100, 120, width=200),
    control("email", "textbox", "Enter your email address", 100, 160, width=200),
    control("first name", "textbox", "First name", 100, 200, width=200),
    control("country", "combobox", "Country", 100, 240, width=200, value="Portugal"),
    control("terms", "checkbox", "I agree to the terms and conditions", 100, 280, width=300),
    control("sync", "checkbox", "Lock after unlocking the screen", 100, 320, width=300),
    *(
        each
        for row, folder in enumerate(("Invoices", "Contracts", "Receipts"))
        for each in (
            control(f"tick {folder}", "checkbox", "", 0, 400 + 40 * row, width=20),
            control(folder, "cell", folder, 40, 400 + 40 * row),
            control(f"edit {folder}", "button", "Edit", 500, 400 + 40 * row),
            control(f"delete {folder}", "button", "Delete", 600, 400 + 40 * row),
        )
    ),
    control("heading", "heading", "Apply", 0, 560),
    control("cart", "button", "加入购物车", 0, 600),
    control("print", "button", "打印(P)...", 100, 600),
    control("cancel", "button", "Abbrechen", 200, 600),
    control("inbox", "treeitem", "Inbox (3)", 300, 600),
    control("don't", "button", "Don’t Save", 500, 760),
    control("apply", "button", "Apply", 600, 760),
    control("ok", "button", "_OK", 700, 760),
    control("close", "button", "Close", 800, 760),
]


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ("file", "file"),
        ("Open the File menu", "file"),
        ("Click on the 'Insert' menu at the top of the screen.", "insert"),
        ("SAVE AS", "save as"),
        ("Select 'Save As...' from the context menu.", "save as"),
        ("New Tab", "new tab"),
        ("Click 'OK' to apply", "ok"),
        ("In the Preferences dialog, click OK", "ok"),
        ("Click 'Don't Save'", "don't"),
        ("Apply", "apply"),
        ("Apply the changes", "apply"),
        ("the back button", "back"),
        ("Bold", "bold"),
        ("Name field", "name"),
        ("Name", "name"),
        ("Type 'Apply' into the Name field and press Enter", "name"),
        ("Fill in the Name field with 'Ada'", "name"),
        ("Email field", "email"),
        ("the field below Name", "email"),
        ("First name", "first name"),
        ("the second field below Name", "first name"),
        ("Set the country to Spain", "country"),
        ("the dropdown showing Portugal", "country"),
        ("the terms checkbox", "terms"),
        ("Type lamp into the search bar", "search"),
        ("address bar", "url"),
        ("Type 'www.example.com'", "url"),
        ("the Edit button in the row for Contracts", "edit Contracts"),
        ("Edit button for Receipts", "edit Receipts"),
        ("the checkbox in the Invoices row", "tick Invoices"),
        ("Delete the Receipts row", "delete Receipts"),
        ("the second Edit button", "edit Contracts"),
        ("the last Delete button", "delete Receipts"),
        ("Close at the top right", "close window"),
        ("the bottom Close button", "close"),
        ("the button between Apply and Close", "ok"),
        ("the button to the left of OK", "apply"),
        ("Click the 'Add to Cart' button", "cart"),
        ("加入购物车", "cart"),
        ("Print", "print"),
        ("Cancel button", "cancel"),
        ("Inbox", "inbox"),
        ("Confirm with OK", "ok"),
        ("Keep the changes using the Apply button", "apply"),
        ("Click Apply to connect", "apply"),
        ("Change the Country", "country"),
        ("Show the Trash", "trash"),
        ("Expand Inbox", "inbox"),
        ("the Inbox feed", "inbox"),
        ("the field directly below Name", "email"),
        ('the field right of "Name:"', "name"),
    ],
)
def test_finds_what_is_meant(description, key):
    hit = choose(description, WINDOW, BOUNDS)
    assert hit.status == "found", hit
    assert hit.control.key == key
    assert 0.75 <= hit.confidence <= 0.99


@pytest.mark.parametrize(
    "description",
    [
        "Save",
        "Save All",
        "Apply All",
        "New",
        "Select All",
        "Move to Trash",
        "Open File",
        "Insert link",
        "Close Tab",
        "Expand All",
        "Empty the Trash",
        "Sign in with Trash",
        "the proxy Name field",
        "Last name field",
        "Password field",
        "Name button",
        "OK field",
        "Preferences",
        "Lock after locking the screen",
        "the Edit button in the row for Payroll",
        "the fourth Edit button",
        "OK at the top left",
        "Type 'OK' into the Phone field",
        "",
    ],
)
def test_refuses_what_is_not_there(description):
    hit = choose(description, WINDOW, BOUNDS)
    assert (hit.status, hit.control) == ("not_found", None)


def test_duplicates_are_ambiguous_and_listed_in_reading_order():
    hit = choose("Edit button", WINDOW, BOUNDS)
    assert hit.status == "ambiguous"
    assert [c.key for c in hit.candidates] == ["edit Invoices", "edit Contracts", "edit Receipts"]


def test_near_matches_are_listed():
    assert "save as" in [c.key for c in choose("Save", WINDOW, BOUNDS).candidates]


def test_a_translation_is_less_sure_than_the_label_itself():
    confidences = [choose(text, WINDOW, BOUNDS).confidence for text in ("Abbrechen", "Cancel")]
    assert confidences[0] > confidences[1]


def test_a_named_container_settles_a_tie():
    controls = [
        Control("group", "Shipping", Box(0, 0, 400, 200), key="shipping"),
        Control("group", "Billing", Box(500, 0, 900, 200), key="billing"),
        control("a", "textbox", "City", 10, 50, parent="shipping"),
        control("b", "textbox", "City", 510, 50, parent="billing"),
    ]
    assert choose("the City field in the Billing section", controls, BOUNDS).control.key == "b"


@pytest.mark.parametrize(
    ("description", "key", "contradicted"),
    [
        ("Save", "save as", True),
        ("Export button", "ok", True),
        ("Apply", "ok", True),
        ("Edit in the row for Invoices", "edit Receipts", True),
        ("Password field", "first name", True),
        ("Save As", "save as", False),
        ("Edit button", "edit Receipts", False),
        ("Name field", "name", False),
        ("the photo of a red lamp", "Invoices", False),
    ],
)
def test_cross_check_of_a_models_answer(description, key, contradicted):
    box = next(c.box for c in WINDOW if c.key == key)
    assert contradicts(description, box, WINDOW) is contradicted


def test_nothing_legible_contradicts_nothing():
    assert not contradicts("Export button", Box(900, 300, 950, 350), WINDOW)


@pytest.mark.parametrize("confidence", [0.999, 1.0])
@pytest.mark.parametrize(("source", "status"), [("ocr", "found"), ("accessibility", "not_found")])
def test_only_what_was_read_from_pixels_may_be_misread(source, status, confidence):
    misread = control("it", "button", "Prnter", 10, 10, source=source, confidence=confidence)
    assert choose("Printer", [misread], BOUNDS).status == status


WORDS = """
    click type select fill set search the a second top left of in into for to and between row button
    field tab bar Edit Name 'OK' " ' ( ) , . with named showing below page 保存 按钮
"""
FRAGMENTS = st.sampled_from(WORDS.split())


@given(st.one_of(st.text(max_size=40), st.lists(FRAGMENTS, max_size=9).map(" ".join)))
def test_any_description_gets_a_consistent_answer(description):
    hit = choose(description, WINDOW, BOUNDS)
    assert (hit.status == "found") == (hit.control in WINDOW)
    assert (hit.status != "ambiguous") or len(hit.candidates) > 1
    assert contradicts(description, WINDOW[1].box, WINDOW) in (True, False)


def test_the_daemon_can_import_it_without_the_vision_libraries():
    code = "import sys, theia_grounding.matching; print({'cv2', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("role", ["button", "link"])
@pytest.mark.parametrize("description", ["previous button", "Click the Previous button"])
def test_an_exact_label_beats_what_a_picture_may_mean(role, description):
    controls = [
        control("arrow", "button", "Go back", 0, 0, width=28),
        control("word", role, "Previous", 0, 300),
    ]
    assert choose(description, controls, BOUNDS).control.key == "word"


@pytest.mark.parametrize("name", ["Subject", ""])
@pytest.mark.parametrize("role", ["textbox", "combobox"])
@pytest.mark.parametrize("word", ["Phone", "Search"])
def test_what_a_field_holds_is_not_its_name(role, name, word):
    controls = [control("it", role, name, 0, 0, width=300, value=word)]
    assert choose(f"{word} field", controls, BOUNDS).status == "not_found"
    assert choose(f"the field containing {word}", controls, BOUNDS).status == "found"


def test_an_unnamed_field_takes_its_caption_from_where_reading_starts():
    controls = [
        control("city", "textbox", "", 0, 0),
        control("a", "label", "עיר", 100, 0),
        control("name", "textbox", "", 200, 0),
        control("b", "label", "שם", 300, 0),
    ]
    found = [choose(f"{name} field", controls, BOUNDS).control.key for name in ("עיר", "שם")]
    assert found == ["city", "name"]


def test_a_groups_heading_names_its_only_drop_down():
    def group(key, name, y, *roles):
        held = (
            control(f"{key}{n}", r, "", 200 * n, y + 90, parent=key) for n, r in enumerate(roles)
        )
        return Control("group", name, Box(0, y, 900, y + 150), key=key), *held

    form = [
        *group("a", "Paper", 0, "combobox", "textbox"),
        *group("b", "Range", 300, *["combobox"] * 2),
    ]
    assert choose("Paper dropdown", form, BOUNDS).control.key == "a0"
    for description in ("Paper field", "Range dropdown"):
        assert choose(description, form, BOUNDS).status == "not_found"


def test_the_name_box_is_a_spreadsheets_unless_a_field_is_called_name():
    address = control("address", "textbox", "", 0, 0, value="B2:C4")
    seat = control("seat", "textbox", "Seat", 0, 300, value="A1")
    name = control("name", "textbox", "Name", 0, 400)
    assert choose("Name Box", [address, seat], BOUNDS).control is address
    assert choose("Name Box", [address, name], BOUNDS).control is name
    assert choose("Name Box", [seat], BOUNDS).status == "not_found"
