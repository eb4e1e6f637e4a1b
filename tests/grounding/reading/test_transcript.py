"""The skimmer, and how its readings and the recogniser's are weighed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from theia_grounding.language.labels import lookalike_key
from theia_grounding.reading.line_reader import Crops, Words
from theia_grounding.reading.lines import Line
from theia_grounding.reading.skimmer import Skimmer
from theia_grounding.reading.transcript import SURE, Transcript
from theia_grounding.types import Box

LINE = Line.of([Box(2, 2, 60, 14)])


@pytest.fixture(scope="module")
def skim():
    with ThreadPoolExecutor(1) as threads:
        skimmer = Skimmer(threads)

        def read(text, font="DejaVuSans.ttf", size=13):
            picture = Image.new("L", (600, 60), 40)
            draw, face = ImageDraw.Draw(picture), ImageFont.truetype(font, size)
            draw.text((10, 10), text, 230, face)
            line = Line.of([Box(*draw.textbbox((10, 10), text, face))])
            return skimmer.read(Crops(np.array(picture)), [line])[line]

        yield read


@pytest.mark.parametrize("size", [12, 15, 26])
@pytest.mark.parametrize("text", ["Install updates", "Page Setup...", "Page 12 of 340"])
def test_the_skimmer_reads_latin_text(skim, text, size):
    words = skim(text, size=size)
    assert words.text == text
    assert list(words.places) == sorted(words.places)


@pytest.mark.parametrize("size", [11, 12, 13, 15])
@pytest.mark.parametrize("text", ["Größe ändern", "Préférences", "Configuração"])
def test_accented_text_is_read_rightly_or_left_in_doubt(skim, text, size):
    words = skim(text, size=size)
    assert words.confidence < SURE or lookalike_key(words.text) == lookalike_key(text)


def test_the_skimmer_leaves_chinese_to_the_recogniser(skim):
    assert skim("保存文件", "DroidSansFallbackFull.ttf").confidence < SURE


class Says:
    """Stands in for a network, since no picture makes the two disagree on demand."""

    def __init__(self, text, confidence):
        self.words = Words(text, confidence, (0.5,) * len(text))

    def read(self, _, lines):
        return dict.fromkeys(lines, self.words)


@pytest.mark.parametrize(
    ("skimmed", "recognised", "wanted", "taken"),
    [
        (("File", 0.99), "Eile", "", "File"),
        (("Output", 0.7), "Qutput", "output", "Output"),
        (("\ufffd Cancel", 0.9), "XCancel", "", "\ufffd Cancel"),
        (("(", 0.99), "1", "", "("),
        (("Stuent", 0.8), "Student", "", "Student"),
        (("Lock", 0.99), "Unlock", "lock", "Unlock"),
        (("Item 8", 0.99), "Item 6", "item8", "Item 6"),
        (("Output", 0.3), "Qutput", "output", "Qutput"),
    ],
)
def test_the_skimmer_mends_slips_but_never_a_number_or_a_prefix(skimmed, recognised, wanted, taken):
    blank = np.zeros((20, 70), np.uint8)
    transcript = Transcript(blank, Says(*skimmed), Says(recognised, 0.98), {wanted})
    transcript.skim({LINE}, lambda *_: True)
    assert transcript.words[LINE].text == taken
