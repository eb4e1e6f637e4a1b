"""Reads lines of Latin screen text with a small network, far faster than the recogniser."""

from __future__ import annotations

import re
from concurrent.futures import Executor
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.networks import load_network
from theia_grounding.reading.line_reader import Chances, LineReader, Words, best_path
from theia_grounding.reading.pixels import Plane

MODEL = Path(__file__).with_name("skimmer.onnx")
HEIGHT = 16
STEP = 2
"""Columns of the network's input for each place in its output."""
MARGIN = 4
FOREIGN = "\ufffd"
"""Stands for a picture, or for letters of another script."""
_STRETCH = 1.15
_WIDEST = 4000
_SPACE = 1
# Latin words, with at most a picture at either end.
_READABLE = re.compile(f"(?:{FOREIGN} )?[^{FOREIGN} ][^{FOREIGN}]*(?: {FOREIGN})?")
_UNLIKE_CYRILLIC = re.compile("[dfghijmstzDFGLSVZ]")
_ODDLY_SPELT = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]|[36][A-Za-z]{2}")


class Skimmer(LineReader):
    """The confidence of a reading is that of its weakest character, or of none being missed."""

    def __init__(self, threads: Executor) -> None:
        super().__init__(threads)
        self._session, metadata = load_network(MODEL)
        self._alphabet = ["", *metadata["characters"]]

    def _read_line(self, crop: Plane) -> Words:
        strip = strip_of(crop)
        chances = self._session.run(None, {"strips": strip[None]})[0][0]
        places, classes = best_path(chances)
        text = "".join(self._alphabet[index] for index in classes)
        if not _READABLE.fullmatch(text):
            return Words(text, 0.0, ())
        shares = ((places + 0.5) * STEP - MARGIN) / (strip.shape[1] - 2 * MARGIN)
        confidence, sureness = _sureness(chances, places, classes)
        return Words(text, confidence, tuple(shares.tolist()), sureness)


def is_pictures(skimmed: Words) -> bool:
    """One picture or a row of them. Two could be a Chinese word, spaced out to fill a button."""
    parts = skimmed.text.split()
    return set(parts) == {FOREIGN} and len(parts) != 2


def is_latin(skimmed: Words) -> bool:
    """It can be sure that "Справка" is "CnpaBKa", but Latin words are not spelt like that."""
    least = 0.5 if _UNLIKE_CYRILLIC.search(skimmed.text) else 0.93
    return skimmed.confidence >= least and not _ODDLY_SPELT.search(skimmed.text)


def _sureness(
    chances: Chances, places: NDArray[np.intp], classes: NDArray[np.intp]
) -> tuple[float, tuple[float, ...]]:
    """Of the line, and of each character, which may be spread over the places beside its own.

    For the line, spaces and pictures (the first class after the blank and the last) do not count.
    """
    rest = np.pad(chances, ((1, 1), (0, 0)))
    written = (classes != _SPACE) & (classes != chances.shape[1] - 1)
    around = places[:, None] + np.arange(3), classes[:, None]
    seen = rest[around].sum(axis=1)
    rest[around] = 0
    rest[np.arange(1, len(chances) + 1), chances.argmax(axis=1)] = 0
    missed = rest[:, _SPACE + 1 : -1].sum(axis=1)
    missed_after = np.maximum.reduceat(missed + rest[:, _SPACE], [0, *(places[1:] + 1)])
    whole = min(seen[written].min(), 1 - missed.max())
    return float(whole), tuple(np.minimum(seen, 1 - missed_after).tolist())


def strip_of(crop: Plane) -> Plane:
    """The network's input for a crop that is dark on light: ink is high, and paper is 0."""
    width = min(max(round(crop.shape[1] * HEIGHT / crop.shape[0] * _STRETCH), 1), _WIDEST)
    method = cv2.INTER_AREA if crop.shape[0] > HEIGHT * _STRETCH else cv2.INTER_LINEAR
    strip = np.zeros((HEIGHT, width + 2 * MARGIN + -width % 4), np.uint8)
    strip[:, MARGIN : MARGIN + width] = 255 - cv2.resize(
        crop, (width, HEIGHT), interpolation=method
    )
    return strip
