"""An ISO date arrives as that date, however the field writes it."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.forms.forms import open_form
from theia_daemon.finding.date_formats import DateFormat, formats_of, hinted_format

DAY = datetime.date(2027, 3, 4)
FORMATS = st.builds(
    lambda order, mark, century: DateFormat(order, (mark, mark, ""), century),
    st.sampled_from(["dmy", "mdy", "ymd"]),
    st.sampled_from("/-"),
    st.booleans(),
)
DATES = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))


@given(FORMATS, DATES)
def test_a_telling_date_fits_its_own_order_alone(written, date):
    assert written in formats_of(written.write(date))
    assert written.shows(written.write(date), date)
    assert formats_of(written.write(written.telling(date))) == [written]


@given(st.text(max_size=30))
def test_any_text_is_taken_calmly(text):
    assert all(
        each.write(DAY) for each in [*formats_of(text), *filter(None, [hinted_format(text)])]
    )


@pytest.mark.parametrize(
    ("hint", "written"),
    [
        ("mm/dd/yyyy", "03/04/2027"),
        ("Geburtstag (TT.MM.JJJJ)", "04.03.2027"),
        ("jj/mm/aaaa", "04/03/2027"),
        ("ДД.ММ.ГГГГ", "04.03.2027"),
        ("YYYY/MM/DD", "2027/03/04"),
        ("M/D/YY", "03/04/27"),
        ("a/b/c", None),
        ("xx-xx-xxxx", None),
    ],
)
def test_a_prompt_gives_the_format(hint, written):
    found = hinted_format(hint)
    assert (found and found.write(DAY)) == written


@pytest.mark.parametrize(
    ("written", "effect"), [("yyyy/MM/dd", "confirmed"), ("d/M/yy", "unconfirmed")]
)
def test_qt_takes_it_in_its_own_order(daemon, tmp_path, written, effect):
    with open_form(daemon, tmp_path, "qt", written) as form:
        form.window.find("textbox", "Name")
        assert daemon.act("set_value", target="Start date", value="2027-03-04")["effect"] == effect
        form.comes_to_hold(date="04.03.2027")
