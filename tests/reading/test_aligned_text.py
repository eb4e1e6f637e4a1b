from hypothesis import given
from hypothesis import strategies as st

from theia_daemon.finding.aligned_text import as_rows, tables_in
from theia_daemon.finding.new_text import Piece
from theia_grounding.types import Box

WORDS = st.text("abc123", min_size=1, max_size=8)


@st.composite
def tables(draw):
    """The first row under the headers is full. Any other has at least its first cell."""
    width = draw(st.integers(2, 6))
    full = st.lists(WORDS, min_size=width, max_size=width)
    rest = st.lists(WORDS | st.just(""), min_size=width - 1, max_size=width - 1)
    sparse = st.tuples(WORDS, rest).map(lambda row: [row[0], *row[1]])
    return [draw(full), draw(full), *draw(st.lists(sparse, max_size=8))]


@given(
    tables(), st.sampled_from([0, 0.5, 1]), st.integers(16, 40), st.randoms(use_true_random=True)
)
def test_a_table_is_rebuilt_from_where_its_words_lie(rows, alignment, pitch, random):
    pieces = [Piece("A title", Box(0, -2 * pitch, 300, 14 - 2 * pitch))]
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            x = 200 * column + int((120 - 8 * len(text)) * alignment * (number > 0))
            y = number * pitch + random.randint(0, 2)
            pieces += [Piece(text, Box(x, y, x + 8 * len(text), y + 12))] * bool(text)
    random.shuffle(pieces)
    assert [as_rows(table) for table in tables_in(pieces)] == [rows]
