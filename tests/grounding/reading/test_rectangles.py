from pathlib import Path

import numpy as np
from PIL import Image

from theia_grounding.reading.rectangles import Rectangle, RectangleMap
from theia_grounding.reading.shapes import find_shapes
from theia_grounding.types import Box


def boxes_with_stroke(rows):
    grey = np.full((80, 300), 217, np.uint8)
    grey[29:51, 39:261] = 150
    grey[30:50, 40:260] = 255
    grey[rows, 120] = 0
    return sorted((r.box.x1, r.box.x2) for r in find_shapes(grey).rectangles if r.shade == 255)


def test_a_caret_does_not_cut_a_field_in_two_but_a_divider_does():
    ((left, right),) = boxes_with_stroke(slice(31, 49))
    assert (left, right // 10) == (40, 25)
    assert len(boxes_with_stroke(slice(30, 50))) == 2


def test_a_caret_does_not_cut_a_field_with_round_corners():
    grey = np.array(Image.open(Path(__file__).with_name("caret-in-round-field.png")))
    assert any(
        each.box.x1 < 60 and 220 < each.box.x2 < 230 for each in find_shapes(grey).rectangles
    )


def test_nothing_holds_a_place_beyond_the_edge():
    whole = RectangleMap([Rectangle(Box(0, 0, 100, 40), 255, 200, True)], (40, 100))
    assert whole.holder_of(Box(90, 20, 91, 21))
    assert whole.holder_of(Box(104, 20, 105, 21)) is None
