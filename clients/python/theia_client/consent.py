"""Asking a person about a consequential action, so that their yes covers what they were shown."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from theia_client.errors import error_for

if TYPE_CHECKING:
    from theia_client.client import Theia
    from theia_client.types import Receipt

# Never text or value: what is typed stays out of prompts.
_SHOWN_FIELDS = ("keys", "key", "command", "path", "option")


class Question(NamedTuple):
    text: str
    """Names the control that is really there, since a description may mislead."""
    active_window: int | None


def question_about(client: Theia, action: Mapping[str, Any]) -> Question:
    """Rehearses the action. Raises if it would fail even with a yes."""
    rehearsal = {"confirm": True, "dry_run": True, "image": None, "idempotency_key": None}
    receipt = client.act(**{**action, **rehearsal})
    policy, words = receipt.get("policy"), [action["action"].replace("_", " ")]
    words += [repr(action[name]) for name in _SHOWN_FIELDS if action.get(name)]
    if policy and "role" in policy:
        words.append(f"on the {policy['role']} {policy.get('label', '')!r}")
    elif "target" in receipt:
        words.append("at {x},{y}".format(**receipt["target"]["center"]))
    if "window" in receipt:
        words.append(f"in the window {receipt['window']['title']!r}")
    if policy and "consequence" in policy:
        words.append(f"({policy['consequence']})")
    active = receipt.get("active_window")
    return Question(f"Allow this: {' '.join(words)}?", active["id"] if active else None)


def act_as_agreed(client: Theia, action: Mapping[str, Any], agreed: Question) -> Receipt:
    """The person may have gone to another window to answer, and the screen may have changed."""
    active = client.act("get_active_window").get("active_window")
    if agreed.active_window is not None and (not active or active["id"] != agreed.active_window):
        client.focus_window(agreed.active_window)
    if question_about(client, action).text != agreed.text:
        raise error_for(
            "approval_mismatch",
            "What is there has changed since the person was asked.",
            "Look again, then ask again.",
            status=409,
            outcome="refused",
        )
    return client.act(**{**action, "confirm": True})
