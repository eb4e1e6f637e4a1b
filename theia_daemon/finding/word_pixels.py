"""Where words are in a picture of text. The reader gives lines, which are cut at their gaps."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from theia_daemon.seeing.frame import Frame
from theia_grounding.types import Box, Text
from theia_native.geometry import Rect
from theia_native.text_runs import Span, find_spans

_INK = 0.4
"""The share of a line's strongest contrast from which a pixel is ink."""
_ABOVE_UNDERLINE = 0.75
_NARROWEST, _WIDEST = 0.25, 2.2
"""A word's width for each letter, over that of its line."""
_HIGHLIGHT = 12


@dataclass(frozen=True)
class DrawnRun:
    lines: tuple[Rect, ...]
    """Its part of each line. Empty where its words cannot be told from their neighbours."""


def in_rows(texts: Sequence[Text]) -> list[list[Text]]:
    """From the top, each from the left. A link is read with its sentence too, and is left out."""
    rows: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.box.center[1]):
        if any(o.box.width > text.box.width and o.box.contains(*text.box.center) for o in texts):
            continue
        if rows and text.box.center[1] < rows[-1][0].box.y2:
            rows[-1].append(text)
        else:
            rows.append([text])
    return [sorted(row, key=lambda text: text.box.x1) for row in rows]


def find_drawn(
    frame: Frame, texts: Sequence[Text], words: str, to: str | None = None
) -> list[DrawnRun]:
    lines = [text for row in in_rows(texts) for text in row]
    runs = []
    for start, end in find_spans("\n".join(line.text for line in lines), words, to):
        boxes, position = [], 0
        for line in lines:
            span = max(start - position, 0), min(end - position, len(line.text))
            if span[0] < span[1]:
                boxes.append(_part(frame, line, span))
            position += len(line.text) + 1
        runs.append(DrawnRun(tuple(frame.to_desktop(b) for b in boxes if b and all(boxes))))
    return runs


def contrast(frame: Frame, box: Box) -> NDArray[np.float64]:
    """How far each pixel of a line is from its ground."""
    around = box.grow(1).intersect(frame.image.bounds) or box
    ground = frame.pixels[around.y1 : around.y2, around.x1 : around.x2, :3].reshape(-1, 3)
    patch = frame.pixels[box.y1 : box.y2, box.x1 : box.x2, :3]
    return np.asarray(np.abs(patch - np.median(ground, axis=0)).max(axis=2), np.float64)


def _part(frame: Frame, line: Text, span: Span) -> Box | None:
    box, text = line.box, line.text
    if span == (0, len(text)):
        return box
    strength = contrast(frame, box)
    ink = strength > _INK * strength.max()
    body = ink[: max(1, round(_ABOVE_UNDERLINE * len(ink)))]
    is_underlined = max(map(_longest, ink[len(body) :]), default=0) > 2 * box.height
    words = _words(_strokes((body if is_underlined else ink).any(axis=0)), text.split())
    if words is None:
        return None
    before, after = text[: span[0]], text[span[1] :]
    # Punctuation beside the run is part of its word.
    leads, trails = before.split(" ")[-1], after.split(" ")[0]
    if any(map(str.isalnum, leads + trails)):
        return None
    first = words[len(before.split()) - bool(leads)]
    last = words[len(words) - 1 - len(after.split()) + bool(trails)]
    left = first[min(_count_strokes(leads), len(first) - 1)][0]
    right = last[max(len(last) - 1 - _count_strokes(trails), 0)][1]
    return Box(box.x1 + left, box.y1, box.x1 + right, box.y2) if left < right else None


def _count_strokes(punctuation: str) -> int:
    return sum(2 if mark in '"“”' else 1 for mark in punctuation)


def _strokes(inked: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _longest(inked: NDArray[np.bool_]) -> int:
    return max((end - start for start, end in _strokes(inked)), default=0)


def _words(strokes: Sequence[Span], words: Sequence[str]) -> list[Sequence[Span]] | None:
    """The spaces are the widest gaps, if that gives each word a width that suits its letters."""
    if len(strokes) < len(words):
        return None
    gaps = sorted(range(1, len(strokes)), key=lambda at: strokes[at - 1][1] - strokes[at][0])
    cuts = [0, *sorted(gaps[: len(words) - 1]), len(strokes)]
    drawn = [strokes[start:end] for start, end in pairwise(cuts)]
    widths = [word[-1][1] - word[0][0] for word in drawn]
    pitch = sum(widths) / sum(map(len, words))
    suits = (
        _NARROWEST * (len(word) - 1) <= width / pitch <= _WIDEST * len(word)
        for word, width in zip(words, widths, strict=True)
    )
    return drawn if all(suits) else None


def is_highlighted(before: Frame, after: Frame, run: DrawnRun) -> bool:
    """Whether a new ground begins where the run does, and ends where it ends."""

    def band(line: Rect) -> Span | None:
        row = Rect(before.area.x, line.y, before.area.width, line.height)
        was, now = (frame.cut(row)[:, :, :3].astype(np.int16) for frame in (before, after))
        differs = (np.abs(was - now).max(axis=2) > _HIGHLIGHT).mean(axis=0) > 0.2
        middle, left = (line.center.x - row.x) * before.scale, row.x
        held = (s for s in _bridged(_strokes(differs)) if s[0] <= middle < s[1])
        return next(
            ((left + round(a / before.scale), left + round(b / before.scale)) for a, b in held),
            None,
        )

    first, last = run.lines[0], run.lines[-1]
    starts, ends, slack = band(first), band(last), max(3, first.height // 4)
    return bool(
        starts and ends and abs(starts[0] - first.x) <= slack and abs(ends[1] - last.right) <= slack
    )


def _bridged(strokes: Sequence[Span]) -> list[Span]:
    """A letter's stem may keep its colour."""
    joined: list[Span] = []
    for start, end in strokes:
        is_near = joined and start - joined[-1][1] <= 3
        joined.append((joined.pop()[0] if is_near else start, end))
    return joined
