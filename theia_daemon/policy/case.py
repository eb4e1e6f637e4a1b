"""One action on its way through the policy."""

from dataclasses import dataclass

from theia_daemon.link import View
from theia_daemon.models.actions import BaseAction
from theia_daemon.models.receipts import Receipt
from theia_daemon.policy.vocabulary import Finding


@dataclass
class Case:
    action: BaseAction
    view: View
    receipt: Receipt
    in_plan: bool = False
    finding: Finding | None = None
    """What makes it consequential, when that still needs the person's approval."""
    approved: object = None
    """The subject that the person has approved, if any."""
    under_way: bool = False


class ApprovalNeededError(Exception):
    """`subject` identifies the window and control: approval holds for those alone."""

    def __init__(self, subject: object, finding: Finding) -> None:
        super().__init__(finding.category)
        self.subject = subject
        self.finding = finding
