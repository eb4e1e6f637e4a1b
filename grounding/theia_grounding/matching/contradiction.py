"""Checks a model's answer against what is known to be there, since models answer for anything."""

from __future__ import annotations

from collections.abc import Sequence

from theia_grounding.icons.vocabulary import concepts_for
from theia_grounding.language import labels
from theia_grounding.language.lexicon import COMMANDS, PURPOSE_VERBS
from theia_grounding.language.query import Query
from theia_grounding.language.sentences import understand
from theia_grounding.language.tokens import tokenise
from theia_grounding.matching.choice import choose_in
from theia_grounding.matching.roles import FIELDS_AND_COMBOS, fit
from theia_grounding.matching.scene import Scene
from theia_grounding.types import Box, Control

_LEGIBLE = 0.85
_LONGEST_LABEL = 4


def contradicts(description: str, box: Box, controls: Sequence[Control]) -> bool:
    """Whether the control under the box's centre is plainly not the one described.

    A description that gives no label ("the photo of a cat") contradicts nothing, and neither
    does a place where nothing can be read.
    """
    x, y = box.center
    under = [c for c in controls if c.box.grow(3).contains(x, y) and fit("any", c)]
    queries = understand(description)
    if not under or not queries:
        return False
    bounds = box
    for control in controls:
        bounds = bounds.union(control.box)
    hit = choose_in(Scene(controls, bounds), description)
    meant = (hit.control,) if hit.control else hit.candidates if hit.status == "ambiguous" else ()
    if any(m in under or m.box.contains(x, y) or _is_caption(m, under) for m in meant):
        return False
    named = [c for c in under if len(labels.key_of(c.name)) > 1 and c.confidence >= _LEGIBLE]
    if not named:
        return False
    control = min(named, key=lambda each: each.box.area)
    if meant:
        return True
    query = min((q for q in queries if q.label), key=lambda q: len(q.label), default=None)
    return query is not None and _names_another(query, control, description)


def _is_caption(meant: Control, under: Sequence[Control]) -> bool:
    return any(
        control.parent == meant.key != "" and control.name == meant.name for control in under
    )


def _names_another(query: Query, control: Control, description: str) -> bool:
    wanted, shown = labels.words_of(query.label), labels.words_of(control.name)
    if control.role == "icon":
        concepts = concepts_for(query.label)
        return bool(concepts) and control.name not in concepts
    if labels.has_ideographs(control.name) != labels.has_ideographs(query.label):
        return False  # The model may know a translation that the glossary does not.
    if wanted == shown:
        return not fit(query.kind, control) or any(r.required for r in query.relations)
    if query.kind in ("field", "box") and control.role in FIELDS_AND_COMBOS:
        return bool(control.name) and not set(wanted) & set(shown) and "search" not in wanted
    spelt_out = not query.label.islower() or query.label in _quotations(description)
    is_command = bool(wanted) and wanted[0] in COMMANDS | PURPOSE_VERBS
    is_control = query.kind in ("button", "menu", "tab", "link", "checkbox", "radio", "field")
    return len(wanted) <= _LONGEST_LABEL and (spelt_out or is_command or is_control)


def _quotations(description: str) -> list[str]:
    return [token.text for token in tokenise(description) if token.quoted]
