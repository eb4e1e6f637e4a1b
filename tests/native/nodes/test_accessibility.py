"""What UI Automation and AX share, over a provider made of plain objects."""

import threading
from dataclasses import replace

import pytest

from tests.support.waiting import wait_until
from theia_native.desktop import Window
from theia_native.elements import Element, Tree, TreeQuery
from theia_native.errors import (
    ElementNotFoundError,
    NotRespondingError,
    StaleElementError,
    UnsupportedError,
)
from theia_native.geometry import Rect
from theia_native.nodes.accessibility import NodeAccessibility
from theia_native.nodes.handles import Handles
from theia_native.nodes.provider import Node, stale
from theia_native.nodes.walk import MAX_CHILDREN

WINDOW = Window(1, "", Rect(0, 0, 9, 9), Rect(0, 0, 9, 9))
PATIENT = TreeQuery(timeout=30)


class Widget:
    def __init__(self, role, name="", *children, when_open=(), **fields):
        fields.setdefault("actions", ("expand", "collapse") if when_open else ("press",))
        self.element = Element("", role, name, None, **fields)
        self.children, self.when_open = list(children), list(when_open)
        self.gone, self.blocker, self.done = False, None, []

    def node(self):
        if self.gone:
            raise stale()
        return Node(self, self, self.element)

    def do(self, action):
        self.done.append(action)
        self.children = self.when_open if action == "expand" else []
        if self.blocker:
            self.blocker.wait()


class Widgets:
    def __init__(self, *children):
        self.top = Widget("window", "top", *children)

    def root(self, window):
        return self.top.node()

    def popups(self, window):
        return []

    def children(self, node, values):
        if node.native.blocker and node.element.role != "button":
            node.native.blocker.wait()
        return (child.node() for child in node.native.children)

    def reread(self, node):
        return node.native.node()

    def text(self, node):
        return node.element.value

    def prepare(self, node, action, text):
        return lambda: node.native.do(action)


@pytest.fixture
def blocker():
    event = threading.Event()
    yield event
    event.set()


def read(*children, **query):
    accessibility = NodeAccessibility(Widgets(*children), timeout=30)
    return accessibility, accessibility.tree(WINDOW, replace(PATIENT, **query))


def names(tree):
    return [element.name for element in tree.elements]


def test_a_tree_is_in_document_order_with_lasting_handles():
    accessibility, tree = read(Widget("group", "a", Widget("button", "b")), Widget("button", "c"))
    top, a, b, c = tree.elements
    assert (names(tree), tree.truncated) == (["top", "a", "b", "c"], None)
    assert [(e.parent, e.depth) for e in (b, c)] == [(a.handle, 2), (top.handle, 1)]
    assert accessibility.tree(WINDOW, PATIENT) == tree
    assert names(accessibility.tree(WINDOW, replace(PATIENT, root=a.handle))) == ["a", "b"]


@pytest.mark.parametrize(
    ("query", "count", "reason"),
    [({"max_depth": 1}, 2, "max_depth"), ({"max_elements": 2}, 2, "max_elements"),
     ({"max_depth": 2, "max_elements": 3}, 3, None)],
)  # fmt: skip
def test_a_truncated_tree_says_why(query, count, reason):
    _, tree = read(Widget("group", "a", Widget("button", "b")), **query)
    assert (len(tree.elements), tree.truncated) == (count, reason)


def test_a_huge_container_is_cut_and_what_follows_it_is_kept():
    cells = [Widget("cell") for _ in range(MAX_CHILDREN + 5)]
    _, tree = read(Widget("table", "", *cells), Widget("button", "last"))
    assert (tree.truncated, names(tree)[-1]) == ("large_container", "last")


def test_a_hang_midway_gives_what_was_read(blocker):
    hung = Widget("group", "hung", Widget("button"))
    hung.blocker = blocker
    _, tree = read(hung, timeout=2)
    assert (names(tree), tree.truncated) == (["top", "hung"], "deadline")


def test_a_hung_application_costs_a_deadline(blocker):
    provider = Widgets()
    provider.root = lambda window: blocker.wait()
    with pytest.raises(NotRespondingError):
        NodeAccessibility(provider).tree(WINDOW, TreeQuery(timeout=0.01))


def test_a_cycle_ends():
    group = Widget("group", "a")
    group.children.append(group)
    assert names(read(group)[1]) == ["top", "a"]


def test_values_are_cut_and_a_password_has_none():
    accessibility, tree = read(Widget("textbox", value="x" * 999), Widget("password", value="s"))
    _, field, password = tree.elements
    assert (len(field.value), password.value) == (Tree.VALUE_CHARS, None)
    assert len(accessibility.read_text(field.handle)) == 999
    with pytest.raises(UnsupportedError):
        accessibility.read_text(password.handle)


def test_a_press_returns_although_it_opens_a_modal_dialog(blocker):
    button = Widget("button")
    button.blocker = blocker
    accessibility, tree = read(button)
    accessibility.perform(tree.elements[1].handle, "press")
    assert wait_until(lambda: button.done) == ["press"]


def test_nothing_is_done_to_a_gone_disabled_or_unfit_element():
    widgets = [Widget("button"), Widget("button", states={"disabled"}), Widget("label", actions=())]
    accessibility, tree = read(*widgets)
    widgets[0].gone = True
    errors = (StaleElementError, UnsupportedError, UnsupportedError)
    for element, error in zip(tree.elements[1:], errors, strict=True):
        with pytest.raises(error):
            accessibility.perform(element.handle, "press")
    assert not any(widget.done for widget in widgets)


def test_a_forgotten_or_foreign_handle_is_stale():
    handles = Handles(capacity=1)
    first, second = (handles.publish(Widget("button").node()).handle for _ in range(2))
    assert handles.node(second)
    for handle in (first, Handles().publish(Widget("button").node()).handle):
        with pytest.raises(StaleElementError):
            handles.node(handle)


def test_a_closed_menu_is_opened_to_find_its_item_and_closed_afterwards():
    items = [Widget("menuitem", label) for label in ("Save As…", "Save\tCtrl+S")]
    menu = Widget("menuitem", "File", when_open=[Widget("menu", "", *items)])
    accessibility, _ = read(Widget("menubar", "", menu))
    item = accessibility.find_menu_item(WINDOW, ["file", "Save"])
    assert item.name == "Save\tCtrl+S"
    accessibility.perform(item.handle, "press")
    wait_until(lambda: (items[1].done, menu.done) == (["press"], ["expand", "collapse"]))
    with pytest.raises(ElementNotFoundError) as caught:
        accessibility.find_menu_item(WINDOW, ["File", "Sav"])
    assert "Save As…" in caught.value.remedy
    wait_until(lambda: menu.done[2:] == ["expand", "collapse"])


def test_an_option_that_two_labels_fit_is_not_guessed():
    options = [Widget("listitem", label) for label in ("Red", "RED", "Blue")]
    accessibility, tree = read(Widget("list", "", *options))
    container = tree.elements[1].handle
    assert accessibility.find_option(WINDOW, container, "RED").name == "RED"
    with pytest.raises(ElementNotFoundError, match="2 items") as caught:
        accessibility.find_option(WINDOW, container, "red")
    assert caught.value.code == "ambiguous"
    assert "Blue" not in caught.value.remedy


def test_options_stay_out_of_an_error_even_where_they_are_menu_items():
    accessibility, tree = read(Widget("combobox", "", Widget("menuitem", "Ada Lovelace")))
    with pytest.raises(ElementNotFoundError) as caught:
        accessibility.find_option(WINDOW, tree.elements[1].handle, "Grace")
    assert caught.value.code == "element_not_found"
    assert "Ada" not in caught.value.message + caught.value.remedy


def test_a_table_keeps_its_empty_cells_and_a_section_hides_its_password():
    def row(*values):
        return Widget("row", "", *(Widget("cell", "Row 1", value=value) for value in values))

    heads = Widget("group", "", Widget("columnheader", "Name"), Widget("columnheader", "City"))
    table = Widget("table", "People", heads, row("Ada", ""), row("", "Oslo"))
    section = Widget("group", "Account", Widget("label", "PIN"), Widget("password", value="1234"))
    accessibility = NodeAccessibility(Widgets(table, section))
    handles = {e.name: e.handle for e in accessibility.tree(WINDOW, PATIENT).elements}
    people = accessibility.read_contents(WINDOW, handles["People"])
    assert people.rows == [["Name", "City"], ["Ada", ""], ["", "Oslo"]] and not people.truncated
    assert accessibility.read_contents(WINDOW, handles["Account"]).text == "PIN"
    table.children.append(Widget("scrollbar"))
    assert accessibility.read_contents(WINDOW, handles["People"]).truncated
