import sys
from itertools import pairwise

import numpy as np
import pytest

from tests.support.make_probe_model import BOX, BOX_END, COORD, END, MASK, NULL
from tests.torch_engine.parity import MODES, QUESTIONS, SIZES, answers, picture, recorded
from tests.torch_engine.random_model import NONE, random_tensors, write_model
from theia_grounding.model import Question
from theia_grounding.torch_engine import load
from theia_grounding.types import GroundingError

pytestmark = pytest.mark.heavy
SAVE = Question(("Save",))


def failure(call, *arguments):
    with pytest.raises(GroundingError) as caught:
        call(*arguments)
    return caught.value


@pytest.fixture
def model_that_says(open_model, tmp_path):
    def build(*tokens):
        tensors = random_tensors(0)
        embedding, head = tensors["lm.tok_embd.weight"], tensors["lm.output.weight"]
        embedding[:] = head[:] = 0
        for axis, (token, following) in enumerate([*pairwise([10, *tokens, END]), (MASK, NULL)]):
            embedding[token, axis], head[following, axis] = 1e4, 4
        return open_model(write_model(tmp_path / "says.gguf", tensors))

    return build


def test_the_probe_models_known_box(device, probe_file):
    model = load(probe_file, device)
    assert model.device == device
    for mode in ("slow", "hybrid"):
        ((found,),) = model.ask(picture((500, 300)), [SAVE], mode, 64).detections
        assert (found.label, found.box) == ("x", (50, 60, 150, 120))
        assert found.confidence == pytest.approx(1)


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_the_number_formats_of_a_gpu(open_model, probe_file, dtype):
    model = open_model(probe_file, dtype)
    ((found,),) = model.ask(picture((50, 20)), [SAVE], "hybrid", 64).detections
    assert found.box == (5, 4, 15, 8)


def test_a_point(model_that_says):
    model = model_that_says(BOX, COORD + 250, COORD + 500, BOX_END)
    for mode in ("slow", "hybrid"):
        found = model.ask(picture((200, 50)), [Question(("Save",), "point")], mode, 64).detections
        assert [each.box for each in found[0]] == [(50, 25, 50, 25)]


def test_an_explicit_none(model_that_says):
    model = model_that_says(BOX, NONE, BOX_END)
    for mode in ("slow", "hybrid"):
        assert model.ask(picture((60, 50)), [SAVE], mode, 64).detections == ((),)


def test_confidence_follows_the_models_doubt(model):
    found = model.ask(picture(SIZES[0]), QUESTIONS, "fast", 64).detections
    confidences = {each[0].confidence for each in found}
    assert len(confidences) == len(QUESTIONS)
    assert 0 < min(confidences) < 0.9
    assert max(confidences) <= 1


@pytest.mark.parametrize("mode", MODES)
def test_running_out_of_tokens_is_not_absence(model, mode):
    error = failure(model.ask, picture(SIZES[0]), [SAVE], mode, 3)
    assert (error.code, "max_new_tokens" in error.remedy) == ("engine_failed", True)


def test_an_overlong_description_is_refused(model):
    error = failure(model.ask, picture((30, 30)), [Question(("7" * 5000,))], "hybrid", 64)
    assert "the limit is 4096" in error.message


def test_recent_images_are_not_encoded_again(open_model, random_file, monkeypatch):
    def encodes(seed):
        return "vision" in model.ask(picture((280, 280), seed), [SAVE], "fast", 12).timing

    monkeypatch.setattr("theia_grounding.torch_engine.engine.KEPT_TOKENS", 300)
    model = open_model(random_file(2))
    assert [encodes(n) for n in (0, 0, 1, 0, 2, 0, 1)] == [
        True,
        False,
        True,
        False,
        True,
        False,
        True,
    ]


def test_out_of_memory_is_an_error_and_the_next_question_works(model, monkeypatch):
    import torch

    with monkeypatch.context() as patch:
        patch.setattr("theia_grounding.torch_engine.engine.resize", lambda _: torch.empty(1 << 58))
        assert failure(answers, model, SIZES[0], "hybrid").code == "out_of_memory"
    assert answers(model, SIZES[0], "hybrid") == recorded()[2, SIZES[0], "hybrid"]


def test_numbers_that_are_not_finite_are_an_error(open_model, tmp_path):
    tensors = random_tensors(0)
    tensors["proj.3.bias"][9] = np.inf
    model = open_model(write_model(tmp_path / "broken.gguf", tensors))
    assert "not finite" in failure(answers, model, SIZES[0], "hybrid").message


def test_no_tensor_is_quadratic_in_pixels(device, probe_file):
    from torch.profiler import profile

    model = load(probe_file, device)
    with profile(profile_memory=True) as run:
        model.ask(picture((840, 560)), [SAVE], "hybrid", 64)
    dense_scores = 16 * (60 * 40) ** 2 * 4
    sizes = [max(e.self_cpu_memory_usage, e.self_device_memory_usage) for e in run.events()]
    assert 0 < max(sizes) < dense_scores / 8
    assert not any("attention_math" in event.name for event in run.events())


@pytest.mark.parametrize(
    ("size", "expected"),
    [((1, 1), (28, 28)), ((500, 300), (504, 308)), ((3840, 2160), (2996, 1708))],
)
def test_images_are_stretched_to_whole_cells(size, expected):
    from theia_grounding.torch_engine.vision import resize

    assert resize(picture(size)).shape == (expected[1], expected[0], 3)


def test_a_card_that_is_counted_but_cannot_be_used_leaves_the_cpu(monkeypatch):
    import torch

    from theia_grounding.torch_engine.devices import choose_device

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto").type != "cuda"


@pytest.mark.parametrize("device", ["cuda:99", "tpu", ""])
def test_a_missing_device_is_named(probe_file, device):
    error = failure(load, probe_file, device)
    assert (error.code, repr(device) in error.message) == ("engine_unavailable", True)


def test_missing_pytorch_comes_with_a_remedy(probe_file, monkeypatch):
    monkeypatch.delitem(sys.modules, "theia_grounding.torch_engine.engine", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert "[torch]" in failure(load, probe_file, "auto").remedy
