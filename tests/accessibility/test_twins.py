"""Options and menu items that share a label, in GTK 3 and in Qt."""

import pytest

from tests.support.waiting import wait_until
from theia_native.errors import ElementNotFoundError


def find_option(twins, label):
    return twins.access.find_option(twins.window, twins.control("Person").handle, label)


@pytest.mark.parametrize("label", ["Ada", "grace"])
def test_two_equal_options_are_refused_and_not_quoted(twins, label):
    with pytest.raises(ElementNotFoundError) as caught:
        find_option(twins, label)
    assert caught.value.code == "ambiguous"
    assert label.lower() not in (caught.value.message + caught.value.remedy).lower()


@pytest.mark.parametrize("label", ["Grace", "GRACE"])
def test_the_exact_label_comes_before_one_that_differs_in_case(twins, label):
    assert find_option(twins, label).name == label


def test_two_equal_menu_items_are_refused(twins):
    twins.control("File")
    with pytest.raises(ElementNotFoundError, match="2 items called 'Open'") as caught:
        twins.access.find_menu_item(twins.window, ["File", "Open"])
    assert caught.value.code == "ambiguous"


def test_a_hidden_menu_item_gives_way_to_its_twin(twins):
    twins.control("File")
    item = twins.access.find_menu_item(twins.window, ["File", "Close"])
    twins.access.perform(item.handle, "press")
    twins.wait_for("shown True")


def test_an_item_that_is_enabled_as_its_menu_opens_can_be_pressed(twins):
    twins.control("Edit")
    fill, never = (
        twins.access.find_menu_item(twins.window, ["Edit", "More", label])
        for label in ("Fill", "Never")
    )
    assert ("disabled" in fill.states, "disabled" in never.states) == (False, True)
    wait_until(lambda: not any(w.kind == "popup" for w in twins.native.windows.stack()))
    twins.access.perform(fill.handle, "press")
    twins.wait_for("Fill")
