"""A browser runs a file input's caption, its button and the chosen file into one name.

Here they become its name, its description and its value.
"""

from collections.abc import Mapping, Sequence

from theia_native.atspi import methods
from theia_native.atspi.application import AppClient
from theia_native.atspi.naming import as_field_name
from theia_native.atspi.nodes import Node

_CHROMIUMS_BUTTON = "Choose File"
"""What it draws in English. Its tree leaves that out wherever there is a caption."""

Parts = tuple[str, str, str]


def split_file_inputs(client: AppClient, nodes: Sequence[Node]) -> None:
    is_chromium = client.app.toolkit == "chromium"
    joint = ": " if is_chromium else " "
    buttons = [n for n in nodes if n.in_web_page and n.role == "button" and joint in n.name]
    rows = client.table((n.ref for n in buttons), methods.ATTRIBUTES, methods.GET_TEXT.given(0, -1))
    for node, (attributes, text) in zip(buttons, rows, strict=True):
        if (attributes or {}).get("tag") != "input":
            continue
        name, text = node.name, text or ""
        if parts := _chromiums(name, text, attributes) if is_chromium else _geckos(name, text):
            caption, button, node.value = parts
            node.name, node.description = as_field_name(caption) or button, button
            node.children = []


def _chromiums(name: str, text: str, attributes: Mapping[str, str]) -> Parts | None:
    """Any other <input> that is a button centres its words, and has them as its text."""
    has_no_caption = attributes.get("name-from") == "contents"
    if attributes.get("text-align") == "center" or (text and not has_no_caption):
        return None
    first, _, chosen = name.rpartition(": ")
    return ("", first, chosen) if has_no_caption else (first, _CHROMIUMS_BUTTON, chosen)


def _geckos(name: str, text: str) -> Parts | None:
    """Its name ends in its text, but with a space between the button's words and the file's."""
    for cut in range(1, 0 if name.endswith(text) else len(text)):
        if name.endswith(ending := f"{text[:cut]} {text[cut:]}"):
            return name.removesuffix(ending), text[:cut], text[cut:]
    return None
