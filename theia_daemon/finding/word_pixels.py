"""Where words are in a picture of text. The reader gives lines, which are cut at their gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from theia_daemon.seeing.frame import Frame
from theia_grounding.types import Box, Text
from theia_native.geometry import Rect
from theia_native.text_runs import Span, find_spans

_INK = 0.4
"""The share of a line's strongest contrast from which a pixel is ink."""
_BODY = 0.75
"""The share of a line's height that is above its underline."""
_HIGHLIGHT = 12


@dataclass(frozen=True)
class DrawnRun:
    lines: tuple[Rect, ...]
    """Its part of each line. Empty where its words cannot be told from their neighbours."""
    is_exact: bool
    """It begins and ends at spaces. Beside punctuation, an end may be a character off."""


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
    if "_" not in words + (to or ""):  # An underlined space is read as one.
        lines = [
            replace(line, text=line.text.replace("_", " ")) if _is_underlined(frame, line) else line
            for line in lines
        ]
    runs, text = [], "\n".join(line.text for line in lines)
    for start, end in find_spans(text, words, to):
        boxes, position = [], 0
        for line in lines:
            span = max(start - position, 0), min(end - position, len(line.text))
            if span[0] < span[1]:
                boxes.append(_part(frame, line, span))
            position += len(line.text) + 1
        placed = tuple(frame.to_desktop(box) for box in boxes if box and all(boxes))
        runs.append(DrawnRun(placed, not (text[:start][-1:] + text[end : end + 1]).strip()))
    return runs


def _is_underlined(frame: Frame, line: Text) -> bool:
    if "_" not in line.text:
        return False
    strength = contrast(frame, line.box)
    rows = strength[round(_BODY * line.box.height) :] > _INK * strength.max()
    return any(end - start > 2 * line.box.height for row in rows for start, end in _strokes(row))


def contrast(frame: Frame, box: Box) -> NDArray[np.float64]:
    """How far each pixel of a line is from its ground."""
    around = box.grow(1).intersect(frame.image.bounds) or box
    ground = frame.pixels[around.y1 : around.y2, around.x1 : around.x2, :3].reshape(-1, 3)
    patch = frame.pixels[box.y1 : box.y2, box.x1 : box.x2, :3]
    return np.asarray(np.abs(patch - np.median(ground, axis=0)).max(axis=2), np.float64)


def _part(frame: Frame, line: Text, span: Span) -> Box | None:
    box, (start, end) = line.box, span
    if span == (0, len(line.text)):
        return box
    if len(line.letters) != len(line.text):
        return None
    strength = contrast(frame, box)
    # A hook may reach under its neighbour, and an underline joins all.
    ink = strength[: max(1, round(_BODY * box.height))] > _INK * strength.max()
    gaps = [(box.x1 + a, box.x1 + b) for a, b in _strokes(~ink.any(axis=0))]
    left = _gap_before(line, start, gaps)[1] if start else box.x1
    right = _gap_before(line, end, gaps)[0] if end < len(line.text) else box.x2
    return Box(left, box.y1, right, box.y2) if left < right else None


def _gap_before(line: Text, index: int, gaps: Sequence[Span]) -> Span:
    """The blank between that character, or the next that is drawn, and the one before it."""
    text, letters = line.text, line.letters
    before, after = len(text[:index].rstrip()) - 1, len(text) - len(text[index:].lstrip())
    low, high = letters[before], letters[after]
    middle = round((low + high) / 2)
    if after - before > 1:  # A space is the widest one there.
        between = [gap for gap in gaps if gap[1] > low and gap[0] < high]
        start, end = max(between, key=lambda gap: gap[1] - gap[0], default=(middle, middle))
        return (start + 1, end - 1) if end - start > 2 else (start, end)
    near = [gap for gap in gaps if gap[0] - 2 <= middle <= gap[1] + 2]
    return min(near, key=lambda gap: abs(gap[0] - middle), default=(middle, middle))


def _strokes(inked: NDArray[np.bool_]) -> list[Span]:
    edges = np.flatnonzero(np.diff(inked, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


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
    if starts is None or ends is None:
        return False
    return all(-1 <= beyond <= slack for beyond in (first.x - starts[0], ends[1] - last.right))


def _bridged(strokes: Sequence[Span]) -> list[Span]:
    """A letter's stem may keep its colour."""
    joined: list[Span] = []
    for start, end in strokes:
        is_near = joined and start - joined[-1][1] <= 3
        joined.append((joined.pop()[0] if is_near else start, end))
    return joined
