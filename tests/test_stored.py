"""Models that earlier releases wrote still open, and tag as they did. Never regenerate these files: add new ones."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from hanpane import Tagger
from hanpane.training.recipe_file import read_recipe
from hanpane.training.run import train

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("runtime", ["onnx", "torch"])
def test_a_model_of_format_version_1(runtime):
    expected = json.loads((STORED / "model-1.json").read_text())
    (document,) = Tagger(STORED / "model-1", runtime=runtime, device="cpu").tag([expected["text"]])
    assert [[m.start, m.end, m.type] for m in document.mentions] == [row[:3] for row in expected["mentions"]] != []
    assert [m.score for m in document.mentions] == pytest.approx([row[3] for row in expected["mentions"]], abs=0.01)


def test_a_checkpoint_of_format_version_1_resumes_to_the_weights_of_its_unbroken_run(tmp_path, monkeypatch, capsys):
    shutil.copytree(STORED / "checkpoint-1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    # That release also knew the field `consistency`.
    identity = Path("run/checkpoints/run.json")
    identity.write_text(identity.read_text().replace('"dropout"', '"consistency": 0.8, "dropout"'))
    train(read_recipe("recipe.yaml", ["model.consistency=0.8"]))
    assert capsys.readouterr().out.count("eval_untyped_f1") == 1  # at step 12, and not again at step 6
    weights = load_file("run/model.safetensors")
    for name, expected in load_file("final.safetensors").items():
        assert weights[name] == pytest.approx(expected, abs=1e-3), name
