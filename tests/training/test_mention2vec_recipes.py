import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from hanpane.errors import InputError
from hanpane.training import run
from hanpane.training.collator import TaggingCollator
from hanpane.training.recipe_file import read_recipe
from hanpane.training.trainer import TaggerTrainer

from .runs import stopped_in

EXAMPLES = Path(__file__).parents[2] / "examples"
NEWS = "Ada I-PER\nleft O\nNew I-LOC\nHolt I-LOC\n. O\n\nRain O\nhit O\nAvon I-LOC\n\n"


@pytest.mark.parametrize("stem", ["mention2vec", "mention2vec-paper"])
def test_the_baseline_differs_in_its_head_alone(stem):
    joint, baseline = (read_recipe(EXAMPLES / f"configs/{stem}{name}.yaml") for name in ("", "-baseline"))
    own = {"output_dir": baseline.output_dir, "card": baseline.card}
    assert baseline == replace(joint, model=joint.model | {"mention_hidden_size": 0}, **own)
    assert baseline.output_dir != joint.output_dir


def test_the_grid_ranks_its_runs_and_keeps_them(tmp_path):
    data = tmp_path / "news.conll"
    data.write_text(NEWS * 4)
    overrides = [f"train.0.paths={data}", f"validation.paths={data}", f"output_dir={tmp_path / 'grid'}"]
    overrides += ["lexicon.word_vectors=null", "window_words=8", "precision=fp32", "training.warmup_steps=0"]
    overrides += ["training.max_steps=30", "training.per_device_train_batch_size=4"]
    overrides += ["model.dropout=0.1", "training.learning_rate=[0.00000001, 0.01]"]
    command = [sys.executable, EXAMPLES / "grid.py", EXAMPLES / "configs/mention2vec-grid.yaml", *overrides]

    def search():
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()

    ranking = search()[-3:]
    (best_f1, best), (worst_f1, _) = (line.split(maxsplit=1) for line in ranking[1:])
    assert float(best_f1) == 100 > float(worst_f1)
    assert "learning_rate=0.01," in best
    assert json.loads(Path(best, "config.json").read_text())["dropout"] == 0.1
    assert search() == ranking  # and nothing of training's own output


@pytest.fixture
def as_the_paper(tmp_path, monkeypatch):
    """Train the paper's recipe on two sentences."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("hanpane.training.finishing.can_export", lambda _: False)
    Path("news.conll").write_text(NEWS)
    Path("vectors.txt").write_text("unseen 3 4\nada 3 4\n")
    common = [f"{key}.paths=news.conll" for key in ("train.0", "validation", "test.0")]
    common += ["lexicon.word_vectors=vectors.txt", "store_as_fp16=false", "training.learning_rate=0.01"]
    common += ["training.num_train_epochs=20", "training.eval_steps=20", "training.save_steps=20"]

    def train(folder, *overrides):
        overrides = [*common, f"output_dir={folder}", "training.load_best_model_at_end=false", *overrides]
        run.train(read_recipe(EXAMPLES / "configs/mention2vec-paper.yaml", overrides))
        return load_file(f"{folder}/model.safetensors")

    return train


def test_the_papers_recipe_takes_a_sentence_a_step_moves_only_its_words_and_resumes(as_the_paper, monkeypatch):
    steps, collate = [], TaggingCollator.__call__
    monkeypatch.setattr(TaggingCollator, "__call__", lambda self, rows: steps.append(rows) or collate(self, rows))
    weights = as_the_paper("whole")
    assert sorted(window.text for (window,) in steps) == ["Ada left New Holt ."] * 20 + ["Rain hit Avon"] * 20
    unseen, ada = weights["model.encoder.word_embeddings.weight"][2:4].tolist()
    assert unseen == pytest.approx([3, 4]) and ada != pytest.approx([3, 4], abs=0.001)
    scored = json.loads(Path("whole/training.json").read_text())["results"]
    assert [(row["documents"], row["typed_f1"]) for row in scored] == [(2, 100)] * 2

    with stopped_in(TaggerTrainer, "save_optimizer", call=2):
        as_the_paper("resumed")
    torch.testing.assert_close(as_the_paper("resumed"), weights, atol=1e-6, rtol=0)


def test_a_sentence_is_never_cut_short(as_the_paper):
    with pytest.raises(InputError, match="a sentence has 5 words"):
        as_the_paper("model", "window_words=4")
