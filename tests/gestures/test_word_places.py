"""Where words are in a text, and in a picture of one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_daemon.finding.quoted import Quote, quote_in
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
