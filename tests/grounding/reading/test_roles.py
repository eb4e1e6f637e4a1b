"""What the role network makes of a page that it was not trained on."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image as Picture

from tests.grounding.reading.test_reader import as_jpeg, image_of
from theia_grounding.reading.reader import PixelReader
from theia_grounding.reading.texts import Mark
from theia_grounding.reading.widgets import _widget
from theia_grounding.roles import Guess
from theia_grounding.types import Box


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


def test_a_tiny_box_in_doubt_is_a_field_if_blank_and_a_cell_if_not():
    """The guess stands in for the network's, which falls so beside another field's focus ring."""
    box, page = Box(70, 296, 156, 308), SimpleNamespace(unit=10)
    doubt = Guess("textbox", {"textbox": 0.58, "other": 0.38, "combobox": 0, "button": 0}, 0, 0)
    assert _widget(box, doubt, [], page).role == "textbox"
    assert _widget(box, doubt, [Mark(box.grow(-2), (), "Korean", 1.0)], page) is None
