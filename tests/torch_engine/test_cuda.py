"""What only a real card can show. The other tests here also run on one, if there is one."""

import pytest

from tests.torch_engine.parity import MODES, QUESTIONS, SIZES, answers, picture, recorded
from theia_grounding.engines.gpus import list_gpus
from theia_grounding.torch_engine import load
from theia_grounding.types import GroundingError

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(not list_gpus(), reason="needs an NVIDIA GPU")]
RECORDED = recorded()


@pytest.fixture
def device():
    return "cuda:0"


def test_auto_takes_the_card(probe_file):
    assert load(probe_file, "auto").device == "cuda:0"


def test_graphs_are_replayed_and_give_the_recorded_answers(model, monkeypatch, caplog):
    import torch

    replayed, replay = [], torch.cuda.CUDAGraph.replay
    monkeypatch.setattr(
        torch.cuda.CUDAGraph, "replay", lambda graph: replayed.append(id(graph)) or replay(graph)
    )
    for mode in MODES:
        for size in SIZES:
            assert answers(model, size, mode) == RECORDED[2, size, mode]
    assert len(replayed) > len(set(replayed)) > 0
    assert "without CUDA graphs" not in caplog.text


def test_the_card_works_on_after_a_recording_has_failed(model, monkeypatch, caplog):
    from theia_grounding.torch_engine.decoder import Decoder

    right = Decoder._summarise
    monkeypatch.setattr(Decoder, "_summarise", lambda *given: right(*given).cpu())
    assert answers(model, SIZES[0], "slow") == RECORDED[2, SIZES[0], "slow"]
    assert caplog.text.count("without CUDA graphs") == 1


def test_a_full_card_is_an_error_and_a_smaller_image_works(model):
    import torch

    expected = RECORDED[2, SIZES[0], "hybrid"]
    assert answers(model, SIZES[0], "hybrid") == expected
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved() + (200 << 20)
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        with pytest.raises(GroundingError) as caught:
            model.ask(picture((2800, 1680)), QUESTIONS, "hybrid", 64)
        assert caught.value.code == "out_of_memory"
        assert answers(model, SIZES[0], "hybrid") == expected
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
