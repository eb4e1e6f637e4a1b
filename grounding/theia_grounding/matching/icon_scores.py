"""Matches descriptions with icons, by the concepts that their words may mean."""

from __future__ import annotations

import re

from theia_grounding.icons.vocabulary import concepts_for
from theia_grounding.language.clues import is_sentence
from theia_grounding.language.glossary import english_for
from theia_grounding.language.labels import key_of, words_of
from theia_grounding.language.pictures import is_likeness, pictures_for
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.language.wishes import wish_in
from theia_grounding.matching.browsers import is_misleading
from theia_grounding.matching.captions import in_row
from theia_grounding.matching.names import Scores
from theia_grounding.matching.scene import Scene
from theia_grounding.types import Control

OF_WINDOW = "close the window"
"""Describes a cross that is known to be in a title bar."""

_OF_A_WINDOW = re.compile("window|dialog|title|minimi", re.IGNORECASE)
_WINDOW_BUTTONS = frozenset({"minimize", "maximize", "restore"})
_MENU_TITLES = frozenset({"edit", "view", "tools", "help", "search", "bookmarks", "history"})
"""As menus, these are words in a bar: a wrench is not the Tools menu."""
_SECOND_CHOICE = 0.08
_KNOWN_BY_ICON = re.compile("search|address|url|dialog|toolbar", re.IGNORECASE)


def may_be_icon(description: str) -> bool:
    """Whether icons must be named for it. Search bars, dialogs and lists are known by theirs."""

    def needs_icons(query: Query) -> bool:
        anchors = (q for relation in query.relations for q in understand(relation.anchor))
        return any(
            each.kind in ("icon", "combo")
            or _KNOWN_BY_ICON.search(each.label)
            or _concepts(each.label)
            for each in (query, *query.aliases, *anchors)
        )

    if wish_in(description).may_decide or is_sentence(description):
        return True
    return any(map(needs_icons, understand(description)))


def icon_scores(query: Query, scene: Scene) -> Scores:
    is_shown = key_of(query.label) in scene.index
    concepts = pictures_for(query.label) if is_shown else _concepts(query.label)
    if not concepts or (query.kind == "menu" and _is_menu_title(query.label, concepts, scene)):
        return
    # A tree's icon buttons have names that are never on show, such as "Go back".
    for number in scene.icon_buttons:
        button = scene.controls[number]
        meanings = concepts_for(button.name or button.description)
        if concepts & meanings and not is_misleading(button, query, scene):
            yield number, 0.85
    # A picture beside words is decoration, unless it is described by them: "the star by Ada".
    by_words = any(r.required or r.anchor[:1].isupper() for r in query.relations)
    by_words = by_words or is_likeness(query.label) or bool(query.colours)
    said = " ".join((query.label, query.purpose, *(each.anchor for each in query.relations)))
    icons = {
        number: icon
        for number in scene.pictures
        if (icon := scene.controls[number]).name in concepts and (by_words or icon.role == "icon")
        if not is_misleading(icon, query, scene) and not is_windows_unasked(icon, said)
    }
    preferred = _preferred(list(icons.values()), query, scene)
    for number, icon in icons.items():
        yield number, 0.68 + 0.14 * icon.confidence - _SECOND_CHOICE * (icon not in preferred)


def _concepts(label: str) -> frozenset[str]:
    return pictures_for(label) or pictures_for(english_for(label) or "")


def _is_menu_title(label: str, concepts: frozenset[str], scene: Scene) -> bool:
    """Beside a menu bar, the Table menu is not the picture of a table."""
    has_bar = any(control.role == "menu" for control in scene.controls)
    is_name = label.istitle() and concepts.isdisjoint({"menu", "more"})
    return key_of(label) in _MENU_TITLES or (has_bar and is_name)


def is_windows_unasked(icon: Control, said: str) -> bool:
    """ "The minus" does not minimise the window, nor "the X" close it."""
    is_windows = icon.name == "minimize" or icon.description == OF_WINDOW
    return is_windows and not _OF_A_WINDOW.search(said)


def _preferred(icons: list[Control], query: Query, scene: Scene) -> list[Control]:
    """A gear before sliders for "settings", an arrow before a chevron, a window's own cross."""
    if "window" in words_of(query.label):
        others = [c for n in scene.pictures if (c := scene.controls[n]).name in _WINDOW_BUTTONS]
        return [icon for icon in icons if any(_beside(icon, other) for other in others)] or icons
    if not query.relations:
        icons = [icon for icon in icons if icon.role == "icon"] or icons
    named = [icon for icon in icons if key_of(icon.name) == key_of(query.label)]
    return named or [icon for icon in icons if "chevron" not in icon.name] or icons


def _beside(icon: Control, other: Control) -> bool:
    reach = icon.box.grow(5 * icon.box.width)
    return reach.intersect(other.box) is not None and in_row(other.box.grow(4), icon.box)
