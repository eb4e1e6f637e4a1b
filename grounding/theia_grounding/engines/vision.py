"""What the search needs from a vision model, wherever it runs."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from theia_grounding.model import Answers, Question
from theia_grounding.status import EngineStatus
from theia_grounding.types import GenerationMode, Image

ModelName = Literal["cpp", "openai", "torch"]


@dataclass(frozen=True, slots=True)
class Traits:
    identity: Hashable
    """Changes whenever the same question could get another answer."""
    max_pixels: int
    default_side: int
    grid: int
    """The model stretches each side to a multiple of this."""
    one_pass: bool
    """Whether one question may hold several descriptions."""


@dataclass(frozen=True, slots=True)
class ImageQuestions:
    image: Image
    questions: tuple[Question, ...]


class VisionEngine(Protocol):
    """Thread-safe. All but `status` and `close` may raise GroundingError."""

    @property
    def name(self) -> ModelName: ...

    def suits_ladder(self) -> bool:
        """Whether it is set up, and fast enough to be used without being named."""

    def traits(self) -> Traits: ...

    def ask(
        self, requests: Sequence[ImageQuestions], mode: GenerationMode, max_new_tokens: int
    ) -> list[Answers]:
        """One Answers for each image. Images and questions may be answered in parallel."""

    def warm(self) -> None: ...

    def status(self) -> EngineStatus:
        """Never blocks."""

    def close(self) -> None: ...
