"""Shows a picture as a screen might: any size, theme, button, state and compression."""

import random

import cv2
import numpy as np
from numpy.typing import NDArray

from theia_grounding.icons.glyph import MARGIN, Floats, glyph
from tools.icon_model import styles
from tools.icon_model.drawn import DRAWN, SCRAPS
from tools.icon_model.sets import RENDER_SIDE, Picture

PAD = 12
PAINTED_SHARE = 0.45
SIZES = (12, 14, 16, 16, 16, 16, 18, 20, 20, 22, 24, 24, 24, 32, 32, 48)


class Stage:
    def __init__(self, picture: Picture) -> None:
        self.picture = picture
        self._alpha: Floats = picture.bgra[..., 3] / np.float32(255)
        seen = picture.bgra[..., :3][self._alpha > 0.4].astype(np.float32)
        self.blank = len(seen) == 0
        self._one_colour = self.blank or bool(seen.std(axis=0).max() < 6)
        self._bright = not self.blank and seen.mean() > 95

    def plain(self) -> Floats | None:
        """At its own size, on a neutral background."""
        paper = np.full(3, 50 if self.picture.source.dark else 240, np.float32)
        colour = self._colour(np.zeros(3, np.float32))
        scene = _pasted(_sheet(self._alpha, paper), colour * self._alpha[..., None], self._alpha)
        return glyph(scene.astype(np.uint8))

    def varied(self, rng: random.Random) -> Floats | None:
        source = self.picture.source
        is_drawing = self._one_colour and len(self._alpha) == RENDER_SIDE
        is_painted = is_drawing and source not in (DRAWN, SCRAPS) and rng.random() < PAINTED_SHARE
        is_plain = self._one_colour and not is_painted
        dark = source.dark or (rng.random() < 0.22 and (self._one_colour or self._bright))
        paper = _tone(rng, 15, 75) if dark else _tone(rng, 195, 255)
        ink = _tone(rng, 150, 255, 0.2) if dark else _tone(rng, 0, 130, 0.2)
        if is_plain and rng.random() < (0.3 if source is DRAWN else 0.06):
            paper, ink = _tone(rng, 100, 175, 0.7), _tone(rng, 235, 255, 0)
        alpha = self._alpha
        if is_drawing and rng.random() < 0.35:
            thicken = cv2.dilate if rng.random() < 0.5 else cv2.erode
            alpha = np.asarray(thicken(alpha, np.ones((2, 2), np.uint8)), np.float32)
        colour, alpha = styles.painted(rng, alpha) if is_painted else (self._colour(ink), alpha)
        paint, alpha = self._resized(rng, colour, alpha)
        if not self._one_colour and rng.random() < 0.35:
            paint = paint[..., rng.sample(range(3), 3)]
        if len(alpha) <= 24 and rng.random() < 0.15:
            paint, alpha = styles.unsmoothed(paint, alpha)
        if rng.random() < 0.13:
            paint, alpha = styles.disabled(rng, paint, alpha)
        scene = _sheet(alpha, paper)
        x, y, width, height = cv2.boundingRect((alpha > 0.2 * alpha.max()).view(np.uint8))
        box = [x + PAD, y + PAD, x + width + PAD, y + height + PAD]
        if rng.random() < (0.45 if source is DRAWN else 0.12):
            solid = is_plain and rng.random() < 0.4
            plate = _tone(rng, 60, 150, 1) if solid and rng.random() < 0.5 else ink
            box = _draw_button(rng, scene, box, paper, plate, solid)
            if solid:
                paint = paper * alpha[..., None]
        if rng.random() < 0.2:
            scene += np.linspace(-1, 1, len(scene))[:, None, None] * rng.uniform(-18, 18)
        pixels = np.clip(_pasted(scene, paint, alpha), 0, 255).astype(np.uint8)
        return glyph(cropped(rng, compressed(rng, pixels), box))

    def _colour(self, ink: Floats) -> Floats:
        return ink if self._one_colour else self.picture.bgra[..., :3].astype(np.float32)

    def _resized(self, rng: random.Random, colour: Floats, alpha: Floats) -> tuple[Floats, Floats]:
        """The colour comes back multiplied by the alpha."""
        height, width = alpha.shape
        if self.picture.source is SCRAPS:
            side = rng.randint(15, 40)
        elif self.picture.source is DRAWN:
            side = rng.choice(SIZES[:10] + SIZES)
        elif height >= RENDER_SIDE:
            side = round(rng.choice(SIZES) * rng.uniform(1, 1.25))
        else:
            side = height if rng.random() < 0.5 else round(rng.uniform(0.7, 1.6) * height)
        stretch = rng.uniform(0.82, 1.22) if rng.random() < 0.5 else 1
        size = (max(round(side * stretch * width / height), 4), max(side, 12))
        layers = np.dstack([colour * alpha[..., None], alpha])
        if self.picture.source is not DRAWN and rng.random() < 0.35:
            layers = _skewed(rng, layers)
        how = cv2.INTER_AREA if side < height else cv2.INTER_LINEAR
        layers = np.asarray(cv2.resize(layers, size, interpolation=how), np.float32)
        return layers[..., :3], layers[..., 3]


def _tone(rng: random.Random, low: int, high: int, vivid_chance: float = 0.1) -> Floats:
    spread = 70 if rng.random() < vivid_chance else 5
    grey = rng.uniform(low, high)
    return np.array([min(max(grey + rng.uniform(-spread, spread), 0), 255) for _ in "bgr"], "f4")


def _sheet(alpha: Floats, paper: Floats) -> Floats:
    return np.full((alpha.shape[0] + 2 * PAD, alpha.shape[1] + 2 * PAD, 3), paper)


def _pasted(scene: Floats, paint: Floats, alpha: Floats) -> Floats:
    middle = scene[PAD:-PAD, PAD:-PAD]
    middle[:] = middle * (1 - alpha[..., None]) + paint
    return scene


def _skewed(rng: random.Random, layers: Floats) -> Floats:
    """Each corner is pulled in by its own amount, as if another hand had drawn it."""
    height, width = layers.shape[:2]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    pulls = np.array([rng.uniform(0, 0.28) for _ in range(8)], np.float32).reshape(4, 2)
    warp = cv2.getPerspectiveTransform(corners, corners + pulls * (corners.mean(axis=0) - corners))
    return np.asarray(cv2.warpPerspective(layers, warp, (width, height)), np.float32)


def _draw_button(
    rng: random.Random, scene: Floats, box: list[int], paper: Floats, ink: Floats, solid: bool
) -> list[int]:
    x, y = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2
    half = max(box[2] - box[0], box[3] - box[1]) // 2 + rng.choice([2, 3, 3, 4, 5, 6, 8])
    half = min(half, min(scene.shape[:2]) // 2 - MARGIN - 1)
    # A title bar's minimize mark sits low on its button.
    if box[3] - box[1] <= 4 and rng.random() < 0.6:
        y -= half // 2
    fill = (paper + (ink - paper) * rng.uniform(-0.12, 0.25)).tolist()
    outline = (paper + (ink - paper) * rng.uniform(-0.9, 0.7)).tolist()
    if solid:
        fill = outline = ink.tolist()
    is_round = rng.random() < 0.3
    for colour, thickness in ((fill, cv2.FILLED), (outline, 1)):
        if is_round:
            cv2.circle(scene, (x, y), half + 1, colour, thickness)
        else:
            cv2.rectangle(scene, (x - half, y - half), (x + half, y + half), colour, thickness)
    return [x - half, y - half, x + half + 1, y + half + 1]


def compressed(rng: random.Random, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    if rng.random() > 0.25:
        return pixels
    _, data = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(55, 92)])
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_COLOR), np.uint8)


def cropped(rng: random.Random, pixels: NDArray[np.uint8], box: list[int]) -> NDArray[np.uint8]:
    left, top, right, bottom = (MARGIN + rng.choice([-1, 0, 0, 0, 1, 1, 2, 4]) for _ in box)
    return pixels[max(box[1] - top, 0) : box[3] + bottom, max(box[0] - left, 0) : box[2] + right]
