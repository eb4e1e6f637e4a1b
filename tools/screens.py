"""Reads a screenshot for a network to learn from."""

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from theia_grounding.reading.page_layout import PageLayout
from theia_grounding.reading.pixels import grey_of
from theia_grounding.reading.recogniser import Recogniser
from theia_grounding.reading.shapes import find_shapes
from theia_grounding.reading.skimmer import Skimmer
from theia_grounding.reading.transcript import Transcript
from theia_grounding.reading.triage import Triage
from theia_grounding.types import Image


def application_of(screen: str) -> str:
    return re.split("[-.]", screen)[0]


def layout_of(image: Image, descriptions: Sequence[str]) -> PageLayout:
    """As much as a search for them reads."""
    shapes = find_shapes(grey_of(image.pixels))
    triage = Triage(descriptions, shapes)
    transcript = Transcript(shapes.grey, *_readers(), triage.expected)
    transcript.skim(triage.possible, triage.may_be_wanted)
    transcript.resolve_doubts()
    transcript.skim(triage.prose, triage.may_be_in)
    return PageLayout(image, shapes, transcript)


@cache
def _readers() -> tuple[Skimmer, Recogniser]:
    pool = ThreadPoolExecutor(1)
    return Skimmer(pool), Recogniser(pool)
