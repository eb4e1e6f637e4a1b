"""What LibreOffice's GTK 3 front end leaves unsaid about its controls."""

from collections.abc import Sequence

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, as_refs
from theia_native.atspi.nodes import DropDown, Node
from theia_native.atspi.vocabulary import ROLE_NAMES, VALUE_INPUTS, Is, RoleNumber, state_bits
from theia_native.atspi.wire import Ref

_WIDGETS = VALUE_INPUTS | roles.PRESSABLE
_DROP_DOWN_PARTS = [RoleNumber.TEXT, RoleNumber.COMBO_BOX, RoleNumber.TOGGLE_BUTTON]


def recognise(client: AppClient, nodes: Sequence[Node]) -> None:
    """Corrects role numbers, before the nodes are placed."""
    if not client.app.is_libreoffice:
        return
    for node in nodes:
        if _is_slide(node):
            node.number = RoleNumber.LIST_ITEM
    _find_drop_downs(client, [node for node in nodes if node.number == RoleNumber.FILLER])


def _is_slide(node: Node) -> bool:
    """A panel that is chosen among its like. A shape on a page is one too, but is editable."""
    states = node.states & (Is.SELECTABLE | Is.EDITABLE)
    is_among_others = node.parent is not None and bool(node.parent.states & Is.MULTISELECTABLE)
    return node.number == RoleNumber.PANEL and states == Is.SELECTABLE and is_among_others


def _find_drop_downs(client: AppClient, boxes: Sequence[Node]) -> None:
    """Each is a plain box that holds an entry, a combo box that is never shown, and a button."""
    answers = client.ask([(box.ref, methods.CHILDREN) for box in boxes])
    held = zip(boxes, map(as_refs, answers), strict=True)
    triples = {box: refs for box, refs in held if len(refs) == len(_DROP_DOWN_PARTS)}
    calls = [(ref, methods.ROLE) for refs in triples.values() for ref in refs]
    calls += [(refs[-1], methods.STATE) for refs in triples.values()]
    found = dict(zip(calls, client.ask(calls), strict=True))
    for box, refs in triples.items():
        if [found[ref, methods.ROLE] for ref in refs] == _DROP_DOWN_PARTS:
            box.number, box.drop_down = RoleNumber.COMBO_BOX, DropDown(*refs[1:])
            button = state_bits(found[refs[-1], methods.STATE])
            box.states |= Is.EXPANDABLE | (button & (Is.FOCUSABLE | Is.FOCUSED))
            box.states |= Is.EXPANDED if button & Is.CHECKED else 0


def focused_widget(client: AppClient, claimants: Sequence[Ref]) -> Ref | None:
    """A document goes on claiming the focus while a control of a toolbar or the sidebar has it."""
    rows = client.table(claimants, methods.ROLE, methods.ATTRIBUTES)
    for ref, (number, attributes) in zip(claimants, rows, strict=True):
        if ROLE_NAMES.get(number) in _WIDGETS and (attributes or {}).get("toolkit") == "gtk":
            return ref
    return None


def name_from_tool_items(client: AppClient, nodes: Sequence[Node]) -> None:
    """A toolbar's field lies several panels deep in an item of its size, which has its name."""
    if not client.app.is_libreoffice:
        return
    pairs = [
        (node, above)
        for node in nodes
        if node.role in VALUE_INPUTS and not node.name
        for above in node.ancestors()
        if above.parent and above.parent.role == "toolbar" and _has_size_of(above, node)
    ]
    names = client.ask([(item.ref, methods.NAME) for _, item in pairs])
    for (node, _), name in zip(pairs, names, strict=True):
        node.name = node.name or (name or "").strip()


def _has_size_of(one: Node, other: Node) -> bool:
    sizes = {n.extents and (n.extents.width, n.extents.height) for n in (one, other)}
    return len(sizes) == 1
