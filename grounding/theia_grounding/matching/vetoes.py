"""What keeps a control from being the answer, however high the ranking puts it."""

from __future__ import annotations

from dataclasses import replace

from theia_grounding.language.clues import Clues
from theia_grounding.language.labels import words_of
from theia_grounding.language.lexicon import NEGATIONS
from theia_grounding.language.wishes import Wish, wish_in
from theia_grounding.matching.bars import address_bars
from theia_grounding.matching.choice import landmarks, sifted
from theia_grounding.matching.evidence.words import Words
from theia_grounding.matching.geometry import Candidate
from theia_grounding.matching.icon_scores import is_windows_unasked
from theia_grounding.matching.roles import CAPTIONED, fit
from theia_grounding.matching.scene import Scene, is_picture, is_read_from_pixels
from theia_grounding.meaning.likeness import (
    Offer,
    differs_in_harm,
    is_opposite,
    is_other_label,
    text_of,
)
from theia_grounding.types import Control

_LEAST_ORDER, _NEARLY = 0.6, 0.85


def is_vetoed(control: Control, offer: Offer, clues: Clues, scene: Scene) -> bool:
    wish = wish_in(clues.description)
    if control.role in {"label", "heading"} or _differs(wish, offer):
        return True
    if wish.may_decide and not is_picture(control):
        return not (control.enabled and _is_as_said(control, wish, scene))
    if NEGATIONS & {*clues.words} or (clues.ordering < _LEAST_ORDER and not wish.may_decide):
        return True  # "Wait until Save is enabled".
    if _lacks_landmark(clues, scene) or is_windows_unasked(control, clues.description):
        return True
    if control.role in CAPTIONED and is_read_from_pixels(control):
        return _is_other_field(control, clues, scene)
    # A command with more or fewer words is another one, and a tree's names are whole.
    return not is_picture(control)


def _is_other_field(field: Control, clues: Clues, scene: Scene) -> bool:
    """Its role or its caption must be said. "Name field" is not Last name, nor the reverse."""
    if scene.controls.index(field) in address_bars(scene):
        return True  # It is the first field of every page, and the rules know it by its names.
    said, caption = set(clues.words), set(words_of(field.name))
    is_asked = any(fit(kind, field) > _NEARLY for kind in clues.kinds) or said & caption
    is_spelt = clues.spelt_name.any()
    if not (is_asked and fit(clues.head.kind, field)) or (is_spelt and caption - said):
        return True
    return Words(clues, scene).lacks_name(field)


def _differs(wish: Wish, offer: Offer) -> bool:
    """In a way that word vectors do not show."""
    said = text_of(wish.words)
    is_harmful = differs_in_harm(said, offer) and wish.may_decide
    return is_harmful or is_opposite(said, offer) or is_other_label(wish.words, offer)


def _is_as_said(control: Control, wish: Wish, scene: Scene) -> bool:
    """It is where and how the rest of the description says."""
    query = replace(wish.query, label=control.name)
    is_kind = fit(query.kind, control) and not query.ordinal
    return bool(is_kind and sifted([Candidate(control, 1.0)], query, scene).left)


def _lacks_landmark(clues: Clues, scene: Scene) -> bool:
    """ "In the row for Payroll", where nothing says Payroll."""
    shown = {word for c in scene.controls for word in words_of(f"{c.name} {c.value}")}
    spelt = set(clues.words_by(clues.spelt).split()) - shown
    return any(
        not spelt.isdisjoint(words_of(relation.anchor)) and not landmarks(relation, scene)
        for relation in clues.head.relations
        if relation.required
    )
