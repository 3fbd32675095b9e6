import json
import shutil

import numpy as np
import pytest

from hanpane import DEFAULT_MODEL, InputError, Tagger
from hanpane.cli.main import main
from hanpane.runtimes.onnx_runtime import OnnxRuntime

from ..texts import ABSTRACTS
from ..tiny import save_tiny_model


@pytest.mark.parametrize("kind", ["student", "mention2vec", "typed baseline"])
def test_the_export_computes_what_torch_does_whatever_the_batch(kind, tmp_path):
    main(["export", str(save_tiny_model(kind, tmp_path))])
    fast, exact = (Tagger(tmp_path, runtime=runtime, device="cpu").finder for runtime in ("onnx", "torch"))
    texts = ["a", *ABSTRACTS, " ".join(ABSTRACTS * 5)]

    def encode(texts):
        return fast.lexicon.encode([fast.lexicon.split(text) for text in texts])

    (emissions, states), (expected, exact_states) = (finder.runtime.read(encode(texts)) for finder in (fast, exact))
    np.testing.assert_allclose(emissions, expected, atol=0.02)
    assert (emissions == np.concatenate([fast.runtime.read(encode([text]))[0] for text in texts])).all()
    if kind != "typed baseline":
        spans = np.array([0, 3, 20, 200]), np.array([0, 9, 21, 700])
        outputs = fast.runtime.type_spans(states, *spans), exact.runtime.type_spans(exact_states, *spans)
        for ours, theirs in zip(*outputs, strict=True):
            np.testing.assert_allclose(ours, theirs, atol=0.02)
    assert not any(b".py" in path.read_bytes() for path in (tmp_path / "onnx").iterdir())


def test_an_export_of_other_weights_is_never_used(tmp_path, caplog):
    shutil.copytree(DEFAULT_MODEL, tmp_path, dirs_exist_ok=True)
    save_tiny_model("student", tmp_path)
    assert not isinstance(Tagger(tmp_path, device="cpu").finder.runtime, OnnxRuntime)
    assert "hanpane export" in caplog.text
    with pytest.raises(InputError, match="hanpane export"):
        Tagger(tmp_path, runtime="onnx")


def test_weights_that_the_file_lacks_are_not_made_up(tmp_path):
    config = save_tiny_model("hanpane", tmp_path) / "config.json"
    config.write_text(json.dumps({**json.loads(config.read_text()), "num_hidden_layers": 2}))
    with pytest.raises(InputError, match=r"model\.safetensors: .*layers\.1"):
        Tagger(tmp_path, device="cpu")
