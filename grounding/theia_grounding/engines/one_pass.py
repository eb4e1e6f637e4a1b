"""Asking for several targets in one prompt: sorting the answer, and when to rely on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from theia_grounding.engines.views import LabelledBox, distinct
from theia_grounding.prompts import as_text
from theia_native.cache import Cache

_AGREEMENTS_NEEDED = 2
_PAUSE_AFTER_FAILURE = 8
_TRACKED_SETS = 256


@dataclass(frozen=True, slots=True)
class Sorted:
    groups: list[list[LabelledBox]]
    """For each description, those that carry its label."""
    valid: bool
    """Each label came back exactly once, on a place of its own, and no other label did."""


def sort_by_label(descriptions: Sequence[str], boxes: Sequence[LabelledBox]) -> Sorted:
    labels = [_spelling(description) for description in descriptions]
    groups = [
        distinct([each for each in boxes if _spelling(each.label) == label]) for label in labels
    ]
    valid = (
        all(len(group) == 1 for group in groups)
        and all(_spelling(each.label) in labels for each in boxes)
        and len(distinct([group[0] for group in groups])) == len(groups)
    )
    return Sorted(groups, valid)


def _spelling(label: str) -> str:
    return "".join(as_text(label).split()).casefold().rstrip(".")


class TrackRecord:
    """How one pass has fared for each list of descriptions.

    A score counts up: from 0 a trial runs beside the exact prompts, and each agreement adds one.
    A failure sets it below 0, where only exact prompts run until it has climbed back.
    """

    def __init__(self) -> None:
        self._scores: Cache[tuple[str, ...], int] = Cache(_TRACKED_SETS)

    def _score(self, descriptions: tuple[str, ...]) -> int:
        return self._scores.get(descriptions) or 0

    def is_earned(self, descriptions: tuple[str, ...]) -> bool:
        return self._score(descriptions) >= _AGREEMENTS_NEEDED

    def is_paused(self, descriptions: tuple[str, ...]) -> bool:
        return self._score(descriptions) < 0

    def advance(self, descriptions: tuple[str, ...]) -> None:
        self._scores.put(descriptions, self._score(descriptions) + 1)

    def fail(self, descriptions: tuple[str, ...]) -> None:
        self._scores.put(descriptions, -_PAUSE_AFTER_FAILURE)
