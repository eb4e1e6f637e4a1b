"""Tells which controls are in a named container, by a tree's word or by how the pixels lie."""

from __future__ import annotations

from collections.abc import Callable

from theia_grounding.language.labels import key_of, words_of
from theia_grounding.language.sentences import understand
from theia_grounding.matching.browsers import below_address_bar, is_browsers_own
from theia_grounding.matching.geometry import Candidate
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box, Control

_WINDOWS = frozenset({"window", "dialog"})
_FEWEST_TOOLS, _FEWEST_ROWS = 2, 3


def held_by(candidates: list[Candidate], container: str, scene: Scene) -> list[Candidate]:
    """Empty where nothing shows what the container is."""
    keys = {key_of(query.label) for query in understand(container)} - {""}
    in_tree = [
        each
        for each in candidates
        if any(key_of(up.name) in keys or up.role in keys for up in scene.ancestors(each.control))
    ]
    holds = _by_sight(words_of(container), scene)
    return in_tree or [each for each in candidates if holds and holds(each.control)]


def is_outside(control: Control, container: str, scene: Scene) -> bool:
    """Whether the container is a window named by its title bar, and the control is not in it."""
    words = words_of(container)
    holds = len(words) > 1 and words[-1] in _WINDOWS and _by_sight(words, scene)
    return bool(holds and not holds(control))


def _by_sight(words: tuple[str, ...], scene: Scene) -> Callable[[Control], bool] | None:
    key = "".join(words)
    if key.endswith("menubar"):
        return lambda control: control.role == "menu"
    if key in {"browser", "browsers"}:
        return lambda control: is_browsers_own(control, scene)
    if key in {"page", "thepage", "webpage"} and (page := below_address_bar(scene)):
        return lambda control: page.contains(*control.box.center)
    if key.endswith("toolbar"):
        return lambda control: _is_among_tools(control, scene)
    if key in {"openmenu", "contextmenu", "popupmenu", "submenu"}:
        return lambda control: control.role in {"text", "menuitem"}
    if key in {"mainview", "mainarea", "mainpane", "filelist", "fileview"}:
        return lambda control: not _is_in_sidebar(control, scene)
    if key in {"sidebar", "sidepanel", "sidepane", "leftsidebar"}:
        return lambda control: _is_in_sidebar(control, scene)
    if words and words[-1] in _WINDOWS and (bar := _title_bar(words, scene)):
        return lambda control: bar.x1 <= control.box.center[0] < bar.x2 and control.box.y1 >= bar.y1
    return None


def _is_among_tools(control: Control, scene: Scene) -> bool:
    """A tool is a picture, or stands in a row of them, beside or under its own."""
    box = control.box
    row = Box(box.x1 - 10 * box.height, box.y1 - 2 * box.height, box.x2 + 10 * box.height, box.y2)
    pictures = (scene.controls[number] for number in scene.pictures)
    columns = {each.box.center[0] // 16 for each in pictures if each.box.intersect(row)}
    return control.role != "menu" and len(columns) >= _FEWEST_TOOLS


def _is_in_sidebar(control: Control, scene: Scene) -> bool:
    """In a column of aligned labels, with no such column to its left."""
    box = control.box
    reach = 6 * box.height
    starts = [
        other.box.x1
        for other in scene.controls
        if other.role == "text" and abs(other.box.y1 - box.y1) <= reach
    ]
    columns = [x for x in starts if sum(abs(x - other) <= 3 for other in starts) >= _FEWEST_ROWS]
    return bool(columns) and abs(min(columns) - box.x1) <= 2.5 * box.height


def _title_bar(words: tuple[str, ...], scene: Scene) -> Box | None:
    """That of the named window. "The dialog" is the narrowest of several windows."""
    titles = [c for c in scene.controls if c.role == "window" and is_read_from_pixels(c)]
    bars = [title for title in titles if title.box.width > 7 * title.box.height]
    name = "".join(words[:-1])
    named = [bar.box for bar in bars if name in key_of(bar.name)]
    if name:
        return named[0] if len(named) == 1 else None
    several = words[-1] == "dialog" and len(named) > 1
    return min(named, key=lambda box: box.width) if several else None
