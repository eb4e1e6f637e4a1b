"""The doctor's report."""

from typing import Literal

from theia_daemon.models.base import Answer
from theia_daemon.models.queries import Query


class DoctorQuery(Query):
    locate: bool = False
    """Also draw a known screen, and check that each installed engine finds its controls."""


class CheckResult(Answer):
    name: str
    status: Literal["pass", "fail", "skip"]
    detail: str
    remedy: str = ""


class DoctorReport(Answer):
    version: Literal[1] = 1
    ok: bool
    """No check failed."""
    checks: list[CheckResult]
