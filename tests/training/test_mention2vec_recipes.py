import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from hanpane.training.recipe_file import read_recipe

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_baseline_differs_in_its_head_alone():
    joint, baseline = (read_recipe(EXAMPLES / f"configs/mention2vec{name}.yaml") for name in ("", "-baseline"))
    own = {"output_dir": baseline.output_dir, "card": baseline.card}
    assert baseline == replace(joint, model=joint.model | {"mention_hidden_size": 0}, **own)
    assert baseline.output_dir != joint.output_dir


def test_the_grid_ranks_its_runs_and_keeps_them(tmp_path):
    data = tmp_path / "news.conll"
    data.write_text("Ada I-PER\nleft O\nNew I-LOC\nHolt I-LOC\n. O\n\nRain O\nhit O\nAvon I-LOC\n\n" * 4)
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
