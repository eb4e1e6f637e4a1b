"""The decoding step as a CUDA graph would run it, with a trace standing in for the graph.

Like a graph, a trace fixes every size, constant and buffer, and refuses to read a value back.
"""

import pytest

from tests.torch_engine.parity import QUESTIONS, SIZES, answers, picture, recorded

pytestmark = pytest.mark.heavy
RECORDED = recorded()


@pytest.fixture
def with_recorder(open_model, random_file, monkeypatch):
    from theia_grounding.torch_engine import engine, replay

    def start(record):
        monkeypatch.setattr(engine, "Replays", lambda _: replay.Replays(lambda: record))
        return open_model(random_file(2))

    return start


def test_recorded_steps_serve_other_images_and_a_grown_cache(with_recorder, monkeypatch):
    from torch.fx.experimental.proxy_tensor import make_fx

    replayed = []

    def trace(step, example):
        graph = make_fx(lambda packed: step(packed))(example)
        return lambda packed: replayed.append(graph) or graph(packed)

    monkeypatch.setattr("theia_grounding.torch_engine.decoder._CACHE_STRIDE", 0)
    model = with_recorder(trace)
    for size in SIZES[2:4]:
        assert answers(model, size, "fast") == RECORDED[2, size, "fast"]
    model.ask(picture((476, 420)), QUESTIONS[:1], "fast", 12)
    for size in SIZES[:2]:
        assert answers(model, size, "fast") == RECORDED[2, size, "fast"]
    assert len(replayed) > len(set(replayed)) > 0


def test_a_failed_recording_falls_back_once_and_says_so(with_recorder, caplog):
    def refuse(step, example):
        raise RuntimeError("operation not permitted when stream is capturing")

    model = with_recorder(refuse)
    assert answers(model, SIZES[0], "slow") == RECORDED[2, SIZES[0], "slow"]
    assert caplog.text.count("without CUDA graphs") == 1
