"""Tells a browser's own controls from those of its page, by where the address bar is."""

from __future__ import annotations

from theia_grounding.language.labels import words_of
from theia_grounding.language.query import Query
from theia_grounding.matching.bars import address_bars
from theia_grounding.matching.scene import Scene
from theia_grounding.types import Box, Control, Hit
from theia_native.roles import FIELDS

# Pages label their buttons so. The browser's pictures for them would leave or lose the page.
_PAGE_COMMANDS = frozenset(
    {"previous", "next", "add", "sync", "revert", "dismiss", "abort", "remove", "like"}
)
_FILLERS = frozenset({"the", "button", "page", "item", "new", "file", "click", "press", "on"})
_FRAME_WORDS = frozenset({"browser", "browsers", "chromium", "chrome", "firefox", "window"})


def yields_to_page(description: str, hit: Hit, scene: Scene) -> bool:
    """Not the address bar to an Address field, nor a dialog's button to the page that it blocks."""
    meant = (hit.control,) if hit.control else hit.candidates if hit.status == "ambiguous" else ()
    if not meant or _names_browser(description):
        return False
    above = (up for control in meant for up in scene.ancestors(control))
    return all(c.role not in FIELDS for c in meant) and all(up.role != "dialog" for up in above)


def _names_browser(description: str) -> bool:
    return not _FRAME_WORDS.isdisjoint(words_of(description))


def is_misleading(control: Control, query: Query, scene: Scene) -> bool:
    """Whether a picture only seems to fit: Back goes through history, not to the Previous page."""
    words = set(words_of(query.label)) - _FILLERS
    if not words <= _PAGE_COMMANDS or query.kind == "icon":
        return False
    if any(_names_browser(relation.anchor) for relation in query.relations):
        return False
    return is_browsers_own(control, scene)


def is_browsers_own(control: Control, scene: Scene) -> bool:
    """Level with the address bar, or in the strip of tabs over it."""
    bar = _address_bar(scene)
    return bar is not None and bar.box.y1 - 3 * bar.box.height < control.box.center[1] < bar.box.y2


def page_area(scene: Scene) -> Box | None:
    """None unless the tree is a browser's. It may lack the page itself."""
    bar = _address_bar(scene)
    if bar is None or "address" not in words_of(bar.name):
        return None
    pages = [c.box for c in scene.controls if c.role == "document" and c.box.y1 >= bar.box.y2]
    windows = [above.box for above in scene.ancestors(bar)] or [scene.bounds]
    below = Box(windows[-1].x1, bar.box.y2, windows[-1].x2, windows[-1].y2)
    return max(pages, key=lambda box: box.area, default=below).intersect(below)


def below_address_bar(scene: Scene) -> Box | None:
    bar, whole = _address_bar(scene), scene.bounds
    return Box(whole.x1, bar.box.y2, whole.x2, whole.y2).intersect(whole) if bar else None


def _address_bar(scene: Scene) -> Control | None:
    bars = (scene.controls[number] for number in address_bars(scene))
    own = (bar for bar in bars if all(up.role != "document" for up in scene.ancestors(bar)))
    return min(own, key=lambda bar: bar.box.y1, default=None)
