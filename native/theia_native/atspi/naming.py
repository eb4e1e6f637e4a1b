"""Gives each control the name that a person would call it by."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from theia_native import roles
from theia_native.atspi import methods
from theia_native.atspi.application import AppClient, Toolkit, as_refs
from theia_native.atspi.nodes import Node
from theia_native.atspi.vocabulary import LABELLED_BY, ROLE_NAMES, VALUE_INPUTS, RoleNumber
from theia_native.direction import is_mirrored, is_right_to_left
from theia_native.geometry import Rect
from theia_native.roles import Role, Roles

LABEL_DEPTH = 3
"""How many levels down a control's own label, or one beside it, is looked for."""

_SHORT_TOOLTIP = 30
_MARKUP = re.compile(r"</?[a-zA-Z][^>]*>")
_CLASS_NAME = re.compile(r"(Gtk|Adw)[A-Z]\w+")
_CAMEL_CASE = re.compile(r"([A-Z][a-z0-9]+){2,}")
_NAMED_BY_NEIGHBOUR: Roles = VALUE_INPUTS | (roles.TOGGLES - roles.BUTTONS)


def clean_name(text: str | None, role: Role, toolkit: Toolkit) -> str:
    text = (text or "").replace("\ufffc", "").strip()
    if toolkit == "gtk4":
        # GTK 4.8 falls back on a widget's class, and calls every notebook tab "Tab".
        is_class = _CLASS_NAME.fullmatch(text) or (role == "group" and _CAMEL_CASE.fullmatch(text))
        return "" if is_class or (role, text) == ("tab", "Tab") else text
    return text


def clean_description(text: str | None, toolkit: Toolkit) -> str:
    if text and toolkit == "qt" and text.startswith("<"):
        text = " ".join(html.unescape(_MARKUP.sub(" ", text)).split())
    return (text or "").strip()


def name_from_relations(client: AppClient, nodes: Sequence[Node]) -> None:
    """For controls with no name of their own: their label's, else their placeholder."""
    rows = client.table((node.name_bearer for node in nodes), methods.RELATIONS, methods.ATTRIBUTES)
    labels = [
        (node, label)
        for node, (relations, _) in zip(nodes, rows, strict=True)
        for kind, targets in relations or ()
        if kind == LABELLED_BY
        for label in as_refs(targets)
    ]
    answers = client.table((label for _, label in labels), methods.ROLE, methods.NAME)
    for (node, _), (number, text) in zip(labels, answers, strict=True):
        # Qt also counts the group box around a control as its label.
        if ROLE_NAMES.get(number) == "label" and not node.name:
            node.name = as_field_name(text or "")
    for node, (_, attributes) in zip(nodes, rows, strict=True):
        node.name = node.name or prompt_in(attributes)


def prompt_in(attributes: Mapping[str, str] | None) -> str:
    hints = attributes or {}
    return hints.get("placeholder-text") or hints.get("placeholder") or ""


def name_from_tooltip(node: Node, *, last_resort: bool = False) -> str:
    """A field's long tooltip is advice, and a label beside it names it better."""
    tooltip = node.description.partition("\n")[0]
    if node.role in VALUE_INPUTS and len(tooltip) > _SHORT_TOOLTIP and not last_resort:
        return ""
    return tooltip if _has_word(tooltip) else ""  # GTK 3 describes a slider by its value.


def name_from_content(node: Node) -> str:
    """The labels drawn on it; failing those, the names of its pictures."""
    if node.role in VALUE_INPUTS or node.number == RoleNumber.MENU:
        return ""
    inside = [child for child in _below(node, LABEL_DEPTH) if child.name]
    texts = [child.name for child in inside if child.role in ("label", "cell")]
    return " ".join(texts or [child.name for child in inside if child.role == "image"])


def name_from_wrapper(node: Node) -> str:
    """A tool item holds the name or tooltip of the one button in it."""
    parent = node.parent
    if (
        parent
        and parent.role == "group"
        and parent.box == node.box
        and node.role not in VALUE_INPUTS
    ):
        return parent.name or parent.description
    return ""


def label_scopes(node: Node) -> list[Node]:
    """The ancestors within which a label beside it is looked for, nearest first."""
    if node.role not in _NAMED_BY_NEIGHBOUR or node.box is None:
        return []
    return [above for above, _ in zip(node.ancestors(), range(2), strict=False)]


def name_from_neighbour(node: Node, scope: Node) -> str:
    """The label just before it or just above it, unless another control lies between."""
    if node.box is None:
        return ""
    others = {
        other: other.box
        for other in _below(scope, LABEL_DEPTH)
        if other.box and (other.is_interactive or (other.role == "label" and _has_word(other.name)))
    }
    is_flipped = _reads_leftwards(node, node.box, others)
    nearest: dict[str, tuple[int, Node]] = {}
    for other, box in others.items():
        side, gap = _side(_flip(node.box), _flip(box)) if is_flipped else _side(node.box, box)
        if side and (side not in nearest or gap < nearest[side][0]):
            nearest[side] = gap, other
    sides = ("after", "before") if node.role == "checkbox" else ("before", "above")
    found = (nearest[side][1] for side in sides if side in nearest)
    labels = [other for other in found if other.role == "label"]
    before = nearest["before"][1] if "before" in nearest else None
    if node.role in VALUE_INPUTS and before and before.role == "checkbox":
        labels.append(before)  # As in "[x] Wrap at column: [80]".
    return as_field_name(labels[0].name) if labels else ""


def _reads_leftwards(node: Node, box: Rect, others: Mapping[Node, Rect]) -> bool:
    level = sorted((n for n in others if _is_level(box, others[n])), key=lambda n: others[n].x)
    if node.role not in VALUE_INPUTS:
        return any(is_right_to_left(other.name) for other in level if other.role == "label")
    row = (other for other in level if other.role == "label" or other.role in VALUE_INPUTS)
    return is_mirrored([other.name if other.role == "label" else None for other in row])


def _flip(box: Rect) -> Rect:
    return replace(box, x=-box.right)


def _is_level(field: Rect, label: Rect) -> bool:
    line = min(field.height, 2 * label.height)
    return field.y <= label.center.y < field.y + line or label.y <= field.center.y < label.bottom


def _side(field: Rect, label: Rect) -> tuple[str, int]:
    if _is_level(field, label):
        if label.right <= field.x + 4:
            return "before", field.x - label.right
        if 0 <= label.x - field.right + 4 <= 2 * label.height:
            return "after", label.x - field.right
    gap = field.y - label.bottom
    if -4 <= gap <= label.height and label.x < field.right and field.x < label.right:
        return "above", gap
    return "", 0


def _below(node: Node, levels: int) -> Iterator[Node]:
    """Its descendants, without the insides of other controls."""
    for child in node.children if levels else ():
        yield child
        if not child.is_interactive or child.role == "cell":
            yield from _below(child, levels - 1)


def _has_word(text: str) -> bool:
    return any(character.isalpha() for character in text)


def as_field_name(label: str) -> str:
    return label.strip().rstrip(":： \xa0")
