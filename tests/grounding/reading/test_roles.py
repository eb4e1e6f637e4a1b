"""What the role network makes of a page that it was not trained on."""

from pathlib import Path

import pytest
from PIL import Image as Picture

from tests.grounding.reading.test_reader import as_jpeg, image_of
from theia_grounding.reading.reader import PixelReader


@pytest.mark.parametrize("change", [Picture.Image.copy, as_jpeg])
def test_roles_and_states(change):
    page = Picture.open(Path(__file__).with_name("small-print.png")).convert("RGB")
    controls = PixelReader(threads=1).read(image_of(change(page))).controls

    def at(x, y):
        (one,) = (c for c in controls if c.box.contains(x, y) and c.role not in ("text", "label"))
        return one.role, one.checked

    assert [at(18, y) for y in (81, 100, 138, 156)] == [
        ("checkbox", False),
        ("checkbox", True),
        ("radio", False),
        ("radio", True),
    ]
    assert [at(*point)[0] for point in ((30, 192), (470, 76), (270, 18), (227, 50))] == [
        "combobox",
        "button",
        "textbox",
        "textbox",
    ]


def test_a_small_table_holds_no_fields():
    page = Picture.open(Path(__file__).with_name("small-print.png"))
    controls = PixelReader(threads=1).read(image_of(page)).controls
    assert {c.role for c in controls if c.box.x1 > 400 and c.box.y2 < 50} == {"text"}


def test_tabs_and_sliders_in_a_window_that_no_network_has_seen():
    page = Picture.open(Path(__file__).with_name("tabs-and-slider.png")).convert("RGB")
    controls = PixelReader(threads=1).read(image_of(page)).controls
    assert {c.name for c in controls if c.role == "tab"} == {"Sound", "Display", "Keys"}
    assert [c.name for c in controls if c.role == "slider"] == ["Loudness"]
