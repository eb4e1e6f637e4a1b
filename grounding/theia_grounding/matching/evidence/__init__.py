"""Measures of how well each control fits a description, for the ranking to weigh."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from theia_grounding.language.clues import Clues, clues_in
from theia_grounding.matching.evidence.looks import Looks
from theia_grounding.matching.evidence.places import Places
from theia_grounding.matching.evidence.traits import traits_of
from theia_grounding.matching.evidence.words import Words
from theia_grounding.matching.offers import is_same, offer_of, offers_for
from theia_grounding.matching.roles import CAPTIONED, FIELDS_AND_COMBOS, TICKS, fit
from theia_grounding.matching.scene import Scene, is_picture
from theia_grounding.meaning.likeness import Offer
from theia_grounding.meaning.vectors import Vectors
from theia_grounding.types import Control, Hit

_NEAREST, _MOST = 14, 48


@dataclass(frozen=True, slots=True)
class Evidence:
    offers: list[tuple[Control, Offer]]
    rows: Vectors
    """The measures of each offer."""


def evidence_for(description: str, scene: Scene, ruled: Hit) -> Evidence:
    """`ruled` is what the rules made of it."""
    clues = clues_in(description)
    offers = offers_for(scene)
    words, looks = Words(clues, scene), Looks(clues, scene)
    places = Places(clues, scene, [control for control, _ in offers])
    by_words = sorted(offers, key=lambda pair: -words.promise(*pair) - looks.promise(pair[0]))
    # What has no telling name may still be described by where it is.
    rest = (pair for pair in by_words[_NEAREST:] if _may_be_placed(pair[0], clues))
    placed = sorted(rest, key=lambda pair: -places.promise(pair[0]))
    offers = [*by_words[:_NEAREST], *placed][:_MOST]
    chosen = [ruled.control] if ruled.control else ruled.candidates * (ruled.status == "ambiguous")
    offers = [
        *((control, offer_of(control, scene)) for control in chosen),
        *(pair for pair in offers if not any(is_same(pair[0], control) for control in chosen)),
    ]
    words.among([offer for _, offer in offers])
    rows = [
        [
            *words.measures(control, offer),
            *looks.measures(control),
            *places.measures(control),
            *traits_of(control, scene),
            *_kinds(control, clues),
            *_verdict(ruled, is_chosen=number < len(chosen)),
        ]
        for number, (control, offer) in enumerate(offers)
    ]
    return Evidence(offers, np.array(rows, np.float32))


def _may_be_placed(control: Control, clues: Clues) -> bool:
    is_wordless = is_picture(control) or control.role in CAPTIONED
    is_asked = any(fit(kind, control) > 0.95 for kind in clues.kinds) and control.role != "text"
    has_place = clues.placing.max(initial=0) > 0.5 or clues.head.ordinal
    return bool(is_wordless or is_asked) if has_place else is_asked and not control.name


def _verdict(ruled: Hit, *, is_chosen: bool) -> list[float]:
    doubt = np.log(1 - (ruled.confidence or 0))
    is_found, is_tied = ruled.status == "found", ruled.status == "ambiguous"
    return [is_found, is_chosen * is_found, is_tied, is_chosen * is_tied, doubt, doubt * is_chosen]


def _kinds(control: Control, clues: Clues) -> list[float]:
    kind, role = clues.head.kind, control.role
    fits = [fit(each, control) for each in clues.kinds] or [0.5]
    return [
        fit(kind, control),
        fit(kind, control) == 0,
        max(fits),
        max(fits) > 0.95,
        kind == "any",
        kind == "icon",
        kind == "button",
        kind in ("field", "box", "combo"),
        kind in ("checkbox", "radio", "switch"),
        kind in ("menu", "tab", "item", "link", "text"),
        role == "text",
        role == "combobox",
        role == "slider",
        not control.enabled,
        clues.head.checked is not None and control.checked is (not clues.head.checked),
        clues.typing,
        clues.typing * (role in FIELDS_AND_COMBOS),
        clues.ticking * (role in TICKS),
        clues.head.vague,
        clues.is_purpose,
        np.log1p(len(clues.words)),
    ]
