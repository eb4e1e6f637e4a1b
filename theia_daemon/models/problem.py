"""The body of every answer that is not 2xx."""

from pydantic import ConfigDict

from theia_daemon.models.base import Answer
from theia_daemon.models.locating import TargetResult
from theia_daemon.models.plans import PlanStatus, StageResult, StepResult
from theia_daemon.models.receipts import Outcome, Receipt
from theia_daemon.models.seeing import WindowInfo


class FieldError(Answer):
    field: str
    message: str


class ProblemBody(Answer):
    """RFC 9457 problem details."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "type": "about:blank",
                    "title": "Not Found",
                    "status": 404,
                    "code": "target_not_found",
                    "detail": "No control fits the description.",
                    "remedy": "Look at near_matches, or take a snapshot and use a ref.",
                    "outcome": "refused",
                    "retry_safe": True,
                }
            ]
        }
    )

    type: str = "about:blank"
    title: str
    status: int
    code: str
    """Stable: match on this."""
    detail: str
    remedy: str
    request_id: str | None = None
    errors: list[FieldError] | None = None
    outcome: Outcome | None = None
    retry_safe: bool | None = None
    """Whether sending the whole request again cannot act twice."""
    receipt: Receipt | None = None
    targets: list[TargetResult] | None = None
    windows: list[WindowInfo] | None = None
    """The rivals, when a title fits several."""
    plan_status: PlanStatus | None = None
    steps: list[StepResult] | None = None
    stopped_at: int | None = None
    stages: list[StageResult] | None = None
    stopped_stage: int | None = None
    not_ready: dict[str, str] | None = None
