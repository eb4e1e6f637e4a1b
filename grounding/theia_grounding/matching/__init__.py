"""Picks the control that a description means."""

from collections.abc import Sequence

from theia_grounding.types import Box, Control, Hit


def choose(description: str, controls: Sequence[Control], bounds: Box) -> Hit:
    noise = {"the", "click", "button", "field", "checkbox"}
    wanted = [w.strip("'\"") for w in description.lower().split() if w not in noise]
    found = [c for c in controls if c.name.lower().strip(":.").split() == wanted]
    if len(found) == 1:
        return Hit("found", found[0], confidence=0.9)
    return Hit("ambiguous" if found else "not_found", candidates=tuple(found))


def contradicts(description: str, box: Box, controls: Sequence[Control]) -> bool:
    under = [c for c in controls if c.name and c.box.contains(*box.center)]
    return bool(under) and choose(description, under, box).status == "not_found"
