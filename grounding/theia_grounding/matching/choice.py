"""Chooses the one control that a description means, or says why there is none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rapidfuzz import fuzz, process

from theia_grounding.language.labels import key_of
from theia_grounding.language.query import Query, Relation
from theia_grounding.language.sentences import understand
from theia_grounding.matching import geometry
from theia_grounding.matching.candidates import SURE, candidates_for, distinct
from theia_grounding.matching.captions import ends_in_colon
from theia_grounding.matching.geometry import Candidate, leaders
from theia_grounding.matching.qualifiers import Sieve, anchors_of
from theia_grounding.matching.roles import fit
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box, Control, Hit

_MARGIN, _UNCHECKED_MARGIN, _ANY_ROLE = 0.07, 0.11, 0.21
_COUNTED_ALIKE = 0.13
MOST_CANDIDATES = 8
_NEAR_MATCH = 68


def choose(description: str, controls: Sequence[Control], bounds: Box) -> Hit:
    """The caller fills in `source` and `tried`."""
    return choose_in(Scene(controls, bounds), description)


def choose_in(scene: Scene, description: str) -> Hit:
    queries = understand(description)
    best, reason = _best(queries, scene)
    if len(best) == 1 and _is_stray_caption(best[0].control, queries):
        best, reason = [], "that is the caption of a control that could not be made out"
    if len(best) == 1:
        return Hit("found", best[0].control, confidence=_confidence(best[0].score))
    if best:
        rivals = tuple(each.control for each in geometry.reading_order(best))
        reason = f"{len(rivals)} controls fit equally well"
        return Hit("ambiguous", candidates=rivals[:MOST_CANDIDATES], reason=reason)
    return Hit("not_found", candidates=_near_matches(queries, scene), reason=reason)


def _is_stray_caption(control: Control, queries: Sequence[Query]) -> bool:
    is_caption = control.role == "label" and ends_in_colon(control)
    return is_caption and is_read_from_pixels(control) and all(q.kind != "text" for q in queries)


def _confidence(score: float) -> float:
    """From 0.99 for the very name and role down to 0.75 for the loosest match that is taken."""
    return round(0.99 - 0.24 * ((1 - min(score, 1)) / (1 - SURE)) ** 2, 3)


def _best(
    queries: Sequence[Query], scene: Scene, margin: float = _MARGIN
) -> tuple[list[Candidate], str]:
    reason = "no control has that name and role"
    fallback: list[Candidate] = []
    for loose in (False, True):
        for query in queries:
            named = candidates_for(query, scene, loose)
            if not named:
                continue
            placed = _placed(named, query, scene, margin)
            if not placed:
                reason = "no control of that name is where the description says"
            elif any(_is_decisive(each, query) for each in placed):
                return placed, ""
            elif not fallback or (_is_pictured(placed[0]) and not _is_pictured(fallback[0])):
                fallback = placed
        if fallback:
            break
    return fallback, reason


def _is_decisive(candidate: Candidate, query: Query) -> bool:
    """A heading "Search box" gives way to the box, and a cross to a button that says Close."""
    if _is_pictured(candidate):
        is_placed = any(relation.required for relation in query.relations)
        return query.kind == "icon" or bool(query.aliases) or (is_placed and query.label.islower())
    return candidate.control.role not in {"label", "heading"}


def _is_pictured(candidate: Candidate) -> bool:
    return candidate.control.role == "icon" or (candidate.is_synonym and _is_in_tree(candidate))


def _is_in_tree(candidate: Candidate) -> bool:
    return not is_read_from_pixels(candidate.control)


def sifted(candidates: list[Candidate], query: Query, scene: Scene) -> Sieve:
    return Sieve(candidates, query, scene, partial(_of_any_role, scene))


def landmarks(relation: Relation, scene: Scene) -> list[Box]:
    return anchors_of(relation, scene, partial(_of_any_role, scene))


def _of_any_role(scene: Scene, queries: Sequence[Query]) -> list[Control]:
    return [each.control for each in _best(queries, scene, _ANY_ROLE)[0]]


def _placed(
    candidates: list[Candidate], query: Query, scene: Scene, margin: float
) -> list[Candidate]:
    """The best of the candidates that are where the query says."""
    alike = [each for each in candidates if each.is_synonym == candidates[0].is_synonym]
    if query.among_several and len(alike) < 2:
        return []
    sieve = sifted(candidates, query, scene)
    candidates = sieve.left
    if sieve.unchecked:
        margin = max(margin, _UNCHECKED_MARGIN)
    if query.ordinal:
        ordered = geometry.reading_order(_namesakes(leaders(candidates, _COUNTED_ALIKE), query))
        index = query.ordinal - 1 if query.ordinal > 0 else query.ordinal
        chosen = [ordered[index]] if -len(ordered) <= index < len(ordered) else []
        return [replace(each, score=each.score * 0.93) for each in chosen]
    best = leaders(candidates, margin)
    named = [each for each in best if not each.is_synonym]
    if any(_is_in_tree(each) and _is_decisive(each, query) for each in named):
        best = named
    if query.label[:1].isupper() and not query.label.isupper():
        # Without its capital, the word is more likely the end of a wrapped label.
        best = [each for each in best if not _is_lower_case_text(each.control)] or best
    return best


def _namesakes(candidates: list[Candidate], query: Query) -> list[Candidate]:
    """Synonyms are not counted among the very name. From pixels, they may be misreadings of it."""
    if not query.label or not all(map(_is_in_tree, candidates)):
        return candidates
    return [c for c in candidates if key_of(c.control.name) == key_of(query.label)] or candidates


def _is_lower_case_text(control: Control) -> bool:
    return control.role == "text" and control.name.islower()


def _near_matches(queries: Sequence[Query], scene: Scene) -> tuple[Control, ...]:
    likeness: dict[int, float] = {}
    labels = [query.label for query in queries if query.kind != "any"] or [q.label for q in queries]
    for key in {key_of(label) for label in labels[-3:]} - {""}:
        for shown, score, number in process.extract(
            key, scene.keys, scorer=fuzz.WRatio, score_cutoff=_NEAR_MATCH, limit=8
        ):
            if len(shown) > 2 and fit("any", scene.controls[number]):
                likeness[number] = max(score + fuzz.ratio(key, shown), likeness.get(number, 0))
    ranked = distinct([Candidate(scene.controls[n], score) for n, score in likeness.items()])
    return tuple(each.control for each in ranked[:5])
