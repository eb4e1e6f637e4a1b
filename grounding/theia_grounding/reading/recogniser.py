"""Reads single lines with the PP-OCR recogniser that rapidocr's wheel carries."""

from __future__ import annotations

from concurrent.futures import Executor
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from theia_grounding.networks import load_network
from theia_grounding.reading.line_reader import UNREAD, LineReader, Words, best_path
from theia_grounding.reading.pixels import Plane

_MODEL = "rapidocr/models/PP-OCRv6_rec_small.onnx"
_HEIGHT = 48
_STEP = 8
# The model's time is proportional to the width it is given. Screen text is clean enough to be
# read smaller and narrower than the photographs that it was trained on.
_INK_HEIGHT = 36
_SQUEEZE = 0.86
_DOUBTFUL, _STRETCH = 0.95, 1.4
_WIDEST = 4000


class Recogniser(LineReader):
    def __init__(self, threads: Executor) -> None:
        super().__init__(threads)
        model = Path(str(distribution("rapidocr").locate_file(_MODEL)))
        self._session, metadata = load_network(model)
        self._alphabet = ["", *metadata["character"].split("\n"), " "]

    def _read_line(self, crop: Plane) -> Words:
        crop = _without_mnemonic(crop)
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
        steps, classes = best_path(chances)
        if not steps.size:
            return UNREAD
        return Words(
            "".join(self._alphabet[index] for index in classes),
            float(chances[steps, classes].mean()),
            tuple((((steps + 0.5) * _STEP - left) / width).tolist()),
        )


def _without_mnemonic(crop: Plane) -> Plane:
    """Erases a line under one letter, which would make an E of an F."""
    height = len(crop)
    stats = cv2.connectedComponentsWithStats((crop < 150).view(np.uint8))[2][1:]
    bottoms = stats[:, 1] + stats[:, 3]
    letters = bottoms[stats[:, 3] > 0.35 * height]
    if len(letters) < 2:
        return crop
    baseline = np.sort(letters)[(len(letters) - 1) // 2]
    for x, y, width, thickness, _ in stats[stats[:, 1] >= baseline].tolist():
        # An underscore has no letter over it.
        over = crop[: baseline - 1, x + width // 4 : x + width - width // 4]
        # The tail of a g hangs on by a pale stroke.
        is_tail = y > baseline and crop[y - 1, max(x - 1, 0) : x + width + 1].min() < 215
        if thickness <= 1 + height // 12 and over.size and over.min() < 150 and not is_tail:
            crop[baseline:, max(x - 1, 0) : x + width + 1] = 255
    return crop
