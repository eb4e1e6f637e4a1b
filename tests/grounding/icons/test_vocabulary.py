import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_grounding.icons import vocabulary
from theia_grounding.icons.vocabulary import concepts, concepts_for


@pytest.mark.parametrize(
    ("phrase", "concept"),
    [
        ("gear", "settings"),
        ("Preferences…", "settings"),
        ("the magnifying glass icon", "search"),
        ("hamburger menu", "menu"),
        ("three-dot menu", "more"),
        ("NEW DOCUMENT", "new document"),
        ("go back", "left arrow"),
        ("a trash can", "delete"),
        ("paper plane", "send"),
        ("the '+' button", "add"),
        ("Find & Replace", "find and replace"),
    ],
)
def test_a_phrase_names_its_concept(phrase, concept):
    assert concept in concepts_for(phrase)


@pytest.mark.parametrize(
    ("phrase", "concept"),
    [
        ("Save As", "save as"),
        ("Save All", "save all"),
        ("Print Preview", "print preview"),
        ("sort A-Z", "sort ascending"),
        ("bookmark star", "star"),
        ("Cut (scissors icon)", "cut"),
    ],
)
def test_a_longer_phrase_narrows_the_meaning(phrase, concept):
    assert concepts_for(phrase) == {concept}


@pytest.mark.parametrize(
    "phrase",
    ["", "the button", "Print All", "Save a Copy", "close tab", "Delete account", "Paste Special"],
)
def test_a_phrase_that_says_more_or_less_than_a_picture_names_nothing(phrase):
    assert concepts_for(phrase) == frozenset()


def test_a_phrase_of_signs_that_are_no_words_does_not_answer_to_everything(monkeypatch):
    monkeypatch.setattr(vocabulary, "_table", lambda: {"double right chevron": ["»»"]})
    assert () not in vocabulary._index.__wrapped__()


def test_every_concept_answers_to_its_own_name():
    assert [name for name in concepts() if name not in concepts_for(name)] == []


@given(st.text())
def test_any_text_gives_known_concepts(phrase):
    assert concepts_for(phrase) <= set(concepts())


def test_the_vocabulary_loads_no_heavy_library():
    code = (
        "import sys, theia_grounding.icons.vocabulary as v; v.concepts_for('gear');"
        "print(sorted({'cv2', 'onnxruntime'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
