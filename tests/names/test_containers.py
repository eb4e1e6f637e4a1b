"""What `within` and a caption stand for, among the controls of a tree."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_grounding import containing
from theia_grounding.types import Box, Control


def control(role, name, x, y, width=100, parent="", key=None):
    box = Box(x, y, x + width, y + 20)
    return Control(role, name, box, key=key or f"{name}@{x},{y}", parent=parent)


COLUMNS = [
    *(control("heading", "Billing", 0, 0), control("heading", "Shipping", 400, 0)),
    *(control("textbox", "City", x, 40) for x in (0, 400)),
    control("textbox", "Floor", 400, 80),
    control("heading", "Payment", 0, 200),
    control("textbox", "Card", 0, 240),
]
# GTK 3 puts a whole page inside its tab.
IN_A_TAB = [
    control("tab", "Editor", 0, 0, key="tab"),
    control("label", "Indent mode:", 0, 50, parent="tab"),
    control("combobox", "Indent mode", 150, 50, parent="tab"),
    control("label", "Type:", 0, 80, parent="tab"),
    *(control("radio", name, 150, y, parent="tab") for name, y in (("Tabs", 80), ("Spaces", 105))),
    control("checkbox", "Wrap", 0, 140, parent="tab"),
]


@pytest.mark.parametrize(
    ("target", "within", "key"),
    [
        ("City field", "Billing", "City@0,40"),
        ("City field", "in the Shipping section", "City@400,40"),
        ("Floor field", "Billing", None),
        ("Card field", "Billing", None),
        ("City field", "Returns", None),
    ],
)
def test_a_section_ends_at_the_next_heading_below_or_beside_it(target, within, key):
    hit = containing.among(COLUMNS, target, within)
    assert (hit.control and hit.control.key) == key


def test_a_caption_on_a_tabs_page_is_no_tab_and_leads_to_its_own_controls():
    assert containing.among(IN_A_TAB, "Indent mode", None).control.role == "combobox"
    assert containing.among(IN_A_TAB, "Spaces", "Type").status == "found"
    assert containing.among(IN_A_TAB, "Wrap", "Type").status == "not_found"


def test_the_first_field_in_the_page_is_not_the_address_bar():
    bar = replace(control("textbox", "Address and search bar", 0, 0, 900), value="example.org/a")
    controls = [bar, control("textbox", "", 0, 90), control("textbox", "", 0, 130)]
    assert containing.among(controls, "first text field in the page", None).control == controls[1]


def test_an_ordinal_counts_the_very_name_and_not_its_synonyms():
    controls = [control("button", name, 0, y) for name, y in (("Okay", 0), ("ok", 40), ("ok", 80))]
    assert containing.among(controls, 'first "ok" button', None).control == controls[1]


@given(st.text(min_size=1, max_size=40))
def test_words_that_name_no_container_find_nothing(within):
    hit = containing.among(COLUMNS, "Card field", within)
    assert hit.status == "not_found" or "payment" in within.casefold()
