"""Reads single lines with the PP-OCR recogniser that rapidocr's wheel carries."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from importlib.metadata import distribution
from itertools import chain
from typing import TypeVar

import cv2
import numpy as np
import onnxruntime
from xxhash import xxh3_128_intdigest

from theia_grounding.reading.pixels import Plane, background_of, window
from theia_grounding.reading.recent import Recent
from theia_grounding.types import Box

_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
_STEP = 8
# The model's time is proportional to the width it is given. Screen text is clean enough to be
# read smaller and narrower than the photographs that it was trained on.
_INK_HEIGHT = 36
_SQUEEZE = 0.86
_DOUBTFUL, _STRETCH = 0.95, 1.4
_WIDEST = 4000
_GLIMPSE = 1.6
"""How much of a line a glimpse takes in, in heights of the line."""
_SLOT, _SLOT_GAP, _GLIMPSES_AT_ONCE = 40, 6, 8
_CACHED_LINES = 20_000
_MOST_THREADS = 8

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Words:
    text: str
    confidence: float
    places: tuple[float, ...]
    """Where each character is, as a share of the line's width."""


class Recogniser:
    def __init__(self, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        # Lines are too small to share out, so each thread takes whole ones.
        options.intra_op_num_threads = 1
        self._pool = ThreadPoolExecutor(threads or min(os.cpu_count() or 1, _MOST_THREADS))
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # Each line has a width of its own.
        model = str(distribution("rapidocr").locate_file(_MODEL))
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        characters = self._session.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *characters.split("\n"), " "]
        self._known: Recent[int, Words] = Recent(_CACHED_LINES)
        self._glimpsed: Recent[int, str] = Recent(_CACHED_LINES)
        self.hits = 0
        self.misses = 0

    def read(self, grey: Plane, boxes: Sequence[Box]) -> list[Words]:
        keys, words, new = _look_up([_crop(grey, box) for box in boxes], self._known)
        self.misses += len(new)
        self.hits += len(keys) - len(new)
        for key, read in zip(new, self._pool.map(self._read_line, new.values()), strict=True):
            words[key] = read
            self._known.put(key, read)
        return [words[key] for key in keys]

    def knows(self, grey: Plane, box: Box) -> bool:
        return self._known.get(_hash(_crop(grey, box))) is not None

    def glimpse(self, grey: Plane, boxes: Sequence[Box]) -> list[str]:
        """The first two or three letters of each line, read side by side at a third of the cost."""
        starts = [replace(box, x2=box.x1 + round(_GLIMPSE * box.height)) for box in boxes]
        keys, seen, new = _look_up([_crop(grey, start) for start in starts], self._glimpsed)
        crops, size = list(new.values()), _GLIMPSES_AT_ONCE
        strips = (crops[first : first + size] for first in range(0, len(crops), size))
        texts = chain.from_iterable(self._pool.map(self._read_side_by_side, strips))
        for key, text in zip(new, texts, strict=True):
            seen[key] = text
            self._glimpsed.put(key, text)
        return [seen[key] for key in keys]

    def _read_side_by_side(self, crops: Sequence[Plane]) -> list[str]:
        slots = [
            cv2.copyMakeBorder(
                cv2.resize(_dark_on_light(crop), (_SLOT - _SLOT_GAP, _INK_HEIGHT)),
                *(0, 0, _SLOT_GAP // 2, _SLOT_GAP // 2),
                cv2.BORDER_CONSTANT,
                value=255,
            )
            for crop in crops
        ]
        words = self._infer(np.hstack(slots).astype(np.uint8), 1.0)
        texts = [""] * len(crops)
        for character, place in zip(words.text, words.places, strict=True):
            texts[min(max(int(place * len(crops)), 0), len(crops) - 1)] += character
        return texts

    def _read_line(self, crop: Plane) -> Words:
        crop = _without_mnemonic(_dark_on_light(crop))
        words = self._infer(crop, _SQUEEZE)
        # An ellipsis that has lost a dot shows that letters may have been squeezed out too.
        cramped = words.text.endswith("..") and not words.text.endswith("...")
        if (cramped or 0.6 < words.confidence < _DOUBTFUL) and len(words.text) > 2:
            return max(words, self._infer(crop, _STRETCH), key=lambda w: w.confidence)
        return words

    def _infer(self, crop: Plane, squeeze: float) -> Words:
        width = round(crop.shape[1] * _INK_HEIGHT / crop.shape[0] * squeeze)
        width = min(max(width, _STEP), _WIDEST)
        shrinking = crop.shape[0] > _INK_HEIGHT
        method = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
        canvas = np.ones((1, 3, _HEIGHT, (width // _STEP + 2) * _STEP), np.float32)
        top, left = (_HEIGHT - _INK_HEIGHT) // 2, (canvas.shape[3] - width) // 2
        scaled = cv2.resize(crop, (width, _INK_HEIGHT), interpolation=method)
        canvas[0, :, top : top + _INK_HEIGHT, left : left + width] = scaled / 127.5 - 1
        chances = self._session.run(None, {"x": canvas})[0][0]
        best = chances.argmax(axis=1)
        # CTC: a character is a step that is not blank and differs from the step before.
        steps = np.flatnonzero((best != 0) & (best != np.concatenate(([0], best[:-1]))))
        if not steps.size:
            return Words("", 0.0, ())
        return Words(
            "".join(self._alphabet[index] for index in best[steps]),
            float(chances[steps, best[steps]].mean()),
            tuple((((steps + 0.5) * _STEP - left) / width).tolist()),
        )


def _look_up(
    crops: Sequence[Plane], cache: Recent[int, T]
) -> tuple[list[int], dict[int, T], dict[int, Plane]]:
    """The key of each crop, what the cache has for them, and the crops that it lacks."""
    keys = [_hash(crop) for crop in crops]
    known = {key: value for key in keys if (value := cache.get(key)) is not None}
    return keys, known, {k: crop for k, crop in zip(keys, crops, strict=True) if k not in known}


def _crop(grey: Plane, box: Box) -> Plane:
    return np.ascontiguousarray(window(grey, box.grow(1)))


def _hash(crop: Plane) -> int:
    return xxh3_128_intdigest(crop.data, seed=crop.shape[1])


def _dark_on_light(crop: Plane) -> Plane:
    """Full contrast on white, so that themes and greyed-out text all read alike."""
    background = background_of(crop)
    ink = crop.astype(np.float32) - background
    # By the stronger side, since light text may cast a dark shadow.
    if ink.max() < -ink.min():
        ink = -ink
    return np.asarray(255 - np.clip(ink * (255 / max(ink.max(), 1)), 0, 255), np.uint8)


def _without_mnemonic(crop: Plane) -> Plane:
    """Erases a line under one letter, which would make an E of an F."""
    height = len(crop)
    stats = cv2.connectedComponentsWithStats((crop < 150).view(np.uint8))[2][1:]
    bottoms = stats[:, 1] + stats[:, 3]
    letters = bottoms[stats[:, 3] > 0.35 * height]
    if len(letters) < 2:
        return crop
    baseline = np.sort(letters)[(len(letters) - 1) // 2]
    for x, _, width, thickness, _ in stats[stats[:, 1] >= baseline].tolist():
        # An underscore has no letter over it.
        over = crop[: baseline - 1, x + width // 4 : x + width - width // 4]
        if thickness <= 1 + height // 12 and over.size and over.min() < 150:
            crop[baseline:, max(x - 1, 0) : x + width + 1] = 255
    return crop
