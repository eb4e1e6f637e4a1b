"""Names from pixels, and from pixels where a tree is silent."""

from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from tests.grounding.reading.test_reader import FONT, image_of
from tests.jobs.app import App
from theia_grounding.config import GroundingConfig
from theia_grounding.grounder import Grounder
from theia_grounding.types import Box, Control, LocateOptions
from theia_native import roles

SHOW_PICTURE = """
import sys, tkinter
root = tkinter.Tk()
root.title("Picture")
tkinter.Label(image=(picture := tkinter.PhotoImage(file=sys.argv[1]))).pack()
root.mainloop()
"""


@pytest.fixture(scope="module")
def grounder():
    with closing(Grounder(GroundingConfig(model_engine="none", ocr_timeout_s=120))) as running:
        yield running


class Sketch:
    def __init__(self, ground="#f6f5f4", ink="#222"):
        self.picture, self.ink = Picture.new("RGB", (700, 360), ground), ink
        self.pen = ImageDraw.Draw(self.picture)

    def text(self, x, y, words, ink=None, anchor="lm"):
        self.pen.text((x, y), words, ink or self.ink, ImageFont.truetype(FONT, 14), anchor)

    def box(self, x, y, words="", fill="white", outline="#999", ink=None, width=200):
        self.pen.rounded_rectangle((x, y, x + width, y + 32), 3, fill, outline)
        self.text(x + 12, y + 16, words, ink)
        return Box(x, y, x + width, y + 32)

    def button(self, x, y, words):
        self.box(x, y, fill="#e4e4e4", width=90)
        self.text(x + 45, y + 16, words, anchor="mm")

    def locate(self, grounder, description, *more):
        return grounder.locate(image_of(self.picture), [description], LocateOptions(), *more).hits[
            0
        ]


def test_a_left_aligned_button_is_judged_by_its_words(daemon, tmp_path):
    picture = Path(__file__).with_name("left-aligned-delete.png")
    with App(daemon, tmp_path, "/usr/bin/python3", "-c", SHOW_PICTURE, picture) as app:
        window = app.window("Picture")
        found = daemon.ok("/wait", window=window.id, target="Delete account", timeout_ms=60_000)
        for x in (found["center"]["x"], found["box"]["x2"] + 100):
            refusal = daemon.refusal("click", x=x, y=found["center"]["y"])
            assert refusal["code"] == "confirmation_required"
        daemon.act("click", window=window.id, target="Edit profile", verify=False)
    window.wait_until_closed()


@pytest.mark.parametrize(
    ("theme", "look", "is_field"),
    [
        ({}, {}, True),
        ({"ground": "white"}, {}, True),
        ({"ground": "#353535", "ink": "#eee"}, {"fill": "#242424", "outline": "#666"}, True),
        ({"ground": "#242424", "ink": "#eee"}, {"fill": "#404040", "outline": "#666"}, False),
        ({"ground": "#d9d9d9"}, {"fill": "#d9d9d9", "outline": "#555"}, False),
        ({"ground": "white"}, {"fill": "#e8e8e8", "outline": None}, False),
        ({"ground": "white"}, {"ink": "#d22"}, False),
    ],
)
def test_only_what_looks_like_a_field_may_hold_the_word_delete(grounder, theme, look, is_field):
    sketch = Sketch(**theme)
    sketch.text(40, 116, "Subject:")
    box = sketch.box(120, 100, "Delete account", **look)
    control = grounder.control_at(image_of(sketch.picture), *box.center)
    expected = (True, "Subject") if is_field else (False, "Delete account")
    assert (control.role in roles.TAKE_TEXT, control.name) == expected


@pytest.mark.parametrize("colon", [":", ""])
def test_captions_of_a_mirrored_form(grounder, colon):
    sketch, fields = Sketch(), {}
    for number, name in enumerate(["Name", "City", "Street", "Postcode"]):
        x, y = 360 - 330 * (number % 2), 40 + 50 * (number // 2)
        fields[name] = sketch.box(x, y)
        sketch.text(x + 212, y + 16, name + colon)
    for name, box in fields.items():
        assert box.contains(*sketch.locate(grounder, f"{name} field").control.box.center)


def test_a_menu_that_no_tree_lists_beats_the_window(grounder):
    sketch = Sketch()
    sketch.button(20, 20, "Copy")
    menu = Box(300, 100, 460, 220)
    sketch.pen.rectangle((300, 100, 459, 219), "white", "#999")
    for row, item in enumerate(["Cut", "Copy", "Paste"]):
        sketch.text(320, 125 + 32 * row, item)
    tree = [Control("button", "Copy", Box(20, 20, 110, 52), key="tool")]
    hit = sketch.locate(grounder, "Copy", lambda: tree, lambda: [menu])
    assert hit.source == "ocr"
    assert menu.contains(*hit.control.box.center)
    placed = sketch.locate(grounder, "Copy at the top left", lambda: tree, lambda: [menu])
    assert placed.control.key == "tool"


def test_a_page_that_the_tree_lacks_beats_the_browser(grounder):
    sketch = Sketch()
    sketch.button(40, 200, "Back")
    tree = [
        Control("button", "Back", Box(4, 40, 36, 72), key="back"),
        Control("button", "Reload", Box(40, 40, 72, 72), key="reload"),
        Control("textbox", "Address and search bar", Box(100, 40, 600, 72), key="bar"),
    ]
    assert sketch.locate(grounder, "Back button", lambda: tree).control.box.y1 >= 190
    assert sketch.locate(grounder, "Refresh button", lambda: tree).control.key == "reload"
    assert sketch.locate(grounder, "Back in the browser", lambda: tree).control.key == "back"
