"""Tells a file chooser from other dialogs, and finds its field and the button that accepts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from theia_daemon.finding.inspector import Inspector
from theia_native import roles
from theia_native.desktop import Window
from theia_native.elements import Element

_SIGNS = frozenset(
    {
        "file name", "files of type", "save as type", "look in", "directory", "selection",
        "folder", "save in folder", "recent", "home", "desktop", "other locations", "file system",
        "computer", "size", "modified", "date modified", "create folder", "file type",
    }
)  # fmt: skip
_CAPTIONS = ("file name", "selection", "directory", "folder")
"""The likeliest first. GTK's field has none, and comes with Ctrl+L."""
_ACCEPTS = re.compile(r"(open|save|select|choose|ok|upload|export|import|insert|attach|add)( \w+)?")
_SAVES = re.compile(r"\b(save|export|download)\b", re.IGNORECASE)
_FEWEST_SIGNS = 2


def speaks_of_saving(words: str) -> bool:
    return _SAVES.search(words) is not None


@dataclass(frozen=True)
class Chooser:
    window: Window
    caption: Element | None
    """Of the field that takes the path."""
    accept: Element

    @property
    def saves(self) -> bool:
        return speaks_of_saving(f"{self.window.title} {self.accept.name}")

    @property
    def accepts_twice(self) -> bool:
        """Tk's chooser of folders first goes into the one that was typed."""
        return self.caption is not None and _plain(self.caption) == "selection"


def as_chooser(inspector: Inspector, window: Window) -> Chooser | None:
    """By its English words: a path and Enter must never go to a dialog of another kind."""
    if window.kind != "dialog" and window.owner is None:
        return None
    shown = [e for e in inspector.tree(window).elements if e.box and e.name]
    if chooser := _among(window, shown):
        return chooser
    frame = inspector.look(window.client)
    texts = inspector.read(frame.image)
    return _among(window, [Element("", "text", t.text, frame.to_desktop(t.box)) for t in texts])


def _among(window: Window, shown: Sequence[Element]) -> Chooser | None:
    names = set(map(_plain, shown))
    buttons = [e for e in shown if e.role in roles.BUTTONS | {"text"}]
    cancel = next((e.box for e in reversed(buttons) if _plain(e) == "cancel"), None)
    if cancel is None or len(names & _SIGNS) < _FEWEST_SIGNS:
        return None

    def distance(button: Element) -> tuple[bool, int]:
        """In a title bar, the title stands between the two, and may be the same word."""
        assert button.box is not None
        at, across = button.box.center, button.box.center.x - cancel.center.x
        is_title = abs(at.x - window.client.center.x) < button.box.width and across > 0
        return is_title, abs(across) + 20 * abs(at.y - cancel.center.y)

    def is_beside(button: Element) -> bool:
        return button.box is not None and abs(button.box.center.y - cancel.center.y) < 70

    accepts = [e for e in buttons if _ACCEPTS.fullmatch(_plain(e)) and is_beside(e)]
    is_gtk = any(name.startswith("other loc") for name in names)
    captions = (e for name in _CAPTIONS for e in shown if _plain(e) == name and not is_gtk)
    return Chooser(window, next(captions, None), min(accepts, key=distance)) if accepts else None


def _plain(element: Element) -> str:
    return element.name.casefold().strip(":+ ").replace("file names", "file name")
