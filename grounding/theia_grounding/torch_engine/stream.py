"""One question's answer as it grows: which tokens to accept, when to stop, what they mean.

A parallel step predicts a block of six tokens, enough for `<box>`, four coordinates and `</box>`.
The thresholds are those of the model's published decoding.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from theia_grounding.model import Detection, Question
from theia_grounding.types import GenerationMode, GroundingError

BLOCK = 6
NONE, END, BOX, BOX_END, REF, REF_END = 4064, 151645, 151668, 151669, 151672, 151673
MASK, NULL = 151676, 152678
COORDINATES = range(151677, 152678)
"""The tokens for 0 to 1000 thousandths of the image."""
WATCHED = (NONE, END, BOX, BOX_END, REF, NULL)
RANKED = 5
_NOISE = 1e-6


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the model expects at one position."""

    ranked: Sequence[int]
    """The likeliest tokens, best first."""
    chance: dict[int, float]
    """Of each ranked and each watched token."""
    certainty: float
    """The chance of the best coordinate and its neighbours, which mean the same place."""


@dataclass(frozen=True, slots=True)
class _BoxSpan:
    """What stands between `<box>` and `</box>`."""

    start: int
    label: tuple[int, ...]
    numbers: tuple[int, ...]
    confidence: float
    closed: bool
    says_none: bool


class Stream:
    def __init__(self, question: Question, mode: GenerationMode, max_new_tokens: int) -> None:
        self._question = question
        self._mode = mode
        self._limit = max_new_tokens
        self._certainties: list[float] = []
        self._ended = False
        self.tokens: list[int] = []
        self.parallel = mode != "slow"
        """Whether the next step predicts a block, or one token."""

    @property
    def active(self) -> bool:
        return not self._ended and len(self.tokens) < self._limit

    def accept(self, predictions: Sequence[Prediction]) -> None:
        tokens = self._read_block(predictions) if self.parallel else self._read_one(predictions[0])
        self.tokens += tokens
        self._certainties += [each.certainty for each in predictions[: len(tokens)]]
        if self._mode != "slow" and not self._ended:
            self._stop_if_looping()

    def detections(
        self, width: int, height: int, decode: Callable[[Sequence[int]], str]
    ) -> tuple[Detection, ...]:
        spans = list(self._spans())
        boxes = [span for span in spans if len(span.numbers) == 4]
        # Two numbers without their `</box>` are half of a box, not a point.
        points = [span for span in spans if len(span.numbers) == 2 and span.closed]
        found = (points or boxes) if self._question.output_type == "point" else (boxes or points)
        if not (found or self._ended or any(span.says_none for span in spans)):
            raise GroundingError(
                "engine_failed",
                f"The model gave no answer within {self._limit} new tokens.",
                "Raise max_new_tokens, or shorten the description.",
            )
        return tuple(
            Detection(decode(span.label), _pixels(span.numbers, width, height), span.confidence)
            for span in found
        )

    def _read_one(self, prediction: Prediction) -> list[int]:
        token = prediction.ranked[0]
        if self._mode == "slow":
            self._ended = token == END
        else:
            # Hybrid decoding goes singly only to finish a box that a block left in doubt.
            self.parallel = token == BOX_END
            self._ended = token not in (BOX_END, NONE) and token not in COORDINATES
        return [token]

    def _read_block(self, block: Sequence[Prediction]) -> list[int]:
        best = [each.ranked[0] for each in block]
        if best[0] in (END, NULL):
            self._ended = True
            return []
        # Otherwise the runners-up of a point's padding could be taken for two more coordinates.
        if self._question.output_type == "point" and _is_point(best):
            return best[:4]
        tokens = _as_box(block, wary=self._mode == "hybrid") or _as_label(block) or best
        return self._trim_box(tokens) if tokens[0] == BOX else _trim_text(tokens)

    def _trim_box(self, tokens: list[int]) -> list[int]:
        if tokens[1] == NONE:
            return [BOX, NONE, BOX_END]
        if _is_point(tokens):
            return tokens[:4]
        coordinates = list(takewhile(COORDINATES.__contains__, tokens[1:5]))
        if self._mode == "fast" or (len(coordinates) == 4 and tokens[5] == BOX_END):
            return tokens
        self.parallel = False
        return [BOX, *coordinates]

    def _stop_if_looping(self) -> None:
        """Greedy decoding can repeat a box, or trail slivers along one edge, without end."""
        boxes = [span for span in self._spans() if len(span.numbers) >= 4]
        if len(boxes) < 2:
            return
        before, last = boxes[-2:]
        # Icons in a toolbar are small and aligned too, but each has its own label.
        if len(self._question.descriptions) > 1 and before.label != last.label:
            return
        x1, y1, x2, y2 = last.numbers[:4]
        same_sides = before.numbers[0:4:2] == (x1, x2)
        same_level = before.numbers[1:4:2] == (y1, y2)
        sliver = min(x2 - x1, y2 - y1) < 20
        if (same_sides and same_level) or (sliver and (same_sides or same_level)):
            del self.tokens[last.start :]
            self._ended = True

    def _spans(self) -> Iterator[_BoxSpan]:
        label: tuple[int, ...] = ()
        start = 0
        while start < len(self.tokens):
            end = start
            if self.tokens[start] == REF:
                end = self._find(REF_END, start)
                label = tuple(self.tokens[start + 1 : end])
            elif self.tokens[start] == BOX:
                end = self._find(BOX_END, start)
                yield self._span(start, end, label)
            start = end + 1

    def _find(self, token: int, start: int) -> int:
        return [*self.tokens, token].index(token, start)

    def _span(self, start: int, end: int, label: tuple[int, ...]) -> _BoxSpan:
        places = [n for n in range(start, end) if self.tokens[n] in COORDINATES]
        return _BoxSpan(
            start,
            label,
            numbers=tuple(self.tokens[n] - COORDINATES.start for n in places),
            confidence=min((self._certainties[n] for n in places), default=0.0),
            closed=end < len(self.tokens),
            says_none=self.tokens[start + 1 : end] == [NONE],
        )


def _pixels(numbers: tuple[int, ...], width: int, height: int) -> tuple[float, float, float, float]:
    (x1, y1), (x2, y2) = numbers[:2], numbers[-2:]
    return x1 * width / 1000, y1 * height / 1000, x2 * width / 1000, y2 * height / 1000


def _is_point(tokens: list[int]) -> bool:
    opener, x, y, closer = tokens[:4]
    return (opener, closer) == (BOX, BOX_END) and x in COORDINATES and y in COORDINATES


def _as_box(block: Sequence[Prediction], wary: bool) -> list[int] | None:
    """If `wary`, padding stands in for a coordinate that has a rival far from it."""
    chances = [each.chance for each in block]
    if (
        chances[0][BOX] >= 0.7
        and min(chances[1][NONE], chances[2][BOX_END]) > 0.2
        and min(chances[3][NULL], chances[4][NULL]) > 0.1
    ):
        return [BOX, NONE, BOX_END]
    if sum(chances[5][token] for token in (BOX_END, NULL, END)) < 0.2:
        return None
    coordinates, likeliest = [], 0.0
    for prediction in block[1:5]:
        rivals = [token for token in prediction.ranked[:4] if token in COORDINATES]
        if not rivals:
            return None
        chance = prediction.chance[rivals[0]]
        torn = chance < 0.9 and max(rivals) - min(rivals) > 60
        coordinates.append(NULL if wary and torn else rivals[0])
        likeliest = max(likeliest, chance)
    # Behind a token that is all but certain, the ranking is noise and must not make a box.
    return [BOX, *coordinates, BOX_END] if likeliest > _NOISE else None


def _as_label(block: Sequence[Prediction]) -> list[int] | None:
    words = [[token for token in each.ranked if token not in COORDINATES] for each in block[1:]]
    if block[0].chance[REF] < 0.6 or not all(words):
        return None
    return [REF, *(choices[0] for choices in words)]


def _trim_text(tokens: list[int]) -> list[int]:
    text = list(takewhile(NULL.__ne__, tokens))
    return text[:-1] if text[-2:] == [REF_END, REF_END] else text
