"""Tells whether a control is in a container, by a tree's word or by how the pixels lie."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from theia_grounding.language import lexicon as lex
from theia_grounding.language.labels import key_of, words_of
from theia_grounding.language.sentences import understand
from theia_grounding.language.tokens import tokenise
from theia_grounding.matching.browsers import below_address_bar, is_browsers_own
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.dialogs import titled, windows_in
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.matching.scene import Scene, is_picture, is_read_from_pixels
from theia_grounding.types import Box, Control
from theia_native import roles

Test = Callable[[Control], bool | None]
"""None where nothing shows whether the control is in it."""

_FEWEST_TOOLS, _FEWEST_ROWS = 2, 3
_DIALOGS = frozenset(key_of(word) for word in lex.DIALOGS)
_OPENED = frozenset(
    {"open", "opened", "context", "popup", "pop", "dropdown", "drop", "expanded", "suggestions"}
)
_LISTS = frozenset({"menu", "list", "dropdown", "down", "submenu", "suggestions", "options"})


@dataclass(frozen=True, slots=True)
class Container:
    holds: Test
    area: Box | None = None
    is_plain: bool = False
    """It is seen so well that a picture in it beats the very words outside."""


def container(anchor: str, scene: Scene) -> Container:
    keys = {key_of(query.label) for query in understand(anchor)} - {""}
    seen = _by_sight(anchor, scene)

    def holds(control: Control) -> bool | None:
        verdict = seen.holds(control)
        above = scene.ancestors(control) if verdict is None else ()
        return any(key_of(up.name) in keys or up.role in keys for up in above) or verdict

    return Container(holds, seen.area, seen.is_plain or seen.area is not None)


def _by_sight(anchor: str, scene: Scene) -> Container:
    words = words_of(anchor) or ("",)
    key = "".join(words)
    kinds = (*_DIALOGS, "dialogbox", "window")
    if kind := max((kind for kind in kinds if key.endswith(kind)), key=len, default=""):
        quoted = [token.text for token in tokenise(anchor) if token.quoted]
        name = key_of(quoted[0]) if quoted else key.removesuffix(kind)
        if name not in ("browser", "browsers"):
            return _window(name, kind, anchor.islower(), scene)
        return Container(lambda _: True)
    if key in {"page", "webpage", "site", "website"} and (page := below_address_bar(scene)):
        return Container(lambda c: page.contains(*c.box.center) or _unless(is_picture(c)), page)
    if key in {"browser", "browsers", "browsertoolbar"}:
        return Container(lambda control: is_browsers_own(control, scene) or None, is_plain=True)
    if words[-1] in _LISTS and (_OPENED & {*words} or key == "submenu"):
        return Container(lambda control: _is_entry(control, scene))
    return Container(lambda control: _is_in_part(control, key, scene))


def _unless(is_ruled_out: bool) -> bool | None:
    return False if is_ruled_out else None


def _is_in_part(control: Control, key: str, scene: Scene) -> bool | None:
    """Of a window. People name these loosely, so they seldom rule a control out."""
    if key.endswith("menubar"):
        return control.role == "menu" or None
    if key.endswith(("toolbar", "toolbox")):
        return _is_among_tools(control, scene) or None
    if key in {"mainview", "mainarea", "mainpane", "filelist", "fileview"}:
        return not _is_in_sidebar(control, scene) or None
    if key.endswith(("sidebar", "sidepanel", "sidepane")):
        return _is_in_sidebar(control, scene) or None
    if key in {"menu", "list", "tree"}:
        return _is_entry(control, scene) or None
    return None


def _window(name: str, kind: str, is_described: bool, scene: Scene) -> Container:
    windows = windows_in(scene)
    dialogs = [window for window in windows if window.is_dialog]
    name = name.removeprefix("main") or name
    if name == "main":
        behind = dialogs if len(dialogs) < len(windows) else []
        return Container(lambda c: not any(w.holds(c, scene) for w in behind) or None)
    named = titled(name, windows) if name else []
    if kind != "window":
        named = [window for window in named if window.is_dialog] or named
    meant = named or (dialogs if kind != "window" else [])
    is_sure = bool(named) or is_described

    def holds(control: Control) -> bool | None:
        around = [window for window in windows if window.holds(control, scene)]
        front = min(around, key=lambda window: window.box.area, default=None)
        if any(window in meant for window in around):
            return (is_sure and front in meant) or None
        if kind == "window" and not named:
            return is_described or None
        # Frames can be missed, so that words outside them all may be in an unseen dialog.
        is_elsewhere = bool(named) or (bool(meant) and is_picture(control))
        return _unless(is_elsewhere or is_browsers_own(control, scene))

    return Container(holds, meant[0].box if len(meant) == 1 else None)


def _is_entry(control: Control, scene: Scene) -> bool | None:
    """Of an open menu or list, and not the field or the title that opened it."""
    box = control.box
    if not is_read_from_pixels(control):
        if control.role in FIELDS_AND_COMBOS:
            return False
        return control.role in roles.ITEMS | {"menuitem"} or None
    if control.role == "icon" and _is_among_tools(control, scene):
        return False
    if any(_shows(scene.controls[number], control) for number in scene.fields):
        return False
    words = [c.box for c in scene.controls if c.role in {"text", "label", "menuitem"} and c.name]
    reach = 3 * max(box.height, 12)
    column = [w for w in words if abs(w.x1 - box.x1) <= 3 and not w.intersect(box)]
    if control.role != "menu" and any(max(w.y1 - box.y2, box.y1 - w.y2) <= reach for w in column):
        return True
    beside = [
        w for w in words if in_row(w, box) and 0 < max(w.x1 - box.x2, box.x1 - w.x2) <= 2 * reach
    ]
    return _unless(control.role == "menu" or (control.role == "text" and bool(beside)))


def _shows(field: Control, control: Control) -> bool:
    """A list that pixels take for one tall field still has entries."""
    is_one_line = field.box.height <= 4 * control.box.height
    return is_one_line and bool(field.value) and field.box.contains(*control.box.center)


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
