"""Finds the container that `within` names: a page, a dialog, a section, a list or a row."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

from theia_grounding.language.labels import key_of, lookalike_key, without_asides, words_of
from theia_grounding.matching.browsers import below_address_bar
from theia_grounding.matching.captions import in_row, is_content
from theia_grounding.matching.dialogs import titled, windows_in
from theia_grounding.matching.roles import CAPTIONED, CAPTIONS, FIELDS_AND_COMBOS
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box, Control
from theia_native import roles
from theia_native.roles import Roles

WINDOW_KEY = "window:"
"""Begins the key of a control that stands for a whole window."""

_LISTS: Roles = frozenset({"list", "tree", "table"})
_ROWS: Roles = frozenset({"row", "listitem", "treeitem"})
_WINDOWS: Roles = frozenset({"dialog", "alert", "window"})
_HOLDERS: Roles = (
    _LISTS | _WINDOWS | {"document", "group", "form", "toolbar", "menubar", "tablist", "statusbar"}
)
_LED_TO: Roles = (roles.INTERACTIVE - roles.ITEMS) | _LISTS | CAPTIONS | {"tablist"}
_DIALOG = "dialog|dialog box|dialogue|modal|pop-?up"
_KIND_WORDS: dict[str, Roles] = {
    "page|web page|document": frozenset({"document"}),
    _DIALOG: frozenset({"dialog"}),
    f"{_DIALOG}|alert": frozenset({"alert"}),
    "window": _WINDOWS,
    "row|line|item|entry|record": _ROWS,
    "table|grid|sheet|spreadsheet": frozenset({"table", "tree"}),
    "list|list ?box|tree": _LISTS,
    "tab (?:strip|bar|list)|tabs": frozenset({"tablist"}),
    "tool ?bar": frozenset({"toolbar"}),
    "menu ?bar": frozenset({"menubar"}),
    "status ?bar": frozenset({"statusbar"}),
    "form": frozenset({"form", "group"}),
    "section|group|panel|pane|area|box|card|fieldset|frame|radio (?:group|buttons)": _HOLDERS,
}
_LINKS = r"(?:with|of|for|containing|that contains|called|named|titled|labell?ed)"
_QUOTED = re.compile(r'".+"|«.+»')
_WIDEST_SPACE = 1.2
"""In heights of the words."""
_ALIGNED = 4
_MARGIN = 6


@dataclass(frozen=True)
class Container:
    control: Control
    """Its box is the whole area. It has a key only where a tree names the container itself."""
    members: Sequence[Control]


def containers(description: str, scene: Scene) -> list[Container]:
    """All that fit equally well."""
    for name, kinds in _readings(description):
        if found := _named_in_tree(name, kinds, scene) or _by_landmark(name, kinds, scene):
            return found
    return []


def _readings(description: str) -> list[tuple[str, Roles | None]]:
    """ "The Billing section", "row with Alice" or "Billing": a name, and the roles that fit."""
    text = re.sub(r"^(?:(?:with)?in(?:side)?\s+)?(?:the\s+)?", "", description.strip(), flags=re.I)
    readings: list[tuple[str, Roles | None]] = []
    for words, kinds in _KIND_WORDS.items():
        for form in (rf"(?:(.+?)(?:['’]s)?\s+)?(?:{words})", rf"(?:{words})\s+{_LINKS}?\s*(.+)"):
            if found := re.fullmatch(form, text, flags=re.I):
                readings.append((found[1] or "", kinds))
    bare = [reading for reading in readings if not reading[0]]
    return [*bare, (text, None), *(reading for reading in readings if reading[0])]


def _named_in_tree(name: str, kinds: Roles | None, scene: Scene) -> list[Container]:
    allowed = _HOLDERS if kinds is None else kinds - _ROWS
    holders = [c for c in scene.controls if c.role in allowed and c.key]
    if name:
        holders = _bearing(name, holders, partly=kinds is not None and kinds <= _WINDOWS)
    elif kinds == _HOLDERS:
        return []
    outer = [c for c in holders if not any(_holds(other, c, scene) for other in holders)]
    return [Container(holder, _members(holder, scene)) for holder in outer]


def _holds(outer: Control, inner: Control, scene: Scene) -> bool:
    """A window is known twice: to the platform, which gives it no members, and to its tree."""
    is_twin = outer.key.startswith(WINDOW_KEY) and not inner.key.startswith(WINDOW_KEY)
    is_around = outer.box.contains(*inner.box.center) and not inner.parent
    return (is_twin and is_around) or outer in scene.ancestors(inner)


def _members(holder: Control, scene: Scene) -> list[Control]:
    if holder.key.startswith(WINDOW_KEY):
        return _inside(holder.box, scene)
    return [c for c in scene.controls if holder in scene.ancestors(c)]


def _inside(area: Box, scene: Scene) -> list[Control]:
    """A list is where it begins. Its rows may run on, scrolled away, past what follows it."""

    def is_in(control: Control) -> bool:
        box = control.box
        if control.role in _LISTS:
            return area.contains(box.center[0], box.y1 + _ALIGNED)
        return area.contains(*box.center) and box.area <= area.area

    def is_stray(control: Control) -> bool:
        lists = (above for above in scene.ancestors(control) if above.role in _LISTS)
        return any(not is_in(each) and not each.box.contains(*area.center) for each in lists)

    return [control for control in scene.controls if is_in(control) and not is_stray(control)]


def _bearing(name: str, controls: Sequence[Control], partly: bool) -> list[Control]:
    """Those with that very name, or else those whose name holds its words."""
    words = " ".join(words_of(name))
    tests: list[Callable[[Control, str], bool]] = [
        lambda c, text: key_of(name) in (key_of(text), key_of(without_asides(text))),
        lambda c, text: is_read_from_pixels(c) and lookalike_key(text) == lookalike_key(name),
        lambda c, text: partly and f" {words} " in f" {' '.join(words_of(text))} ",
    ]
    for fits in tests if words else ():
        if found := [c for c in controls if fits(c, c.name) or (partly and fits(c, c.value))]:
            return found
    return []


def _by_landmark(name: str, kinds: Roles | None, scene: Scene) -> list[Container]:
    """Most containers are only drawn: as a line of things, or as what follows a heading."""
    if kinds == _KIND_WORDS[_DIALOG] and scene.image:
        drawn = [window for window in windows_in(scene) if window.is_dialog]
        if meant := titled(name, drawn) if name else drawn:
            return [_area(window.box, name, scene) for window in meant]
    if not name:
        page = below_address_bar(scene) if kinds and "document" in kinds else None
        return [_area(page, name, scene)] if page else []
    if kinds != _ROWS:
        titles = _bearing(name, [c for c in scene.controls if c.role in CAPTIONS], partly=False)
        if titles := [c for c in titles if c.role == "heading"] or titles:
            return [_area(_section_under(title, scene), name, scene) for title in titles]
        if frames := _bearing(name, _frames(scene), partly=False):
            return [_area(frame.box, name, scene) for frame in frames]
        if kinds:
            return []
    leaves = [c for c in scene.controls if c.role not in _HOLDERS]
    marks = _row_marks(name, [c for c in leaves if kinds or c.role in roles.ITEMS], bool(kinds))
    firsts = [c for n, c in enumerate(marks) if not any(in_row(c.box, o.box) for o in marks[:n])]
    return [_row_of(mark, leaves, scene) for mark in firsts]


def _row_marks(name: str, leaves: Sequence[Control], partly: bool) -> list[Control]:
    if _QUOTED.fullmatch(name):
        # All of a cell, to the letter: Ann Hopper is neither Ann Hooper nor Ann Hopper Jr.
        shown = ((c, c.value if c.role in FIELDS_AND_COMBOS else c.name) for c in _joined(leaves))
        marks = [c for c, text in shown if key_of(name) in (key_of(text), key_of(c.value))]
    else:
        marks = _bearing(name, leaves, partly)
    # The search field that found a row shows its words too. Unlike a cell, it has a caption.
    captioned = [c for c in leaves if c.role in FIELDS_AND_COMBOS and c.name]
    for fields in (leaves, captioned):
        if outside := [c for c in marks if not is_content(c, fields)]:
            return outside
    return marks


def _joined(controls: Sequence[Control]) -> list[Control]:
    """Pixels may give the words of one cell one by one, as in a typewriter's font."""
    joined: list[Control] = []
    for control in sorted(controls, key=lambda c: c.box.x1):
        is_words = control.role in CAPTIONS and is_read_from_pixels(control)
        before = next((c for c in joined if is_words and _runs_on(c, control)), None)
        if before is None:
            joined.append(control)
        else:
            name, box = f"{before.name} {control.name}", before.box.union(control.box)
            joined[joined.index(before)] = replace(before, name=name, box=box)
    return joined


def _runs_on(words: Control, more: Control) -> bool:
    gap, height = more.box.x1 - words.box.x2, max(words.box.height, more.box.height)
    is_text = words.role in CAPTIONS and not words.name.endswith(":")
    return is_text and in_row(words.box, more.box) and 0 <= gap <= _WIDEST_SPACE * height


def _frames(scene: Scene) -> list[Control]:
    """Pixels may take a titled frame around one row for a field, with that row as its content."""
    words = [c.box for c in scene.controls if c.role in CAPTIONS]

    def is_frame(box: Box) -> bool:
        held = [each for each in words if box.contains(*each.center)]
        return bool(held) and all(box.y1 + w.height < w.y1 < box.y2 - 2 * w.height for w in held)

    fields = (c for c in scene.controls if c.role == "textbox" and is_read_from_pixels(c))
    return [field for field in fields if is_frame(field.box)]


def _area(box: Box, name: str, scene: Scene) -> Container:
    return Container(Control("group", name, box), _inside(box, scene))


def _row_of(mark: Control, leaves: Sequence[Control], scene: Scene) -> Container:
    above = list(scene.ancestors(mark))
    if row := next((c for c in (mark, *above) if c.role in _ROWS and _members(c, scene)), None):
        return Container(row, _members(row, scene))
    table = next((c for c in above if c.role in _LISTS), None)
    level = [c for c in leaves if in_row(c.box, mark.box) and c.box.height < 3 * mark.box.height]
    level = [c for c in level if table is None or table in scene.ancestors(c)]
    area = reduce(Box.union, (c.box for c in level), mark.box)
    return Container(Control("row", mark.name, area.grow(_MARGIN)), level)


def _section_under(title: Control, scene: Scene) -> Box:
    """From its own line to the next title of its rank, below it or beside it."""
    box = title.box
    around = (above.box for above in scene.ancestors(title) if above.box.contains(*box.center))
    limit = next(around, scene.bounds)
    inputs = [c for c in scene.controls if c.role in CAPTIONED]
    frames = _frames(scene)
    names = {key_of(c.name) for c in inputs if c not in frames}
    # Not the window's scroll bar, nor a row that is scrolled out of its list.
    after = [
        c for c in scene.controls if c.box.x1 >= box.x2 and in_row(c.box, box) and c.role in _LED_TO
    ]
    nearest = min(after, key=lambda c: c.box.x1, default=None)
    leads_its_line = nearest is not None and nearest.role not in {"label", "heading"}

    def is_peer(other: Control) -> bool:
        if other in frames and title.name.endswith(("-", "—")):  # It is set into a frame itself.
            return other.box.y1 > box.y2 + box.height
        if other is title or other.role not in CAPTIONS:
            return leads_its_line and other.box.y1 > box.y2 and other.box.x1 <= box.x1 + _ALIGNED
        if title.role == "heading":
            return other.role == "heading" and other.box.height >= 0.9 * box.height
        if leads_its_line:
            return abs(other.box.x1 - box.x1) <= _ALIGNED or abs(other.box.x2 - box.x2) <= _ALIGNED
        is_lined_up = abs(other.box.x1 - box.x1) <= _ALIGNED or in_row(other.box, box)
        is_as_large = other.box.height >= 0.75 * box.height
        return is_lined_up and is_as_large and key_of(other.name) not in names

    peers = [c.box for c in scene.controls if is_peer(c)]
    beside = [peer for peer in peers if in_row(peer, box)]
    right = min((peer.x1 for peer in beside if peer.x1 > box.x1), default=limit.x2)
    left = box.x1 - 2 * box.height if any(peer.x1 < box.x1 for peer in beside) else limit.x1
    below = (p.y1 for p in peers if p.y1 >= box.center[1] and p.x1 < right and p.x2 > left)
    top = min([box.y1, *(c.box.y1 for c in after if leads_its_line)])
    return Box(left, top - _MARGIN, right, min(below, default=limit.y2))
