"""Ranks controls by all that a description says, where the rules give no answer or a rash one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from theia_grounding.language.clues import clues_in, is_sentence
from theia_grounding.language.lexicon import ORDINALS
from theia_grounding.language.wishes import wish_in
from theia_grounding.matching.bars import address_bars
from theia_grounding.matching.choice import MOST_CANDIDATES, choose_in
from theia_grounding.matching.evidence import evidence_for
from theia_grounding.matching.icon_scores import OF_WINDOW
from theia_grounding.matching.offers import is_same
from theia_grounding.matching.scene import Scene, is_picture, is_unknown
from theia_grounding.matching.vetoes import is_vetoed
from theia_grounding.matching.wording import kind_of, label_of, quoted
from theia_grounding.meaning.ranking import FILE, ranking_in
from theia_grounding.types import Control, Hit

SURE, _SURE_OF_A_PURPOSE = 0.8, 0.7
"""The chances at which the ranking decides. The lower is for a purpose that a label serves."""
RASH, _RIVAL = 0.35, 0.2
"""It overrules the rules below the first, if some other control has the second."""
MOST = 5
_SPELT_ALIKE = 3
_FAINT, _DOUBTFUL, _SUREST = 0.005, 0.5, 0.95
_COUNTING = [word for word, number in ORDINALS.items() if word.isalpha() and number > 0]


def reviewed(scene: Scene, description: str, hit: Hit) -> Hit:
    """The rules' answer from pixels, unless the ranking doubts it. Else candidates get chances."""
    if not is_open(description, hit):
        return hit
    ranked = _ranked(description, scene, hit)
    if hit.status == "ambiguous":
        return replace(hit, candidates=tuple(_with_chance(c, ranked) for c in hit.candidates))
    if hit.control and _is_rash(hit.control, ranked, scene):
        reason = "what has that name does not fit the rest of the description"
        hit = Hit("not_found", reason=reason, withdrawn=hit.control)
    return _with_near_matches(scene, description, hit, ranked)


def _with_chance(control: Control, ranked: dict[Control, float]) -> Control:
    chance = max((p for other, p in ranked.items() if is_same(other, control)), default=0.0)
    return replace(control, confidence=chance)


def _is_rash(answer: Control, ranked: dict[Control, float], scene: Scene) -> bool:
    """Without a rival, a low chance may only show that the rules know more, such as a language."""
    there = [each for each in ranked if each == answer or _is_on(answer, each)]
    apart = {*there, *(scene.controls[number] for number in address_bars(scene))}
    has_rival = any(chance > _RIVAL for other, chance in ranked.items() if other not in apart)
    return sum(map(ranked.__getitem__, there)) < RASH and (has_rival or is_picture(answer))


def _is_on(part: Control, button: Control) -> bool:
    return button.role == "button" and button.box.contains(*part.box.center)


def is_open(description: str, hit: Hit) -> bool:
    """A label in a few words leaves nothing to weigh."""
    return hit.status == "not_found" or is_sentence(description)


def suggest(scene: Scene, description: str, hit: Hit) -> Hit:
    """Gives a refusal its near matches, each with its chance and a description that finds it."""
    return reviewed(scene, description, hit) if hit.status == "not_found" else hit


def by_meaning(hit: Hit, description: str) -> Hit:
    """A refusal's first near match, if that is sure and has no rival."""
    if hit.status != "not_found" or not hit.candidates:
        return hit
    first, *others = hit.candidates
    if first.confidence < _enough(first, description) or any(
        other.confidence > _DOUBTFUL for other in others
    ):
        return hit
    reason = "it was chosen by meaning, looks and place, as no control has that name"
    return Hit("found", first, first.source, min(first.confidence, _SUREST), reason=reason)


def settled(hit: Hit, description: str) -> Hit:
    """Of reviewed rivals, the one that the rest of a sentence singles out."""
    likely = [control for control in hit.candidates if control.confidence > _RIVAL]
    are_all_ranked = is_sentence(description) and len(hit.candidates) < MOST_CANDIDATES
    if hit.status != "ambiguous" or not are_all_ranked:
        return hit
    if len(likely) != 1 or likely[0].confidence < SURE:
        return hit
    reason = "of several with that name, it was chosen by looks and place"
    (control,), chance = likely, min(likely[0].confidence, _SUREST)
    return Hit("found", control, control.source, chance, tried=hit.tried, reason=reason)


def _enough(control: Control, description: str) -> float:
    return (
        _SURE_OF_A_PURPOSE if wish_in(description).may_decide and not is_picture(control) else SURE
    )


def _with_near_matches(
    scene: Scene, description: str, hit: Hit, ranked: dict[Control, float]
) -> Hit:
    if hit.status != "not_found":
        return hit
    # A name that is not there is more often misspelt or cut short than reworded.
    is_name = not wish_in(description).may_decide and max(ranked.values(), default=0) < SURE
    alike = _without_captions(hit.candidates)[:_SPELT_ALIKE] if is_name else ()
    near: list[Control] = []
    for control in (*alike, *ranked):
        if len(near) < MOST and not any(is_same(control, other) for other in near):
            likely = _with_chance(control, ranked)
            if likely.confidence >= _least_chance(control, scene):
                near.append(replace(likely, found_by=_wording(control, scene)))
    return replace(hit, candidates=tuple(near))


def _least_chance(control: Control, scene: Scene) -> float:
    """For it to be suggested. Most guesses at a picture are not worth it."""
    if is_unknown(control) or not _label(control, scene):
        return _RIVAL
    return _FAINT if is_picture(control) else 0


def _without_captions(controls: Sequence[Control]) -> list[Control]:
    """A field is suggested in place of the words beside it."""
    named = [control for control in controls if control.role != "label"]
    return [c for c in controls if c in named or not any(is_same(c, each) for each in named)]


def _ranked(description: str, scene: Scene, ruled: Hit) -> dict[Control, float]:
    """The likeliest first."""
    evidence, clues = evidence_for(description, scene, ruled), clues_in(description)
    ranked: dict[Control, float] = {}
    chances = ranking_in(FILE).chances(evidence.rows, clues.words)
    for (control, _), chance in zip(evidence.offers, chances, strict=True):
        ranked[control] = ranked.get(control, 0) + chance
    for control, offer in evidence.offers:
        if ranked[control] > _DOUBTFUL and is_vetoed(control, offer, clues, scene):
            ranked[control] = _DOUBTFUL
    return dict(sorted(ranked.items(), key=lambda pair: -pair[1]))


def _label(control: Control, scene: Scene) -> str:
    return label_of(replace(control, name=scene.wording(scene.controls.index(control))))


def _wording(control: Control, scene: Scene) -> str:
    for description in _wordings(control, scene):
        hit = choose_in(scene, description)
        if hit.control and is_same(hit.control, control):
            return description
    return ""


def _wordings(control: Control, scene: Scene) -> Iterator[str]:
    if is_unknown(control):
        return
    label, kind = _label(control, scene), kind_of(control.role)
    named = f"{label} icon" if control.role == "icon" else f"{quoted(label)} {kind}".strip()
    yield named
    if control.description == OF_WINDOW:
        yield OF_WINDOW
    yield from (f"the {nth} {named}" for nth in _COUNTING)
