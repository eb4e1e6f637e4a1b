"""Searches inside a container, and among controls that no image shows."""

from collections.abc import Sequence
from functools import reduce

from theia_grounding import matching
from theia_grounding.language.labels import words_of
from theia_grounding.matching.sections import Container, containers
from theia_grounding.types import Box, Control, Hit
from theia_native import roles

NONE = Hit("not_found", reason="no container fits `within`")
_LISTS = ("list", "tree", "table", "tablist")


def one_container(description: str, controls: Sequence[Control], bounds: Box) -> Container | Hit:
    """Or the answer for whatever was to be looked for in it."""
    found = containers(description, matching.Scene(controls, bounds))
    if len(found) > 1:
        rivals = tuple(each.control for each in found)
        return Hit("ambiguous", candidates=rivals, reason=f"{len(found)} containers fit `within`")
    return found[0] if found else NONE


def among(controls: Sequence[Control], description: str, within: str | None) -> Hit:
    held = _held(controls, within)
    return held if isinstance(held, Hit) else matching.choose(description, held, _around(held))


def container(controls: Sequence[Control], description: str, within: str | None) -> Hit:
    """A caption stands for the list that it leads to."""
    held = _held(controls, within)
    found = held if isinstance(held, Hit) else one_container(description, held, _around(held))
    if isinstance(found, Hit):
        return found
    led_to = [c for c in found.members if c.role in _LISTS or c.role in roles.INTERACTIVE]
    first = min(led_to, key=lambda c: (c.box.y1, c.box.x1, c.role not in _LISTS), default=None)
    lists = [c for c in led_to if c.role in _LISTS and first and c.box.intersect(first.box)]
    return Hit("found", lists[0] if lists and not found.control.key else found.control)


def mentioned(controls: Sequence[Control], description: str) -> Control | None:
    """The one with the longest name that stands in the description. It must be the only such."""
    said = f" {' '.join(words_of(description))} "
    names = [(" ".join(words_of(c.name)), c) for c in controls]
    fitting = [(name, c) for name, c in names if len(name) > 1 and f" {name} " in said]
    longest = max((len(name) for name, _ in fitting), default=0)
    best = [control for name, control in fitting if len(name) == longest]
    return best[0] if len({c.role for c in best}) == len(best) > 0 else None


def _held(controls: Sequence[Control], within: str | None) -> Sequence[Control] | Hit:
    found = one_container(within, controls, _around(controls)) if within else None
    return found.members if isinstance(found, Container) else found or controls


def _around(controls: Sequence[Control]) -> Box:
    return reduce(Box.union, (c.box for c in controls)) if controls else Box(0, 0, 1, 1)
