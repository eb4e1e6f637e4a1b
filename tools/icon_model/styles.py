"""Redraws a picture in the styles of applications' own icons, which few sets have."""

import colorsys
import random

import cv2
import numpy as np

from theia_grounding.icons.glyph import Floats


def painted(rng: random.Random, alpha: Floats) -> tuple[Floats, Floats]:
    """The colour and the alpha of a one-colour picture, filled in, shaded and outlined."""
    alpha = np.pad(alpha, 3)
    ink = (alpha > 0.5).view(np.uint8)
    is_solid = cv2.erode(ink, _disc(7)).sum() > 0.1 * ink.sum()
    hue = rng.random()
    strokes = _colour(rng, hue, 0.35, 0.75) if is_solid or rng.random() < 0.4 else _dark(rng, hue)
    count, parts = cv2.connectedComponents(ink)
    tones = [strokes if rng.random() < 0.8 else _colour(rng, rng.random()) for _ in range(count)]
    colour = np.array(tones, np.float32)[cv2.dilate(parts.astype(np.uint16), _disc(3))]
    if rng.random() < 0.85:
        colour, alpha = _filled(rng, hue, colour, alpha)
    if rng.random() < (0.7 if is_solid else 0.3):
        grown = cv2.dilate(alpha, _disc(rng.choice([3, 4, 5])))
        colour, alpha = _over(colour, alpha, _dark(rng, hue), np.asarray(grown, np.float32))
    if rng.random() < 0.6:
        down = np.linspace(-1, 1, len(alpha), dtype=np.float32)
        light = down[:, None] * rng.uniform(-60, 25) + rng.uniform(-25, 25) * np.linspace(
            -1, 1, alpha.shape[1], dtype=np.float32
        )
        colour = np.clip(colour + light[..., None], 0, 255)
    if rng.random() < 0.25:
        shadow = cv2.blur(np.roll(alpha, (2, rng.randint(0, 2)), (0, 1)), (3, 3))
        colour, alpha = _over(
            colour, alpha, np.zeros(3, np.float32), shadow * rng.uniform(0.2, 0.7)
        )
    return colour, alpha


def unsmoothed(paint: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    """As an old bitmap: few colours, and no pixel partly covered."""
    covered = (alpha > 0.42 * alpha.max()).astype(np.float32)
    colour = paint / np.maximum(alpha, 0.01)[..., None]
    return np.round(colour / 85) * 85 * covered[..., None], covered


def disabled(rng: random.Random, paint: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    opacity = np.full(alpha.shape, rng.uniform(0.3, 0.6), np.float32)
    if rng.random() < 0.6:
        paint = paint.mean(axis=2, keepdims=True)
    if rng.random() < 0.1:  # Tk and GTK 2 leave out every other pixel.
        opacity = (np.indices(alpha.shape).sum(axis=0) % 2).astype(np.float32)
    return paint * opacity[..., None], alpha * opacity


def _filled(rng: random.Random, hue: float, colour: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    """Each area that the strokes enclose gets a colour."""
    count, areas = cv2.connectedComponents((alpha <= 0.5).view(np.uint8), connectivity=4)
    main = _colour(rng, hue, 0.5, 1)
    others = (main, main, np.full(3, 250, np.float32), _colour(rng, rng.random(), 0.5, 1))
    fills = np.array([rng.choice(others) for _ in range(count)], np.float32)
    inside = cv2.dilate(np.where(areas == areas[0, 0], 0, areas).astype(np.uint16), _disc(3))
    return _over(colour, alpha, fills[inside], (inside > 0).astype(np.float32))


def _over(
    colour: Floats, alpha: Floats, under: Floats, under_alpha: Floats
) -> tuple[Floats, Floats]:
    shows = under_alpha * (1 - alpha)
    both = alpha + shows
    mixed = colour * alpha[..., None] + under * shows[..., None]
    return mixed / np.maximum(both, 1e-3)[..., None], both


def _colour(rng: random.Random, hue: float, darkest: float = 0.3, lightest: float = 0.8) -> Floats:
    saturation = rng.choice([0, rng.random(), rng.uniform(0.5, 1)])
    shade = colorsys.hls_to_rgb(hue, rng.uniform(darkest, lightest), saturation)
    return np.array(shade, np.float32) * 255


def _dark(rng: random.Random, hue: float) -> Floats:
    return _colour(rng, hue, 0, 0.35)


def _disc(side: int) -> cv2.typing.MatLike:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))
