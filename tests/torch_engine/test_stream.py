"""The rules for accepting tokens, on made-up predictions. These need no PyTorch."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from theia_grounding.model import Question
from theia_grounding.torch_engine.stream import (
    BLOCK,
    BOX,
    BOX_END,
    COORDINATES,
    END,
    NONE,
    NULL,
    REF,
    REF_END,
    WATCHED,
    Prediction,
    Stream,
)
from theia_grounding.types import GroundingError

ONE, TWO, POINT = Question(("a",)), Question(("a", "b")), Question(("a",), "point")


def expect(token, chance=0.99, rival=0):
    chances = dict.fromkeys([*WATCHED, 1, 2, 3], 0.0) | {rival: 1 - chance, token: chance}
    return Prediction([token, rival, 1, 2, 3], chances, chance)


def block(*tokens):
    return [expect(token) for token in [*tokens, *[NULL] * BLOCK][:BLOCK]]


def box(*numbers):
    return block(BOX, *(COORDINATES[n] for n in numbers), BOX_END)


def label(letter):
    return block(REF, ord(letter), REF_END)


def decode(steps, question=ONE, mode="hybrid", limit=256):
    stream = Stream(question, mode, limit)
    steps = iter([*steps, block(END)])
    while stream.active:
        stream.accept(next(steps))
    return stream.detections(1000, 1000, lambda tokens: "".join(map(chr, tokens)))


def test_a_labelled_box_is_as_sure_as_its_weakest_coordinate():
    step = box(1, 2, 300, 400)
    step[3] = expect(COORDINATES[300], 0.6, rival=COORDINATES[330])
    (found,) = decode([label("a"), step])
    assert (found.label, found.box, found.confidence) == ("a", (1, 2, 300, 400), 0.6)


def test_hybrid_settles_a_torn_coordinate_singly_and_fast_does_not():
    step = box(1, 2, 300, 400)
    step[3] = expect(COORDINATES[300], 0.6, rival=COORDINATES[700])
    singly = [[expect(token)] for token in (COORDINATES[700], COORDINATES[800], BOX_END)]
    assert decode([step, *singly])[0].box == (1, 2, 700, 800)
    assert decode([step], mode="fast")[0].box == (1, 2, 300, 400)


def test_none_is_an_answer_even_at_the_token_limit():
    assert decode([block(BOX, NONE, BOX_END)], limit=3) == ()


def test_a_likely_enough_none_beats_a_coordinate():
    step = block(BOX, NONE, BOX_END)
    step[1] = expect(COORDINATES[5], 0.7, rival=NONE)
    assert decode([step]) == ()


def test_a_points_padding_does_not_become_a_box():
    step = box(10, 20)
    step[3:5] = [expect(token, rival=COORDINATES[900]) for token in (BOX_END, NULL)]
    assert decode([step], POINT)[0].box == (10, 20, 10, 20)


def test_runners_up_with_no_chance_do_not_become_a_box():
    step = [expect(token, 1 - 1e-9, COORDINATES[7]) for token in (REF, 97, REF_END, *[NULL] * 3)]
    (found,) = decode([step, box(1, 2, 300, 400)])
    assert (found.label, found.box) == ("a", (1, 2, 300, 400))


def test_half_a_box_is_not_a_point():
    steps = [[expect(token)] for token in (BOX, COORDINATES[1], COORDINATES[2])]
    with pytest.raises(GroundingError, match="within 3 new tokens"):
        decode(steps, POINT, "slow", limit=3)


@pytest.mark.parametrize("tail", [(100, 100, 200, 200), (205, 100, 210, 200)])
def test_a_repeat_or_a_sliver_ends_the_answer(tail):
    found = decode([box(100, 100, 200, 200), box(*tail), box(1, 2, 300, 400)])
    assert [each.box for each in found] == [(100, 100, 200, 200)]


def test_aligned_icons_with_their_own_labels_are_kept():
    steps = [label("a"), box(10, 5, 22, 25), label("b"), box(30, 5, 42, 25)]
    assert [each.label for each in decode(steps, TWO)] == ["a", "b"]


TOKENS = st.sampled_from([BOX, BOX_END, REF, REF_END, NONE, NULL, END, 97, *COORDINATES[::250]])


@given(st.data(), st.sampled_from(["slow", "hybrid", "fast"]), st.integers(1, 20))
def test_any_predictions_end_within_the_limit(data, mode, limit):
    stream = Stream(ONE, mode, limit)
    for _ in range(limit):
        if stream.active:
            count = BLOCK if stream.parallel else 1
            stream.accept(
                [expect(data.draw(TOKENS), rival=data.draw(TOKENS)) for _ in range(count)]
            )
    assert not stream.active
    assert len(stream.tokens) < limit + BLOCK
