"""Where words are in a text, and in a picture of one."""

import random
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Picture
from PIL import ImageDraw, ImageFont

from theia_daemon.finding.menu_items import drawn_items
from theia_daemon.finding.quoted import Quote, quote_in
from theia_daemon.finding.word_pixels import find_drawn
from theia_grounding.reading.reader import PixelReader
from theia_grounding.types import Image
from theia_native.geometry import Rect
from theia_native.text_runs import find_spans


@pytest.mark.parametrize(
    ("text", "words", "to", "found"),
    [
        ("cat category concat cat.", "cat", None, ["cat", "cat"]),
        ("The end of the day", "the", None, ["the"]),
        ("The end", "THE", None, ["The"]),
        ("one\n  two", "one two", None, ["one\n  two"]),
        ("it’s here", "it's", None, ["it’s"]),
        ("東京都に住む", "京都", None, ["京都"]),
        ("a (b) a+b", "a+b", None, ["a+b"]),
        ("z a b z c z a", "a", "z", ["a b z"]),
    ],
)
def test_whole_words_are_found_in_their_own_spelling_first(text, words, to, found):
    assert [text[start:end] for start, end in find_spans(text, words, to)] == found


@given(st.text(), st.text().filter(str.strip), st.text())
def test_any_words_are_found_between_spaces(before, words, after):
    text = f"{before} {words} {after}"
    spans = find_spans(text, words)
    assert spans
    assert all(len(text[a:b].split()) == len(words.split()) for a, b in spans)


@pytest.mark.parametrize(
    ("description", "quote"),
    [
        ('the word "brown"', Quote("brown", None, None, True)),
        ("“brown fox”", Quote("brown fox", None, None, False)),
        ("the last word 'it's' in the page", Quote("it's", -1, "the page", True)),
        ('Second "fox"', Quote("fox", 1, None, False)),
        ('"Save" button', None),
        ('the word " "', None),
    ],
)
def test_a_quotation_is_understood(description, quote):
    assert quote_in(description) == quote


@pytest.fixture(scope="module")
def read():
    reader = PixelReader(1)

    def as_frame(picture):
        image = Image.of(np.array(picture.convert("RGBA"))[:, :, [2, 1, 0, 3]])
        frame = SimpleNamespace(
            pixels=image.pixels,
            image=image,
            to_desktop=lambda box: Rect(box.x1, box.y1, box.width, box.height),
        )
        return frame, reader.read(image).texts

    return as_frame


@pytest.mark.parametrize(("font", "size"), [("DejaVuSans.ttf", 13), ("DejaVuSansMono.ttf", 18)])
def test_a_caret_at_a_drawn_word_s_edge_falls_outside_its_letters(read, font, size):
    words = ["quick", "brown", "fox", "jumps", "over", "the", "lazy", "dog.", "jugs,", "then"]
    random.Random(size).shuffle(words)
    picture, face, line = (
        Picture.new("RGB", (700, 60), "white"),
        ImageFont.truetype(font, size),
        " ".join(words),
    )
    ImageDraw.Draw(picture).text((20, 20), line, "black", face)
    frame, texts = read(picture)
    for word in (word.strip(".,") for word in words):
        ((start, end),) = find_spans(line, word)
        (run,) = find_drawn(frame, texts, word)
        assert run.is_exact == (word in words)
        for x, index in ((run.lines[0].x, start), (run.lines[0].right - 1, end)):
            gaps = [abs(20 + face.getlength(line[:at]) - x - 0.5) for at in range(len(line) + 1)]
            assert abs(gaps.index(min(gaps)) - index) <= (not run.is_exact), word


def test_a_menu_s_labels_are_read_without_their_icons_and_shortcuts(read):
    items = drawn_items(*read(Picture.open(Path(__file__).with_name("gimp-file-menu.png"))))
    labels = [item.name for item in items]
    assert {"Export As...", "Close View", "Save a Copy...", "Open Recent"} <= set(labels)
    assert (len(labels), [item for item in items if item.states]) == (20, [])
