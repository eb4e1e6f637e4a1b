import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from theia_daemon.acting.checking.text_match import is_put_in, is_same, plain

WORDS = st.text("abcxyz0123 ", max_size=12)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("ab 12", "AB12"),
        ("5551234567", "(555) 123-4567"),
        ("555-123-4567", "555.123.4567"),
        ("(555) 123-4567", "5551234567"),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("03042026", "03/04/2026"),
        ("1000", "$1,000.00"),
        ("1000.5", "1.000,50"),
        ("abcdefgh", "ABCD-EFGH"),
        ("it's", "It’s"),
        ("5", "05"),
        ("1/5/2024", "01/05/2024"),
        ("555-1234567", "555-123-4567"),
    ],
)
def test_formatting_is_no_difference(typed, held):
    assert is_same(typed, held)


@pytest.mark.parametrize(
    ("typed", "held"),
    [
        ("1.5", "15"),
        ("1234", "12.34"),
        ("-5", "5"),
        ("5", "-5"),
        ("01234", "1234"),
        ("a.b@c.org", "ab@c.org"),
        ("hello", "hell"),
        ("2026-03-04", "02 06 0304"),
        ("1/11/2024", "11/1/2024"),
        ("192.168.1.11", "192.168.11.1"),
        ("150kg", "1.50kg"),
        ("-" * 40 + "title", "-" * 40 + "titleold"),
        ("-", ""),
        ("", "-"),
        ("é", "e"),
    ],
)
def test_another_value_is_one(typed, held):
    assert not is_same(typed, held)


@given(st.text(), st.text(), st.text(), st.text())
def test_any_text_is_found_where_it_was_put(left, selected, right, text):
    assume(
        all(
            plain(a + b) == plain(a) + plain(b)
            for a in (left, selected, text)
            for b in (selected, right, text)
        )
    )
    assert is_put_in(text, left + selected + right, left + text + right, selected)


@given(WORDS, WORDS, WORDS, st.data())
def test_a_lost_character_is_noticed(left, right, text, data):
    assume(plain(text))
    lost = data.draw(st.sampled_from([i for i, c in enumerate(text) if c != " "]))
    assert not is_put_in(text, left + right, left + text[:lost] + text[lost + 1 :] + right)


def test_a_letter_is_found_in_a_long_document():
    document = "the tree " * 100_000
    assert is_put_in("e", document, document + "e")
    assert not is_put_in("e", document, document + "x")
