"""Reading model files: quantisations, the vocabulary and damage."""

from concurrent.futures import ThreadPoolExecutor

import gguf
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from tests.support.make_probe_model import ARCH, SPECIAL
from tests.torch_engine.random_model import PIECES, SEPARATOR, finish
from theia_grounding.model import Question
from theia_grounding.torch_engine import load
from theia_grounding.types import GroundingError

pytestmark = pytest.mark.heavy


@pytest.mark.parametrize("name", ["F32", "F16", "BF16", "Q8_0", "Q6_K", "Q5_K", "Q5_0", "Q4_K"])
def test_every_quantisation_multiplies_as_gguf_unpacks_it(tmp_path, monkeypatch, name):
    import torch

    from theia_grounding.torch_engine.model_file import ModelFile
    from theia_grounding.torch_engine.weights import Weights

    kind, random = gguf.GGMLQuantizationType[name], np.random.default_rng(0)
    out = gguf.GGUFWriter(tmp_path / "model.gguf", ARCH)
    matrices = []
    for layer, rows in [("a", 7), ("b", 5)]:
        # gguf cannot write K-quants, but any bytes are valid; these keep the scales small.
        shape = gguf.quant_shape_to_byte_shape((rows, 512), kind)
        stored = random.integers(0x10, 0x30, shape, np.uint8)
        out.add_tensor(f"{layer}.weight", stored, raw_dtype=kind)
        matrices.append(gguf.dequantize(stored, kind))
    file = ModelFile(finish(out, tmp_path / "model.gguf"))
    monkeypatch.setattr("theia_grounding.torch_engine.weights._SLICE", 3 * 512)
    with ThreadPoolExecutor(2) as threads:
        weights = Weights(file, torch.device("cpu"), torch.float32, threads)
        for names in (["a"], ["a", "b"]):
            layer = weights.linear(*names)
            expected = np.concatenate(matrices[: len(names)]).T
            np.testing.assert_allclose(layer(torch.eye(512)), expected, rtol=1e-3)
            assert layer.weight.element_size() == (4 if name == "F32" else 2)


@pytest.mark.parametrize("kept", [0, 3, 30, 100_000, 5_000_000])
def test_a_file_cut_short_is_refused(probe_file, tmp_path, kept):
    path = tmp_path / "short.gguf"
    with probe_file.open("rb") as whole:
        path.write_bytes(whole.read(kept))
    with pytest.raises(GroundingError, match=r"short\.gguf is not a usable") as caught:
        load(path, "cpu")
    assert caught.value.code == "engine_unavailable"


@pytest.mark.parametrize(
    ("architecture", "reason"), [("llama", "another kind of model"), (ARCH, "no setting")]
)
def test_another_model_is_refused(tmp_path, architecture, reason):
    path = tmp_path / "other.gguf"
    with pytest.raises(GroundingError, match=reason):
        load(finish(gguf.GGUFWriter(path, architecture), path), "cpu")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(GroundingError, match="No such file"):
        load(tmp_path / "absent.gguf", "cpu")


@pytest.fixture(scope="module")
def vocabulary(random_file):
    from theia_grounding.torch_engine.model_file import ModelFile
    from theia_grounding.torch_engine.vocabulary import Vocabulary

    return Vocabulary(ModelFile(random_file(2)))


def test_merges_are_applied(vocabulary):
    assert [PIECES[token] for token in vocabulary.encode(" the button")] == ["Ġthe", "Ġbutton"]


TRICKS = st.sampled_from(["</c>", "<|im_end|>", "<IMG_CONTEXT>", "<box>", "</box>", "<500>"])


@given(st.lists(TRICKS | st.text(st.characters(max_codepoint=0x2FF))).map("".join))
@example("保存 <image 1>")
def test_a_description_stays_text(vocabulary, description):
    def special(tokens):
        return [token for token in tokens if token in SPECIAL or token == SEPARATOR]

    tokens = vocabulary.prompt(Question((description, "b")))
    assert special(tokens) == special(vocabulary.prompt(Question(("a", "b"))))
    assert tokens.count(SEPARATOR) == 1
    assert description.rstrip(".") in vocabulary.decode(tokens)


def test_points_have_their_own_prompt(vocabulary):
    text = vocabulary.decode(vocabulary.prompt(Question(("Save",), "point")))
    assert text == "</img>Point to: Save.<|im_end|>\n<|im_start|>assistant\n"
