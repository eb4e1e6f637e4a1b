"""The controls that one reading of a description may mean, by their names and roles."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from theia_grounding.language.labels import key_of
from theia_grounding.language.query import Query
from theia_grounding.matching.bars import address_bars, bar_scores
from theia_grounding.matching.captions import caption_of, in_row, leads_to
from theia_grounding.matching.fields import field_scores, with_shared_captions
from theia_grounding.matching.geometry import Candidate
from theia_grounding.matching.icon_scores import OF_WINDOW, icon_scores
from theia_grounding.matching.menus import menu_entries
from theia_grounding.matching.names import Scores, loose_scores, strict_scores
from theia_grounding.matching.roles import CAPTIONS, fit
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.matching.tabs import tab_strip
from theia_grounding.types import Control

SURE = 0.64
"""The least score that a candidate needs."""
_MOST_RIVALS = 200
_PRESSED = ("button", "icon", "link", "item", "menu", "tab", "checkbox", "radio", "switch")


def candidates_for(query: Query, scene: Scene, loose: bool) -> list[Candidate]:
    scores: Iterable[tuple[int, float]]
    pictured: dict[int, float] = {}
    if not query.label:
        scores = _unnamed(query, scene) if loose else ()
    elif loose:
        scores = chain(loose_scores(query, scene), field_scores(query, scene))
    else:
        scores = chain(strict_scores(query, scene), bar_scores(query, scene))
        pictured = dict(icon_scores(query, scene))
    best: dict[int, float] = {}
    for number, score in scores:
        best[number] = max(score, best.get(number, 0.0))
    best = with_shared_captions(best, query, scene)
    synonyms = pictured.keys() - best.keys()
    best |= {number: max(score, best.get(number, 0.0)) for number, score in pictured.items()}
    found = []
    for number, score in best.items():
        control = scene.controls[number]
        if query.kind == "button" and _goes_by_caption(control, query):
            continue
        score *= fit(query.kind, _as_asked(scene.acting_role(control), query)) * query.certainty
        if score >= SURE:
            is_caption = query.kind == "combo" and control.role == "text"
            if meant := _list_named_by(control, scene) if is_caption else control:
                found.append(Candidate(meant, score, number in synonyms))
    return distinct(found)


def _as_asked(control: Control, query: Query) -> Control:
    """To pixels, a flat field after its caption may look like a button. It holds no mere words."""
    if (query.kind, control.role) != ("field", "button") or not is_read_from_pixels(control):
        return control
    is_words = control.name.strip(".…").replace(" ", "").isalpha()
    is_captioned = key_of(control.description) == key_of(query.label) != ""
    return replace(control, role="textbox") if is_captioned and not is_words else control


def _goes_by_caption(control: Control, query: Query) -> bool:
    """A drop-down list is a button by what it shows. Its "caption" may be a real button."""
    is_list = control.role == "combobox" and is_read_from_pixels(control)
    return is_list and key_of(control.value) != key_of(query.label)


def _list_named_by(words: Control, scene: Scene) -> Control | None:
    """Bare words may be a flat drop-down list, or the caption of one that was not made out.

    Without its arrow, a list looks like a button. Without its frame, it is only more words.
    """
    unnamed = (scene.controls[number] for number in scene.fields if not scene.names[number])
    lists = (each for each in unnamed if each.role == "combobox" and leads_to(words, each.box))
    if found := next(lists, None):
        return found
    row = [control for control in scene.controls if in_row(control.box, words.box)]
    if (arrow := _arrow_after(words, row)) and arrow.box.x1 - words.box.x2 < 6 * words.box.height:
        return arrow
    after = (c for c in row if c.role in {"button", "text"} and c.box.x1 >= words.box.x2)
    following = min(after, key=lambda control: control.box.x1, default=None)
    if following and caption_of(following, row) is not words and not _arrow_after(following, row):
        following = None
    if following is None:
        return words if _arrow_after(words, row) or not is_read_from_pixels(words) else None
    return following if following.role == "button" or _arrow_after(following, row) else None


def _arrow_after(words: Control, row: list[Control]) -> Control | None:
    after = (c for c in row if c.box.x1 >= words.box.center[0] and len(c.name) > 1)
    following = min(after, key=lambda control: control.box.x1, default=None)
    return following if following and following.name == "down chevron" else None


def _unnamed(query: Query, scene: Scene) -> Scores:
    """Every control of the kind asked for, as in "the second checkbox"."""
    is_led_to = query.colours or any(relation.required for relation in query.relations)
    is_placed = query.ordinal or query.place or is_led_to
    if query.ordinal and any(r.anchor.endswith("menu") for r in query.relations):
        yield from ((number, 0.88) for number in menu_entries(scene))
    if query.kind == "any" or (query.purpose and query.kind in _PRESSED and not is_placed):
        return  # "The button that saves it" is not whichever button there is.
    if query.kind == "tab" and query.ordinal:
        yield from ((number, 0.88) for number in tab_strip(scene))
    beside = any(r.direction in ("left", "right", "below", "above") for r in query.relations)
    # Any words pass for an item or a tab, so it takes a landmark to tell which are meant.
    anchored = any(r.required or not r.anchor.islower() for r in query.relations)
    located = query.ordinal or query.place or query.relations
    # Text with no destination goes into the page, not into the browser's own bar.
    ruled_out = [] if located else address_bars(scene)
    for number, control in enumerate(scene.controls):
        is_words = control.role in {"text", "menu"} and is_read_from_pixels(control)
        if control.role == "icon" and is_read_from_pixels(control) and not is_led_to:
            continue  # Those that have no name are not seen, so none is known to be the first.
        if control.role == "tab" and is_read_from_pixels(control) and query.ordinal:
            continue
        vague = is_words and not anchored and (control.role, query.kind) != ("menu", "menu")
        holder = scene.by_key.get(control.parent)
        if control.role == "spinbutton" and holder and holder.role == "textbox":
            continue  # A part of a date field.
        least = 0.92 if query.kind == "tab" and beside else 0.97
        if (query.kind, control.role) == ("button", "combobox") and beside:
            least = 0.88  # As a font's or a folder's button is drawn.
        if query.kind == "button" and query.ordinal and control.description == OF_WINDOW:
            continue
        if fit(query.kind, control) >= least and not vague and number not in ruled_out:
            yield number, 0.88


def distinct(candidates: list[Candidate]) -> list[Candidate]:
    """A button and the label on it, or a field and its caption, are one candidate."""
    kept: list[Candidate] = []
    ranked = sorted(candidates, key=lambda each: (-each.score, each.control.box.area))
    for candidate in ranked[:_MOST_RIVALS]:
        if not any(_same_thing(candidate.control, other.control) for other in kept):
            kept.append(candidate)
    return kept


def _same_thing(a: Control, b: Control) -> bool:
    if a.box.is_on(b.box):
        return True
    return any(x.role in CAPTIONS and x.parent == y.key != "" for x, y in ((a, b), (b, a)))
