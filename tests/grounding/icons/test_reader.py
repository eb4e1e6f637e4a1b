import json
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from theia_grounding.icons import IconReader
from theia_grounding.icons.reader import MODEL
from theia_grounding.icons.vocabulary import concepts
from theia_grounding.roles import detect
from theia_grounding.types import Box, Image

SCREENS = Path(__file__).parents[3] / "benchmarks/cases/dev/images"
BROWSER_BUTTONS = {
    "left arrow": (23, 63),
    "refresh": (95, 63),
    "star": (1003, 63),
    "more": (1257, 63),
    "minimize": (1197, 22),
}


@pytest.fixture(scope="module")
def reader():
    return IconReader()


def bgr(name):
    return cv2.imread(str(SCREENS / name))


def image_of(pixels):
    return Image.of(cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA))


def found(reader, image, words=()):
    return reader.find(image, detect(image.pixels, 13), words)


def places(icons, name):
    return [icon.box for icon in icons if icon.name == name]


def as_jpeg(pixels):
    return cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], 1)


@pytest.mark.parametrize(
    ("change", "scale"),
    [
        (lambda pixels: pixels, 1),
        (lambda pixels: 255 - pixels, 1),
        (as_jpeg, 1),
        (lambda pixels: cv2.resize(pixels, None, fx=2, fy=2), 2),
    ],
    ids=["light", "dark", "jpeg", "2x"],
)
def test_finds_each_browser_button_once(reader, change, scale):
    icons = found(reader, image_of(change(bgr("chromium-checkout.png")[:86])))
    for name, (x, y) in BROWSER_BUTTONS.items():
        assert [box.grow(3).contains(x * scale, y * scale) for box in places(icons, name)] == [
            True
        ], name


def test_a_column_heading_is_not_a_formatting_button(reader):
    icons = found(reader, image_of(bgr("calc.png")[:200]))
    assert [box.contains(344, 102) for box in places(icons, "bold")] == [True]
    assert places(icons, "strikethrough") == []


def test_a_tick_box_is_not_a_maximize_or_stop_button(reader):
    icons = found(reader, image_of(bgr("mousepad-search.png")[720:770]))
    assert places(icons, "close")
    assert places(icons, "maximize") + places(icons, "stop") == []


def test_tools_that_are_stacked_tightly_are_named_one_by_one(reader):
    bar = bgr("chromium-checkout.png")
    pixels = np.full((120, 80, 3), bar[50, 80], np.uint8)
    pixels[30:48, 30:50], pixels[48:66, 30:50] = bar[54:72, 85:105], bar[54:72, 993:1013]
    larger = cv2.resize(pixels, None, fx=1.3, fy=1.3)
    assert {icon.name for icon in found(reader, image_of(larger))} == {"refresh", "star"}


def test_words_are_skipped_unless_an_icon_is_surely_there(reader):
    image = image_of(bgr("chromium-checkout.png")[:86])
    words = [Box(80, 50, 110, 76)]
    icons = reader.find(image, [], words)
    assert places(icons, "star")
    assert places(icons, "refresh") == []
    assert places(found(reader, image, words), "refresh")


def test_the_network_and_the_vocabulary_name_the_same_things():
    metadata = onnxruntime.InferenceSession(MODEL).get_modelmeta().custom_metadata_map
    assert set(json.loads(metadata["classes"])) ^ set(concepts()) == {
        "",
        "picture",
        "minimize",
        "swatch",
    }


@settings(max_examples=40, deadline=None)
@given(st.integers(1, 60), st.integers(1, 60))
def test_icons_lie_within_any_image(reader, width, height):
    noise = np.random.default_rng(0).integers(0, 2, (height, width, 4), np.uint8) * 255
    image = Image.of(noise)
    assert all(icon.box.intersect(image.bounds) == icon.box for icon in found(reader, image))


@settings(max_examples=15, deadline=None)
@given(st.integers(0, 1250), st.integers(0, 370))
def test_a_second_look_finds_what_a_first_would(reader, x, y):
    pixels = bgr("chromium-checkout.png")[:400]
    found(reader, image_of(pixels))
    pixels[y : y + 30, x : x + 30] = pixels[48:78, 80:110].copy()
    assert found(reader, image_of(pixels)) == found(IconReader(), image_of(pixels))
