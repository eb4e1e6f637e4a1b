"""Batches and workflows, in THEIA's shapes."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from theia_daemon.models.actions import Action
from theia_daemon.models.base import (
    WHOLE,
    Answer,
    Area,
    FrameChoice,
    InlineImage,
    Request,
    WantedImage,
)
from theia_daemon.models.locating import (
    EngineOptions,
    LocateResult,
    Observation,
    OptionalTargets,
    TargetResult,
)
from theia_daemon.models.receipts import Outcome, Receipt
from theia_grounding.types import Mode

MAX_STEPS = 12
MAX_STAGES = 8
MAX_WORKFLOW_STEPS = 48
PLAN_ACTIONS = frozenset(
    {
        "move", "move_relative", "click", "double_click", "type", "press", "scroll",
        "focus_window", "wait", "set_value", "insert_text", "toggle", "select", "expand",
        "collapse", "scroll_into_view", "select_text",
    }
)  # fmt: skip

_EXAMPLE: Any = {
    "targets": [{"id": "name", "description": "Name field"}],
    "static_screen": True,
    "steps": [
        {"action": "click", "target_id": "name"},
        {"action": "type", "text": "Quarterly report"},
        {"action": "press", "keys": "tab"},
    ],
}


class BaseStage(Area, EngineOptions):
    targets: OptionalTargets = Field(default_factory=list)
    """All are found before the first step."""
    steps: Annotated[list[Action], Field(max_length=MAX_STEPS)] = Field(default_factory=list)
    static_screen: bool = True
    """False: a step's own `target` is looked for only when that step is reached."""
    locate_mode: Mode | None = None

    @model_validator(mode="after")
    def _targets_fit_steps(self) -> Self:
        if self.targets and self.steps and not self.static_screen:
            raise ValueError("static_screen must be true with targets; else use a stage per screen")
        declared = {None, *(target.id for target in self.targets)}
        for index, step in enumerate(self.steps):
            if step.place and step.place.target_id not in declared:
                raise ValueError(f"steps[{index}].target_id is not the id of one of the targets")
        return self


class Stage(BaseStage):
    locate_options: EngineOptions | None = None
    """THEIA's place for the engine options. Those on the stage itself win."""
    device: Literal["auto", "cuda", "cpu"] | None = None
    """Accepted from THEIA's plans; the daemon's settings choose the device."""


class PlanOptions(Request):
    stop_on_failure: bool = True
    max_duration_ms: Annotated[int, Field(ge=1000, le=120_000), WHOLE] = 120_000
    dry_run: bool = False
    verify: bool = True
    image: WantedImage = None
    """Return the screen after the last step."""


class BatchRequest(BaseStage, FrameChoice, PlanOptions):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    steps: Annotated[list[Action], Field(min_length=1, max_length=MAX_STEPS)]


class WorkflowRequest(PlanOptions):
    model_config = ConfigDict(json_schema_extra={"examples": [{"stages": [_EXAMPLE]}]})

    stages: Annotated[list[Stage], Field(min_length=1, max_length=MAX_STAGES)]

    @model_validator(mode="after")
    def _bounded(self) -> Self:
        if sum(len(stage.steps) for stage in self.stages) > MAX_WORKFLOW_STEPS:
            raise ValueError(f"stages hold more than {MAX_WORKFLOW_STEPS} steps in all")
        return self


PlanStatus = Literal["ok", "blocked", "stopped"]


class Failure(Answer):
    code: str
    detail: str
    remedy: str


class StepResult(Answer):
    index: int
    action: str
    outcome: Outcome
    receipt: Receipt
    error: Failure | None = None


class BatchResult(Answer):
    status: PlanStatus = "ok"
    """`blocked`: refused before any step ran. `stopped`: a step failed."""
    planned_steps: int
    executed_steps: int = 0
    stopped_at: int | None = None
    """The first step that failed or was refused."""
    duration_ms: float = 0
    steps: list[StepResult] = Field(default_factory=list)
    resolved_targets: list[TargetResult] = Field(default_factory=list)
    locate_batch: LocateResult | None = None
    image: InlineImage | None = None


class StageResult(BatchResult):
    index: int
    observation: Observation | None = None
    error: Failure | None = None


class WorkflowResult(Answer):
    status: PlanStatus = "ok"
    planned_stages: int
    executed_stages: int = 0
    executed_actions: int = 0
    captures: int = 0
    stopped_stage: int | None = None
    duration_ms: float = 0
    stages: list[StageResult] = Field(default_factory=list)
    image: InlineImage | None = None
