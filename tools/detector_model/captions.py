"""Fits the ranking of captions, and shows how it does on applications that it was not fitted to."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import cv2
import numpy as np
from rapidfuzz import fuzz

from theia_grounding.language.labels import key_of
from theia_grounding.reading.caption_ranking import FILE, candidates
from theia_grounding.reading.changes import CONTEXT
from theia_grounding.reading.naming import SURE
from theia_grounding.reading.page import Page
from theia_grounding.types import Box, Image
from tools.detector_model.screens import Field, Screen
from tools.meaning_model.network import Example, cross_validated, fitted
from tools.screens import application_of, layout_of

_ALIKE, _PAGES, _EPOCHS, _REACH = 75, 200, 16, 360


def train(real: Sequence[Screen], drawn: Sequence[Screen]) -> None:
    pages = [screen for screen in drawn if screen.name.startswith("page-1x")][:_PAGES]
    own: list[Example] = []
    more: list[Example] = []
    for screens, whole in ((real, own), (pages, more)):
        for screen in (each for each in screens if each.fields):
            page, application = _page_of(screen), application_of(screen.name)
            whole += _examples(screen.fields, screen.fields, page, application)
            more += _in_strips(screen.fields, page, application)
    more += own  # Real fields are few, and count twice.
    verdicts = Counter(
        ("right" if each.right[np.argmax(chances)] else "wrong")
        if max(chances) >= SURE
        else ("missed" if each.right.any() else "rightly none")
        for each, chances in cross_validated(own, _EPOCHS, more)
    )
    print(dict(verdicts))
    fitted([*own, *more], _EPOCHS).save(FILE)


def _page_of(screen: Screen) -> Page:
    image = Image.of(cv2.cvtColor(screen.pixels, cv2.COLOR_BGR2BGRA))
    return layout_of(image, [field.caption for field in screen.fields if field.caption]).page


def _in_strips(fields: Sequence[Field], page: Page, application: str) -> Iterator[Example]:
    """After a small change, and before a click, only a strip around a field is looked at."""
    rng = random.Random(application)
    fields = [_as_detected(field, page.unit, rng) for field in fields]
    for field in fields:
        strip, box = copy(page), field.box.grow(CONTEXT)
        area = Box(box.x1 - _REACH, box.y1, box.x2 + _REACH // 2, box.y2)
        strip.marks = [mark for mark in page.marks if area.intersect(mark.box) == mark.box]
        others = [each for each in fields if area.intersect(each.box) == each.box]
        yield from _examples([field], others, strip, application)


def _as_detected(field: Field, unit: float, rng: random.Random) -> Field:
    """A little off. A slider's track may also lie under its number, and so below its caption."""
    down = rng.uniform(-0.5, 1) if field.kind == "slider" else rng.uniform(-0.2, 0.2)
    return replace(field, box=field.box.shift(rng.randint(-2, 2), round(down * unit)))


def _examples(
    asked: Sequence[Field], fields: Sequence[Field], page: Page, application: str
) -> Iterator[Example]:
    """Without those whose caption was not read, or is too far to be looked at."""
    near = candidates({field.box: field.kind for field in fields}, page)
    for field in (each for each in asked if each.box in near):
        marks, rows = near[field.box]
        caption = key_of(field.caption)
        right = np.array([bool(caption) and _is_alike(caption, key_of(m.text)) for m in marks])
        if right.any() or not caption:
            yield Example(rows, right, application)


def _is_alike(caption: str, read: str) -> bool:
    return fuzz.ratio(caption, read) >= _ALIKE or (len(read) > 3 and caption.endswith(read))
