"""Recordings of a window or region."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from theia_daemon.models.base import WHOLE, XY, Answer, Area, Region
from theia_daemon.models.receipts import Outcome


class RecordingRequest(Area):
    """The primary monitor unless another area is named."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"max_seconds": 1}]})

    fps: Annotated[float, Field(ge=0.2, le=10)] = 4
    max_seconds: Annotated[float, Field(gt=0, le=600)] = 60
    max_side: Annotated[int, Field(ge=64, le=1920), WHOLE] = 1280


class RecordedFrame(Answer):
    index: int
    at_ms: int
    area: Region


class RecordedAction(Answer):
    at_ms: int
    action: str
    outcome: Outcome
    point: XY | None = None


class RecordingInfo(Answer):
    recording_id: str
    running: bool
    ended_by: Literal["request", "max_seconds", "size", "error"] | None = None
    error: str | None = None
    duration_ms: int
    bytes: int
    frames: list[RecordedFrame]
    """Only those that differ from the one before."""
    actions: list[RecordedAction]
