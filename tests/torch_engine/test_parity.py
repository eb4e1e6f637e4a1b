"""The torch engine against locate-anything.cpp's recorded answers."""

from itertools import combinations

import pytest

from tests.torch_engine.parity import MODES, QUESTIONS, SIZES, answers, picture, recorded

pytestmark = pytest.mark.heavy
RECORDED = recorded()
SIZE = SIZES[0]


@pytest.mark.parametrize("seed", sorted({seed for seed, _, _ in RECORDED}))
@pytest.mark.parametrize("mode", MODES)
def test_same_boxes_and_labels(open_model, random_file, seed, mode):
    model = open_model(random_file(seed))
    expected = {key[1]: found for key, found in RECORDED.items() if key[::2] == (seed, mode)}
    assert expected
    assert {size: answers(model, size, mode) for size in expected} == expected


def test_recorded_answers_depend_on_image_and_prompt():
    for mode in MODES:
        found = [each for key, row in RECORDED.items() if key[2] == mode for each in row]
        assert all(found)
        assert all(first != second for first, second in combinations(found, 2))


def test_recorded_answers_cover_several_boxes_and_the_fallback():
    assert any(len(each) > 3 for row in RECORDED.values() for each in row)
    assert RECORDED[2, SIZE, "hybrid"] != RECORDED[2, SIZE, "fast"]


def test_answers_depend_on_the_pixels_and_not_just_the_size(model):
    first, second = (model.ask(picture(SIZE, n), QUESTIONS, "slow", 64) for n in (0, 1))
    for one, other in zip(first.detections, second.detections, strict=True):
        assert one[0].box != other[0].box


@pytest.mark.parametrize("mode", ["slow", "hybrid"])
def test_swapped_rotary_axes_break_parity(model, monkeypatch, mode):
    from theia_grounding.torch_engine import vision

    right = vision.rotations
    monkeypatch.setattr(
        vision, "rotations", lambda *grid: right(*grid).unflatten(-1, (-1, 2)).flip(-1).flatten(-2)
    )
    assert answers(model, SIZE, mode) != RECORDED[2, SIZE, mode]


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda entry: entry._replace(hidden=-1), id="block sees the token it copies"),
        pytest.param(lambda entry: entry._replace(last_visible=entry.slot), id="block is causal"),
        pytest.param(lambda entry: entry._replace(owner=0), id="sees another question"),
    ],
)
def test_a_wrong_decoding_mask_breaks_parity(model, monkeypatch, spoil):
    from theia_grounding.torch_engine.packing import Packer

    right = Packer._pack

    def wrong(packer, reads):
        packer._entries[:] = map(spoil, packer._entries)
        return right(packer, reads)

    monkeypatch.setattr(Packer, "_pack", wrong)
    assert answers(model, SIZE, "hybrid") != RECORDED[2, SIZE, "hybrid"]


@pytest.mark.parametrize("mode", MODES)
def test_batched_equals_one_at_a_time(model, mode):
    questions = [*QUESTIONS, QUESTIONS[0]]
    together = model.ask(picture(SIZE), questions, mode, 64).detections
    for question, batched in zip(questions, together, strict=True):
        (alone,) = model.ask(picture(SIZE), [question], mode, 64).detections
        assert [(d.label, d.box) for d in alone] == [(d.label, d.box) for d in batched]
        expected = pytest.approx([d.confidence for d in alone], abs=0.01)
        assert [d.confidence for d in batched] == expected


def test_more_questions_than_one_batch_holds(model, monkeypatch):
    monkeypatch.setattr("theia_grounding.torch_engine.engine.BATCH_QUESTIONS", 3)
    assert answers(model, SIZE, "hybrid") == RECORDED[2, SIZE, "hybrid"]
