"""Draws lines as screens show them: small, hinted or not, and sometimes beside a picture."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from theia_grounding.reading.pixels import Plane, dark_on_light
from theia_grounding.reading.skimmer import FOREIGN, strip_of
from tools.debian import unpacked
from tools.skim_model.phrases import Phrases, as_read

# Each package's files, and how often it is drawn.
_FONTS = {
    "fonts-dejavu-core": ("DejaVuSans.ttf DejaVuSans.ttf DejaVuSans.ttf DejaVuS*.ttf", 6),
    "fonts-liberation2": ("LiberationSans-R*.ttf " * 5 + "LiberationSans*.ttf Lib*.ttf", 5),
    "fonts-cantarell": ("Cantarell-[RB]*.otf Cantarell-R*.otf", 2),
    "fonts-open-sans": ("OpenSans-R*.ttf " * 4 + "OpenSans-[BSIL]*.ttf", 4),
    "fonts-roboto-unhinted": ("Roboto-Regular.ttf Roboto-Medium.ttf Roboto-Bold.ttf", 2),
    "fonts-inter": ("Inter-Regular.otf Inter-Medium.otf Inter-SemiBold.otf", 2),
    "fonts-lato": ("Lato-Regular.ttf Lato-Bold.ttf", 1),
    "fonts-crosextra-carlito": ("Carlito-Regular.ttf Carlito-Bold.ttf", 1),
    "fonts-clear-sans": ("ClearSans-Regular.ttf ClearSans-Medium.ttf", 1),
    "fonts-noto-mono": ("NotoSansMono-Regular.ttf", 1),
}
_SIZES = (10, 11, 11, 12, 12, 12, 13, 13, 13, 14, 14, 15, 15, 16, 17, 18, 20, 24, 27)
_PICTURES = range(0xF000, 0xF2E0)
_OVERSAMPLING = 3


@dataclass(frozen=True, slots=True)
class DrawnLine:
    ink: Plane
    text: str


class Typesetter:
    def __init__(self, work: Path, phrases: Phrases, rng: random.Random) -> None:
        def files(package: str, patterns: str) -> list[Path]:
            folder = unpacked(package, work / package)
            return [path for each in patterns.split() for path in sorted(folder.rglob(each))]

        self._phrases, self._rng = phrases, rng
        self._families = [files(package, names) for package, (names, _) in _FONTS.items()]
        self._weights = [weight for _, weight in _FONTS.values()]
        self._other_scripts = files("fonts-wqy-microhei", "*.ttc")[0]
        self._pictures = files("fonts-font-awesome", "*.otf")[0]

    def line(self) -> DrawnLine:
        while True:
            runs, text = self._runs()
            ink = self._drawn(runs)
            x, y, width, height = cv2.boundingRect((ink > 50).view(np.uint8))
            if height >= 5 and width >= 3:
                return DrawnLine(ink[y - 2 : y + height + 2, x - 2 : x + width + 2].copy(), text)

    def _runs(self) -> tuple[list[tuple[Path, str]], str]:
        """Stretches of one font, and how they should be read together."""
        rng, kind = self._rng, self._rng.random()
        font = rng.choice(rng.choices(self._families, self._weights)[0])
        picture = (self._pictures, chr(rng.choice(_PICTURES)))
        foreign = (self._other_scripts, self._phrases.of(rng.choice(("zh_CN", "ja", "ko")))[:5])
        text = self._phrases.latin()
        read = as_read(text)
        if kind < 0.03:
            return [foreign], FOREIGN * len(foreign[1].replace(" ", ""))
        if kind < 0.06:
            return [picture], FOREIGN
        if kind < 0.1:
            return [picture, (font, f" {text}")], f"{FOREIGN} {read}"
        if kind < 0.12:
            return [(font, f"{text} "), picture], f"{read} {FOREIGN}"
        return [(font, text)], read

    def _drawn(self, runs: list[tuple[Path, str]]) -> Plane:
        rng = self._rng
        size = rng.choice(_SIZES)
        # Drawn large and shrunk, text is as blurred as without hinting.
        scale = _OVERSAMPLING if size < 18 and rng.random() < 0.45 else 1
        fonts = [_font(path, size * scale) for path, _ in runs]
        widths = [font.getlength(text) for font, (_, text) in zip(fonts, runs, strict=True)]
        image = Image.new("L", ((round(sum(widths) / scale) + 20) * scale, (2 * size + 8) * scale))
        pen = ImageDraw.Draw(image)
        pen.fontmode = "1" if scale == 1 and rng.random() < 0.08 else "L"
        x, baseline = 8.0 * scale + rng.randrange(scale), (size * 4 // 3 + 4) * scale
        for font, width, (_, text) in zip(fonts, widths, runs, strict=True):
            pen.text((x, baseline), text, 255, font, "ls")
            if rng.random() < 0.15:  # A mnemonic, or a link.
                at = 0 if rng.random() < 0.6 else rng.randrange(len(text))
                ends = (0, len(text)) if rng.random() < 0.15 else (at, at + 1)
                left, right = (x + font.getlength(text[:end]) for end in ends)
                top = baseline + scale * rng.randint(1, 1 + size // 12)
                pen.rectangle((left, top, max(left, right - 1), top + scale - 1), 255)
            x += width
        return np.asarray(image.reduce(scale))


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def as_seen(line: DrawnLine, rng: random.Random) -> Plane:
    """The network's input for the line on some screen, which differs at each call."""
    top, bottom, left, right = rng.choices((0, 1, 2), (3, 6, 1), k=4)
    ink = line.ink[top : len(line.ink) - bottom, left : line.ink.shape[1] - right]
    shown = (ink / np.float32(255)) ** rng.uniform(0.6, 1.5)
    if rng.random() < 0.3:  # Subpixel text, seen in grey.
        shown = cv2.filter2D(shown, -1, np.array([[0.15, 0.7, 0.15]]))
    if rng.random() < 0.08:
        shown = cv2.GaussianBlur(shown, (3, 3), 0.55)
    if rng.random() < 0.5:
        shown = cv2.resize(shown, None, fx=rng.uniform(0.88, 1.12), fy=1)
    grey = np.asarray(240 - shown * rng.uniform(90, 235), np.uint8)
    if rng.random() < 0.25:
        jpeg = cv2.imencode(".jpg", grey, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 92)))[1]
        grey = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    return strip_of(dark_on_light(grey))
