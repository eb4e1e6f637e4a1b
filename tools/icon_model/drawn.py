"""Pictures that no icon set holds: the marks that toolkits draw themselves, and bits of text."""

import random
import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tools.icon_model.sets import RENDER_SIDE, IconSet, Picture

DRAWN = IconSet("drawn", [])
SCRAPS = IconSet("scraps", [])
FONT_FOLDER = Path("/usr/share/fonts")
FONTS = ("DejaVuSans", "DejaVuSerif", "LiberationSans-Regular", "LiberationSerif-Regular")
BOLD_FONTS = ("DejaVuSans-Bold", "LiberationSans-Bold")
CJK_FONT = "NotoSansCJK-Regular"
# Without those that are icons too: x, +, -, <, >, v, ?, %, =, T, and a bold B.
CHARACTERS = [c for c in string.ascii_letters + string.digits + "&@#$" if c not in "xXvVBT"]

Line = list[tuple[float, float]]
SQUARE: Line = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (1, 0)]
STROKES: dict[str, list[Line]] = {
    "close": [[(0, 0), (1, 1)], [(0, 1), (1, 0)]],
    "minus": [[(0, 0.5), (1, 0.5)]],
    "add": [[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]],
    "maximize": [SQUARE],
    "restore": [
        [(x * 0.72, 0.28 + y * 0.72) for x, y in SQUARE],
        [(0.28, 0.28), (0.28, 0), (1, 0), (1, 0.72), (0.72, 0.72)],
    ],
    "menu": [[(0, y), (1, y)] for y in (0.12, 0.5, 0.88)],
}
TRIANGLES: dict[str, Line] = {
    "down chevron": [(0, 0.25), (1, 0.25), (0.5, 0.8)],
    "up chevron": [(0, 0.75), (1, 0.75), (0.5, 0.2)],
    "left chevron": [(0.75, 0), (0.75, 1), (0.2, 0.5)],
    "right chevron": [(0.25, 0), (0.25, 1), (0.8, 0.5)],
}


def marks(rng: random.Random) -> Iterator[Picture]:
    for _ in range(24):
        for concept, lines in STROKES.items():
            mask, size = _canvas(), rng.randint(18, 36)
            width = rng.randint(2, size // (3 if concept in ("close", "minus") else 5))
            for line in lines:
                ImageDraw.Draw(mask).line(_placed(line, size), 255, width, joint="curve")
            if concept == "maximize" and rng.random() < 0.5:
                ImageDraw.Draw(mask).line(_placed([(0, 0.1), (1, 0.1)], size), 255, width)
            yield _picture(DRAWN, concept, (concept,), mask)
        for concept, corners in TRIANGLES.items():
            mask = _canvas()
            ImageDraw.Draw(mask).polygon(_placed(corners, rng.randint(14, 24)), 255)
            yield _picture(DRAWN, concept, (concept,), mask)


def scraps_of_widgets(rng: random.Random) -> Iterator[Picture]:
    """Radio buttons, round corners, switches and separators."""
    for _ in range(120):
        mask, width, size = _canvas(), rng.randint(2, 4), rng.randint(14, 20)
        pen, circle = ImageDraw.Draw(mask), (24 - size, 24 - size, 24 + size, 24 + size)
        match rng.randrange(5):
            case 0:
                pen.ellipse(circle, rng.choice([0, 255]), 255, width)
            case 1:
                pen.ellipse(circle, 0, 255, width)
                pen.circle((24, 24), size // 2, 255)
            case 2:
                start = rng.choice([0, 90, 180, 270])
                pen.arc(circle, start, start + rng.choice([90, 180]), 255, width)
            case 3:
                pen.rounded_rectangle((2, 12, 46, 36), 12, rng.choice([0, 255]), 255, width)
                pen.circle((rng.choice([14, 34]), 24), 9, 110)
            case _:
                pen.line((24, 24 - size, 24, 24 + size), 255, width)
        yield _picture(SCRAPS, "widget", (), mask)


def scraps_of_text(rng: random.Random, count: int) -> Iterator[Picture]:
    paths = {path.stem: path for path in FONT_FOLDER.rglob("*.tt[fc]")}
    latin = [ImageFont.truetype(paths[name], 36) for name in (*FONTS, *BOLD_FONTS)]
    chinese = ImageFont.truetype(paths[CJK_FONT], 36)
    for _ in range(count):
        font, length = rng.choice(latin), rng.choice([1, 1, 2, 2, 3, 4])
        text = "".join(rng.choices(CHARACTERS, k=length))
        if rng.random() < 0.2:
            font, text = chinese, chr(rng.randint(0x4E00, 0x9FA5))
        elif rng.random() < 0.02:
            font, text = rng.choice(latin[: len(FONTS)]), "B"
        mask = _canvas(max(RENDER_SIDE, int(font.getlength(text)) + 8))
        ImageDraw.Draw(mask).text((mask.width / 2, RENDER_SIDE / 2), text, 255, font, "mm")
        yield _picture(SCRAPS, text, (), mask)


def _canvas(width: int = RENDER_SIDE) -> Image.Image:
    return Image.new("L", (width, RENDER_SIDE))


def _placed(points: Line, size: int) -> Line:
    corner = (RENDER_SIDE - size) // 2
    return [(corner + x * size, corner + y * size) for x, y in points]


def _picture(source: IconSet, name: str, concepts: tuple[str, ...], mask: Image.Image) -> Picture:
    bgra = np.zeros((mask.height, mask.width, 4), np.uint8)
    bgra[..., 3] = np.asarray(mask)
    return Picture(source, name, concepts, bgra)
