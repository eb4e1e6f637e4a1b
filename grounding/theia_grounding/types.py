"""The values that grounding takes and gives. All coordinates are pixels of the Image."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from theia_native.roles import Role

Backend = Literal["auto", "accessibility", "ocr", "cpp", "openai", "torch"]
Source = Literal["remembered", "accessibility", "ocr", "icon", "cpp", "openai", "torch"]
Status = Literal["found", "not_found", "ambiguous", "error"]
Mode = Literal["exact", "one_pass", "auto"]
Strategy = Literal["auto", "direct", "refine", "coarse_refine", "point_refine"]
GenerationMode = Literal["hybrid", "slow", "fast"]


class GroundingError(Exception):
    """An engine failed or is missing; never a way to say "not found".

    Codes: engine_unavailable, engine_failed, engine_timeout, out_of_memory, busy.
    """

    def __init__(self, code: str, message: str, remedy: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.remedy = remedy


@dataclass(frozen=True, slots=True)
class Box:
    """Covers x1 <= x < x2 and y1 <= y < y2."""

    x1: int
    y1: int
    x2: int
    y2: int

    @property
    def width(self) -> int:
        return self.x2 - self.x1

    @property
    def height(self) -> int:
        return self.y2 - self.y1

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def center(self) -> tuple[int, int]:
        return (self.x1 + self.x2) // 2, (self.y1 + self.y2) // 2

    def contains(self, x: float, y: float) -> bool:
        return self.x1 <= x < self.x2 and self.y1 <= y < self.y2

    def is_on(self, other: Box) -> bool:
        """Whether either holds the other's centre."""
        return self.contains(*other.center) or other.contains(*self.center)

    def intersect(self, other: Box) -> Box | None:
        x1, y1 = max(self.x1, other.x1), max(self.y1, other.y1)
        x2, y2 = min(self.x2, other.x2), min(self.y2, other.y2)
        return Box(x1, y1, x2, y2) if x1 < x2 and y1 < y2 else None

    def union(self, other: Box) -> Box:
        x1, y1 = min(self.x1, other.x1), min(self.y1, other.y1)
        return Box(x1, y1, max(self.x2, other.x2), max(self.y2, other.y2))

    def shift(self, dx: int, dy: int) -> Box:
        return Box(self.x1 + dx, self.y1 + dy, self.x2 + dx, self.y2 + dy)

    def grow(self, margin: int) -> Box:
        return Box(self.x1 - margin, self.y1 - margin, self.x2 + margin, self.y2 + margin)


@dataclass(frozen=True, slots=True)
class Image:
    pixels: NDArray[np.uint8]
    """Height x width x 4, C-contiguous BGRX, never written to. X has no meaning."""
    key: str
    """A hash of the size and pixels: equal keys mean equal images."""

    @classmethod
    def of(cls, pixels: NDArray[np.uint8]) -> Image:
        # Imported here so that a model worker's interpreter does not need it.
        from xxhash import xxh3_128_hexdigest

        pixels = np.ascontiguousarray(pixels)
        return cls(pixels, f"{pixels.shape[1]}x{pixels.shape[0]}-{xxh3_128_hexdigest(pixels.data)}")

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.pixels.shape[1], self.pixels.shape[0])

    def crop(self, box: Box) -> Image:
        return Image.of(self.pixels[box.y1 : box.y2, box.x1 : box.x2])


@dataclass(frozen=True, slots=True)
class Control:
    """Something on the screen, from an accessibility tree, from pixels or from a model."""

    role: Role
    name: str
    """What it is called: for a field, its label or placeholder and never its content."""
    box: Box
    value: str = ""
    description: str = ""
    confidence: float = 1.0
    enabled: bool = True
    key: str = ""
    """The caller's own identifier, handed back untouched."""
    parent: str = ""
    """Key of the control that holds it."""
    source: Source = "accessibility"
    """What found it. A caller's own controls are those of a tree."""
    found_by: str = ""
    """On a near match, a description that finds it. `confidence` is then that it was meant."""
    checked: bool | None = None
    """Of a tick box, radio button or switch in pixels. None where they leave a doubt."""
    likenesses: tuple[tuple[str, float], ...] = field(default=(), compare=False, repr=False)
    """Of an icon in pixels: what it may show, each with its chance, the likeliest first."""


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    box: Box
    confidence: float
    letters: tuple[float, ...] = field(default=(), compare=False)
    """Roughly the x of each character's middle. Empty where that is not known."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What the pixels of an image show."""

    texts: tuple[Text, ...]
    controls: tuple[Control, ...]


@dataclass(frozen=True, slots=True)
class Hit:
    """The answer for one description."""

    status: Status
    control: Control | None = None
    """Set when found. Its box's centre is the point to click."""
    source: Source | None = None
    confidence: float | None = None
    """The estimated chance that it is right; None when the engine gives no score."""
    candidates: tuple[Control, ...] = ()
    """The rivals when ambiguous; near matches when not found."""
    tried: tuple[Source, ...] = ()
    reason: str = ""
    withdrawn: Control | None = None
    """When not found: what has the name, but does not fit the rest of the description."""


@dataclass(frozen=True, slots=True)
class LocateOptions:
    """None means the configured default."""

    backend: Backend = "auto"
    mode: Mode = "exact"
    strategy: Strategy = "auto"
    cross_check: bool = False
    """Check a named model's answer against the text and tree, as the ladder always does."""
    output_type: Literal["point", "box"] | None = None
    generation_mode: GenerationMode | None = None
    max_side: int | None = None
    refine_max_side: int | None = None
    refine_pad: int | None = None
    point_refine_radius: int | None = None
    max_new_tokens: int | None = None
    asks_model: bool = True
    """False ends the ladder before its model."""
    by_meaning: bool = True
    """False takes a description at its word, as a wait for "the file was saved" must."""


@dataclass(frozen=True, slots=True)
class Located:
    hits: tuple[Hit, ...]
    """One for each description, in order."""
    mode_used: str = "exact"
    """exact, one_pass, exact_adaptive, one_pass_adaptive or exact_fallback."""
    label_mapping_valid: bool = True
    cached: bool = False
    timing: dict[str, float] = field(default_factory=dict)
    """Milliseconds by phase."""
