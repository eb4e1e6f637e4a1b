"""The UI Automation provider against a double; tests/windows/native has the real thing."""

import pytest

from tests.windows.uia_double import Automation, Control
from theia_native.desktop import Window
from theia_native.elements import TreeQuery
from theia_native.errors import NotRespondingError, StaleElementError, UnsupportedError
from theia_native.geometry import Point, Rect
from theia_native.nodes.accessibility import NodeAccessibility
from theia_native.roles import INTERACTIVE, STATIC
from theia_native.windows import uia_model
from theia_native.windows.uia import UiaProvider

WINDOW = Window(1, "Form", Rect(0, 0, 100, 100), Rect(0, 0, 100, 100))


class WithoutPopups(UiaProvider):
    def popups(self, window):
        return []


def open_form(*controls):
    automation = Automation(Control("Window", "Form", *controls))
    accessibility = NodeAccessibility(WithoutPopups(automation.client), timeout=30)
    return automation, accessibility, accessibility.tree(WINDOW, TreeQuery(timeout=30)).elements[1:]


def test_every_role_is_in_the_shared_vocabulary():
    assert set(uia_model.ROLES.values()) <= INTERACTIVE | STATIC


def test_a_toolbar_of_any_size_is_one_round_trip():
    groups = [Control("Group", "", *(Control("Button", "B") for _ in range(20))) for _ in range(5)]
    automation, _, elements = open_form(Control("ToolBar", "", *groups))
    assert len(elements) == 106
    assert automation.round_trips == 3  # The window, its children, the toolbar's subtree.


def test_a_list_is_read_item_by_item_without_those_scrolled_away():
    items = [Control("ListItem", str(n), IsOffscreen=n == 1) for n in range(3)]
    _, _, elements = open_form(Control("List", "", *items))
    assert [element.name for element in elements[1:]] == ["0", "2"]


@pytest.mark.parametrize(
    ("control", "role", "states", "actions", "value"),
    [
        (Control("Button", patterns=["Invoke"], IsEnabled=False), "button", {"disabled"},
         ("press",), None),
        (Control("Button", patterns=["Toggle"], ToggleToggleState=1), "togglebutton", {"checked"},
         ("press", "toggle"), None),
        # An unsupported property reads as its default, which for this one is "indeterminate".
        (Control("Text", ToggleToggleState=2), "label", set(), (), None),
        (Control("RadioButton", patterns=["SelectionItem"], SelectionItemIsSelected=True), "radio",
         {"checked"}, ("press", "select"), None),
        (Control("TreeItem", patterns=["ExpandCollapse"], ExpandCollapseExpandCollapseState=3),
         "treeitem", set(), (), None),
        (Control("Document", patterns=["Value"], ValueValue="a", ClassName="Edit",
                 NativeWindowHandle=7), "textbox", {"editable", "multiline"},
         ("set_value", "insert_text"), "a"),
        (Control("Edit", patterns=["Value"], ValueValue="b", ValueIsReadOnly=True), "textbox",
         {"readonly"}, (), "b"),
        (Control("Edit", patterns=["Value"], ValueValue="secret", IsPassword=True), "password",
         {"editable"}, ("set_value",), None),
        (Control("Slider", patterns=["RangeValue"], RangeValueValue=5.0), "slider", set(),
         ("set_value",), "5"),
    ],
)  # fmt: skip
def test_properties_become_the_shared_vocabulary(control, role, states, actions, value):
    _, _, [element] = open_form(control)
    assert (element.role, element.states, element.actions) == (role, states, actions)
    assert (element.value, element.box) == (value, Rect(10, 20, 30, 40))


def test_an_icon_button_is_named_by_its_tooltip():
    _, _, [element] = open_form(Control("Button", HelpText="Save"))
    assert (element.name, element.description) == ("Save", "")


def test_a_value_goes_through_the_pattern_that_fits():
    slider = Control(
        "Slider",
        patterns=["RangeValue"],
        RangeValueValue=0,
        RangeValueMinimum=0,
        RangeValueMaximum=9,
    )
    field = Control("Edit", patterns=["Value"])
    _, accessibility, elements = open_form(slider, field)
    for element in elements:
        accessibility.set_value(element.handle, "7")
    for bad in ("10", "nan", "seven"):
        with pytest.raises(UnsupportedError, match="from 0 to 9"):
            accessibility.set_value(elements[0].handle, bad)
    assert slider.calls == [("IUIAutomationRangeValuePattern", "SetValue", 7.0)]
    assert field.calls == [("IUIAutomationValuePattern", "SetValue", "7")]


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (0x80040201, StaleElementError),
        (0x80131505, NotRespondingError),
        (0x80004005, UnsupportedError),
    ],
)
def test_com_errors_are_translated_and_nothing_is_pressed(code, error):
    button = Control("Button", patterns=["Invoke"])
    _, accessibility, [element] = open_form(button)
    button.failure = code
    with pytest.raises(error):
        accessibility.perform(element.handle, "press")
    assert not button.calls


def test_a_recycled_item_is_stale_not_redirected():
    item = Control("ListItem", patterns=["SelectionItem"])
    _, accessibility, [element] = open_form(item)
    item.properties["RuntimeId"] = (42, 0)
    with pytest.raises(StaleElementError):
        accessibility.perform(element.handle, "select")


def test_a_hit_in_a_covering_window_is_no_path():
    button = Control("Button", "Mine")
    automation, accessibility, _ = open_form(button)
    automation.under_pointer = button
    assert [e.name for e in accessibility.path_at(WINDOW, Point(1, 1))] == ["Mine", "Form"]
    automation.under_pointer = Control("Window", "Other", Control("Button", "Theirs")).children[0]
    assert accessibility.path_at(WINDOW, Point(1, 1)) is None
