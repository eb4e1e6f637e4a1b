"""What can be seen of a control, whatever is said. The ranking learns the words for each trait."""

from __future__ import annotations

from collections import defaultdict
from functools import reduce
from weakref import WeakKeyDictionary

import numpy as np

from theia_grounding.matching.captions import in_column, in_row
from theia_grounding.matching.colours import hues_of
from theia_grounding.matching.dialogs import windows_in
from theia_grounding.matching.offers import family_of, offers_for
from theia_grounding.matching.roles import FIELDS_AND_COMBOS
from theia_grounding.matching.scene import Scene, is_read_from_pixels
from theia_grounding.types import Box, Control, Image

_ROLES = ("textbox", "checkbox", "radio", "switch", "button", "tab", "menu", "link", "icon")
_HUES = (0, 16, 38, 70, 176, 256, 310, 340, 360)
"""Where red, orange, yellow, green, blue, purple, pink and red again begin, in degrees."""
_SHADES = (0, 70, 170, 235, 256)
_COUNT = 45
_known: WeakKeyDictionary[Scene, _Traits] = WeakKeyDictionary()


def traits_of(control: Control, scene: Scene) -> list[float]:
    """Unknown for a tree's control: they were learned from pixels, whose boxes are tighter."""
    if not is_read_from_pixels(control):
        return [np.nan] * _COUNT
    if scene not in _known:
        _known[scene] = _Traits(scene)
    return _known[scene].of(control)


class _Traits:
    def __init__(self, scene: Scene) -> None:
        self._image, self._windows = scene.image, windows_in(scene)
        self._families: defaultdict[str, list[Control]] = defaultdict(list)
        for control, _ in offers_for(scene):
            self._families[family_of(control)].append(control)
        self._whole = reduce(Box.union, (c.box for c in scene.controls))
        self._known: dict[Control, list[float]] = {}

    def of(self, control: Control) -> list[float]:
        if control not in self._known:
            box = control.box
            self._known[control] = [
                *(control.role == role for role in _ROLES),
                control.role in FIELDS_AND_COMBOS and not control.value,
                control.value[:1].isdigit(),
                not control.name,
                control.checked is True,
                control.checked is False,
                np.log(box.width),
                np.log(box.height),
                *self._place(box),
                *self._order(control),
                *_paint(box, self._image),
            ]
        return self._known[control]

    def _place(self, box: Box) -> list[float]:
        """In the smallest window that holds it."""
        x, y = box.center
        holders = (each for each in self._windows if each.box.contains(x, y))
        window = min(holders, key=lambda each: each.box.area, default=None)
        frame = window.box if window else self._whole
        margins = np.array((box.x1 - frame.x1, box.y1 - frame.y1, frame.x2 - x, frame.y2 - y))
        across, down = (x - frame.x1) / frame.width, (y - frame.y1) / frame.height
        is_dialog = window is not None and window.is_dialog
        return [
            across,
            down,
            abs(across - 0.5),
            abs(down - 0.5),
            *np.exp(-margins.clip(0) / 50),
            is_dialog,
            not is_dialog and any(each.is_dialog for each in self._windows),
        ]

    def _order(self, control: Control) -> list[float]:
        """How many of its like come before and after it: in its row, its column, and by name."""
        box = control.box
        alike = [c for c in self._families[family_of(control)] if c.box != box]
        row = [c.box.x1 > box.x1 for c in alike if in_row(c.box, box)]
        column = [c.box.y1 > box.y1 for c in alike if in_column(c.box, box)]
        twins = [c.box for c in alike if (c.name, c.value) == (control.name, control.value)]
        named = [each.x1 > box.x1 if in_row(each, box) else each.y1 > box.y1 for each in twins]
        return [
            0.5 ** line.count(is_after)
            for line in (row, column, named)
            for is_after in (False, True)
        ]


def _paint(box: Box, image: Image | None) -> list[float]:
    """The shares of each hue and of each grey, and its contrast."""
    if image is None or (area := box.intersect(image.bounds)) is None:
        return [0] * (len(_HUES) + len(_SHADES) - 1)
    step = 1 + area.height // 24, 1 + area.width // 64
    pixels = image.pixels[area.y1 : area.y2 : step[0], area.x1 : area.x2 : step[1], :3]
    hues = hues_of(pixels)
    greys = pixels.max(axis=2)[np.isnan(hues)]
    counts = np.histogram(hues[~np.isnan(hues)], _HUES)[0], np.histogram(greys, _SHADES)[0]
    return [*np.sqrt(np.concatenate(counts) / hues.size), np.ptp(pixels[..., 1]) / 255]
