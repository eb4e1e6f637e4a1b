"""What a LocateAnything engine offers inside its worker process."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from theia_grounding.types import GenerationMode, Image


@dataclass(frozen=True, slots=True)
class Question:
    descriptions: tuple[str, ...]
    """One, or several to be answered in one pass. Always plain text, never special tokens."""
    output_type: Literal["point", "box"] = "box"


@dataclass(frozen=True, slots=True)
class Detection:
    label: str
    box: tuple[float, float, float, float]
    """x1, y1, x2, y2 in pixels of the image asked about. A point has no width or height."""
    confidence: float | None = None


@dataclass(frozen=True, slots=True)
class Answers:
    detections: tuple[tuple[Detection, ...], ...]
    """One tuple for each question; empty only when the model found nothing."""
    timing: dict[str, float] = field(default_factory=dict)


class Model(Protocol):
    device: str
    """Where it really runs: cpu, cuda:N or mps."""

    def ask(
        self, image: Image, questions: Sequence[Question], mode: GenerationMode, max_new_tokens: int
    ) -> Answers:
        """Raises GroundingError (out_of_memory, engine_failed) rather than answer "nothing"."""
