"""Fields and icons that no clean rectangle or lone mark gives away, and the captions of fields."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from tests.grounding.reading.test_reader import FONT, image_of, screenshot
from theia_grounding.roles import detect
from theia_grounding.roles.detector import _BAND, CELL, _distinct, _runs
from theia_grounding.types import Box


@pytest.mark.parametrize(
    ("name", "description", "place"),
    [
        ("gucharmap-find.jpg", "font size", Box(608, 212, 726, 246)),
        ("pencil-main.png", "Width slider", Box(48, 246, 178, 261)),
        ("pencil-main.png", "Width number box", Box(186, 233, 256, 256)),
        ("mtpaint-brightness.png", "Contrast number field", Box(582, 79, 644, 103)),
        ("fraqtive-image.jpg", "Zoom Factor", Box(1161, 318, 1261, 342)),
        ("kompare-appearance.png", "Changed color", Box(978, 494, 1090, 556)),
        ("klavaro-course.png", "Lesson number", Box(328, 142, 444, 192)),
    ],
)
def test_on_real_screens(reader, name, description, place):
    (hit,) = reader.locate(screenshot(name), [description])
    assert hit.control and place.contains(*hit.control.box.center), hit


def test_a_slider_and_its_number_share_a_caption(reader):
    sheet, font = Picture.new("RGB", (520, 160), "#efefef"), ImageFont.truetype(FONT, 13)
    pen = ImageDraw.Draw(sheet)
    for y, (caption, number) in zip((40, 80), (("Treble:", "12"), ("Bass:", "70")), strict=True):
        pen.text((20, y), caption, "#222", font, "lm")
        pen.rounded_rectangle((100, y - 2, 340, y + 2), 2, "#c4c4c4")
        pen.rounded_rectangle((100, y - 2, 100 + 2 * int(number), y + 2), 2, "#308cc6")
        pen.ellipse((92 + 2 * int(number), y - 8, 108 + 2 * int(number), y + 8), "white", "#888")
        pen.rectangle((360, y - 12, 430, y + 12), "white", "#ababab")
        pen.text((366, y), number, "#222", font, "lm")
    slider, field = reader.locate(image_of(sheet), ["Bass slider", "Bass field"])
    assert Box(100, 70, 340, 90).contains(*slider.control.box.center)
    assert (field.control.value, field.control.role) == ("70", "textbox")


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(1, 90), st.integers(1, 90), st.sampled_from([10, 26, 40]))
def test_spots_lie_within_an_image_of_any_size(width, height, text_height):
    pixels = np.ascontiguousarray(screenshot("pencil-main.png").pixels[60:, 45:][:height, :width])
    bounds = Box(0, 0, width, height)
    assert all(spot.box.intersect(bounds) == spot.box for spot in detect(pixels, text_height))


@settings(max_examples=100, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(10, 200)), max_size=5), st.integers(0, 7))
def test_true_cells_give_back_each_box_of_a_row(gaps_and_widths, top):
    chances, sides = np.zeros((1, 5, 160), "f"), np.zeros((4, 5, 160), "f")
    x, y = np.meshgrid((np.arange(160) + 0.5) * CELL, (np.arange(5) + 0.5) * CELL)
    boxes, end = [], 0
    for gap, width in gaps_and_widths:
        boxes.append((end + gap, top, end := end + gap + width, top + 24))
        ways = np.stack((x - boxes[-1][0], y - top, end - x, top + 24 - y))
        own = (ways > 0).all(axis=0)
        chances[0, own], sides[:, own] = 1, np.minimum(ways, 40)[:, own]
    edges = _runs(chances, sides)[1]
    found = sorted(tuple(edges[number]) for number in _distinct(edges))
    assert found == [pytest.approx(box, abs=1) for box in boxes]


def test_small_white_boxes_are_fields_and_no_patches_of_colour(reader):
    sheet = Picture.new("RGB", (300, 140), "white")
    for x in (20, 61, 102):
        ImageDraw.Draw(sheet).rounded_rectangle((x, 50, x + 37, 70), 2, "white", "#767676")
    (hit,) = reader.locate(image_of(sheet), ["the second text field"])
    assert Box(61, 50, 98, 70).contains(*hit.control.box.center)


def test_a_field_is_detected_once_where_a_tall_image_is_cut_in_bands():
    form = screenshot("fraqtive-image.jpg").pixels[160:560, 430:830]
    tall = np.pad(form, ((_BAND - 106, 0), (0, 0), (0, 0)), "edge")
    spots = [spot for spot in detect(tall, 13) if spot.box.contains(135, _BAND)]
    assert [spot.kind for spot in spots] == ["textbox"]
