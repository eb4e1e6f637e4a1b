"""Fills in what nodes are called, hold and can do, and turns them into Elements."""

from collections.abc import Sequence

from theia_native import roles
from theia_native.atspi import libreoffice, methods, naming
from theia_native.atspi.application import AppClient, Application
from theia_native.atspi.file_inputs import split_file_inputs
from theia_native.atspi.handles import handle_for
from theia_native.atspi.nodes import Node
from theia_native.atspi.values import mark_masked_entries, read_choices, read_values
from theia_native.atspi.verbs import offered_actions
from theia_native.atspi.vocabulary import NUMBERS, VALUE_INPUTS, Is, RoleNumber, state_names
from theia_native.atspi.walk import Walk
from theia_native.atspi.web import mark_forms, read_tags
from theia_native.elements import Element, Tree
from theia_native.roles import Roles

_COMBO_PARTS = 30
_ONLY_PRESSED: Roles = roles.PRESSABLE - {"switch"}
_NO_TOOLTIP: Roles = frozenset({"label", "cell", "window", "separator", "scrollbar"})
_DIVS_AND_SPANS = (RoleNumber.SECTION, RoleNumber.STATIC)
_NAMED_AFTER_CONTENT = (RoleNumber.LABEL, RoleNumber.LIST_ITEM)
_LEND_NAMES: Roles = frozenset({"label", "image", "cell", "checkbox"})


def describe_tree(client: AppClient, nodes: Sequence[Node], *, values: bool) -> None:
    """For nodes whose surroundings have been walked."""
    _read_own_names(client, nodes)
    unnamed = _name_by_relations(client, nodes)
    for node in reversed(unnamed):
        _name_by_itself(node)
    for node in unnamed:
        for scope in naming.label_scopes(node):
            node.name = node.name or naming.name_from_neighbour(node, scope)
        node.name = node.name or naming.name_from_tooltip(node, last_resort=True)
    for node in nodes:
        _share_with_combo(node)
    if values:
        _read_abilities(client, nodes)
        _fill_combos_from_content(nodes)


def describe_path(client: AppClient, path: Sequence[Node], *, values: bool = False) -> None:
    """For a node and its ancestors. Their surroundings are read only where a name needs it."""
    _read_own_names(client, path)
    for node in _name_by_relations(client, path):
        if node.role not in VALUE_INPUTS:
            _look_around(client, node)
        _name_by_itself(node)
        for scope in naming.label_scopes(node):
            if not node.name:
                node.name = naming.name_from_neighbour(node, _look_around(client, scope))
        node.name = node.name or naming.name_from_tooltip(node, last_resort=True)
    for node in path:
        _share_with_combo(node)
    if path[0].role == "combobox" and (values or not path[0].name):
        Walk(client, max_nodes=_COMBO_PARTS).expand(path[0])
        describe_tree(client, list(path[0].subtree())[1:], values=values)
        _fill_combos_from_content(path[:1])
    if values:
        _read_abilities(client, path[:1])


def as_element(
    app: Application, node: Node, *, values: bool, parent: str | None = None, depth: int = 0
) -> Element:
    return Element(
        handle=handle_for(app, node),
        role=node.role,
        name=node.name,
        box=node.box,
        value=node.value and node.value[: Tree.VALUE_CHARS] if values else None,
        description=node.description if node.description != node.name else "",
        states=state_names(node.role, node.states, not node.is_drawn),
        actions=offered_actions(node, app.toolkit) if values else (),
        parent=parent,
        depth=depth,
        extent=None if node.is_adrift else node.extents and node.space.to_desktop(node.extents),
        limits=node.limits,
        prompt=node.prompt,
    )


def _read_own_names(client: AppClient, nodes: Sequence[Node]) -> None:
    toolkit = client.app.toolkit
    nodes = [node for node in nodes if not node.run]
    calls = [(node.name_bearer, methods.NAME) for node in nodes]
    tipped = [n for n in nodes if n.role not in _NO_TOOLTIP and n.number != RoleNumber.FILLER]
    calls += [(node.name_bearer, methods.DESCRIPTION) for node in tipped]
    sections = [n for n in nodes if n.number in _DIVS_AND_SPANS and n.role == "group"]
    calls += [(node.ref, methods.ACTION_NAME.given(0)) for node in sections]
    answers = iter(client.ask(calls))
    for node in nodes:
        node.name = naming.clean_name(next(answers), node.role, toolkit)
    for node in nodes:
        if toolkit == "gecko" and node.role == "group" and node.number in _NAMED_AFTER_CONTENT:
            node.name = ""  # It would hold what was typed into a field inside.
        # Qt names a field that has no label after the group box around it.
        parent = node.parent
        if toolkit == "qt" and node.role in VALUE_INPUTS and parent and parent.role == "group":
            node.name = "" if node.name == parent.name else node.name
    for node in tipped:
        node.description = naming.clean_description(next(answers), toolkit)
    for node in sections:
        if next(answers) == "click" and _is_plain_text(client, node):
            node.role = "button"
    split_file_inputs(client, nodes)
    mark_forms(client, nodes)
    mark_masked_entries(client, nodes)
    read_choices(client, [node for node in nodes if node.role == "combobox"])


def _is_plain_text(client: AppClient, node: Node) -> bool:
    """Tells a clickable <div> that is a button from one that listens for a whole page."""
    if not node.children:
        _look_around(client, node)
    return bool(node.children) and all(
        child.role in ("label", "image") and not child.children for child in node.children
    )


def _name_by_relations(client: AppClient, nodes: Sequence[Node]) -> list[Node]:
    """Returns the controls that are still without a name."""
    unnamed = [node for node in nodes if node.is_interactive and not node.name]
    naming.name_from_relations(client, [node for node in unnamed if node.role != "cell"])
    libreoffice.name_from_tool_items(client, unnamed)
    return [node for node in unnamed if not node.name]


def _name_by_itself(node: Node) -> None:
    node.name = (
        naming.name_from_content(node)
        or naming.name_from_tooltip(node)
        or naming.name_from_wrapper(node)
    )


def _share_with_combo(node: Node) -> None:
    if node.role == "textbox" and node.parent and node.parent.role == "combobox":
        node.name = node.name or node.parent.name
        node.parent.name = node.parent.name or node.name


def _look_around(
    client: AppClient,
    node: Node,
) -> Node:
    Walk(client, offscreen=not node.is_drawn).expand(node, naming.LABEL_DEPTH)
    labels = [n for n in node.subtree() if n.role in _LEND_NAMES and n is not node and not n.run]
    names = client.ask([(label.ref, methods.NAME) for label in labels])
    for label, name in zip(labels, names, strict=True):
        label.name = naming.clean_name(name, label.role, client.app.toolkit)
    return node


def _read_abilities(client: AppClient, nodes: Sequence[Node]) -> None:
    able = [
        node
        for node in nodes
        if (node.is_interactive or node.role in NUMBERS) and node.role not in _ONLY_PRESSED
    ]
    answers = client.ask([(node.ref, methods.INTERFACES) for node in able])
    for node, interfaces in zip(able, answers, strict=True):
        node.interfaces = interfaces or []
    acting = [node for node in able if methods.ACTION in node.interfaces]
    acting += [node for node in nodes if node.role in _ONLY_PRESSED and node.states & Is.ENABLED]
    answers = client.ask([(node.ref, methods.ACTION_NAME.given(0)) for node in acting])
    for node, action in zip(acting, answers, strict=True):
        node.first_action = action
    read_tags(client, [node for node in able if node.in_web_page and node.role in NUMBERS])
    read_values(client, able, Tree.VALUE_CHARS)


def _fill_combos_from_content(nodes: Sequence[Node]) -> None:
    for combo in nodes:
        if combo.role == "combobox" and combo.value is None:
            inside = (n.value if n.role == "textbox" else n.name for n in combo.subtree())
            combo.value = next(filter(None, list(inside)[1:]), None)
