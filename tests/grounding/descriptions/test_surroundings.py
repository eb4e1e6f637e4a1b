"""What a control's surroundings tell: its pane, its heading, its menu and its strip of tabs."""

import numpy as np
import pytest
from PIL import Image as Picture
from PIL import ImageDraw

from tests.grounding.descriptions.test_parts import icon, read
from theia_grounding.matching import Scene, choose_in
from theia_grounding.types import Image

CONTROLS = [
    read("places", "text", "Places", 10, 60),
    read("home", "text", "Home", 30, 90),
    read("downloads", "text", "Downloads", 260, 90),
    read("random", "button", "Random", 400, 130),
    read("paper", "text", "Paper", 220, 200),
    read("paper height", "textbox", "Height", 320, 230, 100, 24),
    read("picture", "text", "Picture", 220, 290),
    read("picture height", "textbox", "Height", 320, 320, 100, 24),
    read("columns", "textbox", "Grid", 320, 360, 40, 24, value="12"),
    read("rows", "textbox", "", 370, 360, 40, 24, value="30"),
    read("general", "tab", "General", 220, 440, 60),
    read("fonts", "tab", "Fonts", 300, 440, 50),
    read("fonts heading", "text", "Fonts", 220, 480),
    read("tools", "menu", "Tools", 610, 10, 40),
    read("sort", "text", "Sort", 630, 38),
    read("merge", "text", "Merge", 630, 63),
    read("split", "text", "Split", 630, 88),
    read("options", "text", "Options", 630, 113),
]


def found(description, controls=CONTROLS):
    picture = Picture.new("RGBA", (800, 600), "white")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((0, 0, 180, 600), "#e8e8e8")
    draw.rectangle((600, 30, 760, 135), "white", "grey")
    image = Image.of(np.asarray(picture))
    hit = choose_in(Scene(controls, image.bounds, image), description)
    return hit.control and hit.control.key


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ("Home in the Places pane", "home"),
        ("Downloads in the Places pane", None),
        ("the Random button in the Picture section", None),
        ("paper height field", "paper height"),
        ("Picture Height", "picture height"),
        ("window height field", None),
        ("the second Grid field", "rows"),
        ("the third Grid field", None),
        ("the 30 field", "rows"),
        ("Fonts tab", "fonts"),
        ("the last tab", "fonts"),
        ("the third tab", None),
        ("the first item in the open menu", "sort"),
        ("the last entry of the open menu", "options"),
    ],
)
def test_it_finds(description, key):
    assert found(description) == key


def test_nothing_is_counted_where_one_may_have_been_missed():
    unread = [control for control in CONTROLS if control.key != "sort"]
    assert found("the first item in the open menu", unread) is None
    assert found("the last tab", [*CONTROLS, read("more", "text", "Plugins", 370, 440)]) is None


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ("fps field", "rate"),
        ("the seconds box", "pause"),
        ("minutes box", None),
        ("zoom level dropdown", "zoom"),
        ("the folder icon in the Cover row", "cover folder"),
        ("the folder icon in the Title row", None),
    ],
)
def test_units_and_forms_of_two_columns(description, key):
    controls = [
        read("rate", "textbox", "", 200, 20, 60, 24, value="12 fps"),
        read("pause", "textbox", "", 200, 60, 60, 24, value="3"),
        read("unit", "text", "seconds", 268, 65, 60),
        read("zoom", "combobox", "", 200, 100, 80, 24, value="150%"),
        read("title", "label", "Title:", 200, 200, 40),
        read("cover", "label", "Cover:", 420, 200, 40),
        icon("cover folder", "open", 570, 200),
    ]
    assert found(description, controls) == key


@pytest.mark.parametrize(
    ("description", "key"),
    [
        ("the unit dropdown for Margin", "unit"),
        ("Table menu", None),
        ("Guardar", "save"),
        ("the leftmost icon in the toolbar", None),
    ],
)
def test_rows_and_toolbars(description, key):
    controls = [
        read("file", "menu", "File", 200, 5, 30),
        icon("save", "save", 230, 30),
        icon("table", "table", 260, 30),
        read("caption", "label", "Margin:", 200, 105, 50),
        read("margin", "textbox", "Margin", 260, 100, 60, 24),
        read("unit", "combobox", "", 326, 100, 60, 24, value="cm"),
    ]
    assert found(description, controls) == key
