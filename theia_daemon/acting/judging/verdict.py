"""What a judge says, and the judgement that pointer, keys and the tree have in common."""

from collections.abc import Iterator
from dataclasses import dataclass

from theia_daemon.acting.context import Context
from theia_daemon.finding.receiver import Receiver
from theia_daemon.policy.policy import Policy
from theia_daemon.policy.vocabulary import Finding
from theia_native.desktop import Window


@dataclass(frozen=True)
class Verdict:
    window: Window | None
    """The one that will get the input."""
    receiver: Receiver | None = None
    """None where it only moves or arranges, or the policy reads nothing."""
    finding: Finding | None = None
    """What makes it consequential."""


Verdicts = Iterator[Verdict]
"""The gate acts on each as it comes. A judge raises if the input would miss its place."""


def activation(
    context: Context, policy: Policy, window: Window | None, receiver: Receiver, opens: bool = False
) -> Verdict:
    finding = policy.of_activation(receiver, opens)
    if finding is None and receiver.menus and receiver.role != "menu":
        finding = policy.of_menu_path([*receiver.menus, receiver.label])
    if finding is None and policy.is_assent(receiver):
        finding = policy.of_question(context.inspector.question(window, receiver))
    return Verdict(window, receiver, finding)
