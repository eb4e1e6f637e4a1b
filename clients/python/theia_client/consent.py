"""Asking a person about a consequential action. The daemon words the question and holds to it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from theia_client.client import Theia
    from theia_client.types import Receipt


class Question(NamedTuple):
    text: str
    """Names the control that is really there, since a description may mislead."""
    active_window: int | None


def question_about(client: Theia, action: Mapping[str, Any]) -> Question:
    """Rehearses the action. Raises if it would fail even with a yes."""
    rehearsal = {"confirm": True, "dry_run": True, "image": None, "idempotency_key": None}
    question = client.act(**{**action, **rehearsal})["question"]
    return Question(question["text"], question.get("active_window"))


def act_as_agreed(client: Theia, action: Mapping[str, Any], agreed: Question) -> Receipt:
    """Raises ConflictError if what is there has changed since the question."""
    return client.act(**{**action, "confirm": True, "agreed": agreed._asdict()})
