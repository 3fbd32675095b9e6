import subprocess
import sys
from dataclasses import asdict, replace
from itertools import pairwise
from random import Random

import yaml

from hanpane import Mention, Tagger
from hanpane.formats import read_documents
from hanpane.training.ensemble import majority
from hanpane.training.recipe_file import read_recipe

from .conftest import write_annotated
from .runs import TRAIN


def miniature(name, small_recipe, names):
    """One of the bundled model's recipes, at the small recipe's sizes and on its data."""
    path = TRAIN.parent / f"configs/{name}.yaml"
    data = read_recipe(small_recipe).train[0].paths
    train = [replace(source, paths=data, except_ids=None) for source in read_recipe(path).train]
    next(source for source in train if source.labelled_by).paths = ["absent"]
    return {
        "extends": [str(path), str(small_recipe)],
        "train": list(map(asdict, train)),
        "validation": {"only_ids": None},
        "test": [],
        "model": {"word_projection_size": 8, "num_hidden_layers": 1},
        "lexicon": {"synonyms": None, "name_lists": [str(names)]},
        "training": {"warmup_steps": 0, "lr_scheduler_kwargs": {"num_decay_steps": 30}},
    }


def test_the_whole_chain_in_miniature(small_recipe, tmp_path):
    text = write_annotated(tmp_path / "text.jsonl", 60, seed=2)
    gold = {**yaml.safe_load(small_recipe.read_text())["train"][0], "labelled_by": None}
    names = tmp_path / "names.txt"
    names.write_text("folic acid\n")
    files = {
        "teacher": {"extends": str(small_recipe), "train": [gold]},
        **{name: miniature(name, small_recipe, names) for name in ("student", "student-polish")},
        "chain": {
            "output_dir": str(tmp_path / "out"),
            "text": [str(text)],
            "word_vectors": {"size": 6, "threads": 1},
            "language_models": {"hidden_size": 8, "batch_size": 4, "sequence_length": 20, "epochs": 1},
            "teacher": "teacher.yaml",
            "seeds": [1],
            "student": ["student.yaml", "student-polish.yaml"],
        },
    }
    for name, fields in files.items():
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(fields))
    command = [sys.executable, TRAIN.with_name("chain.py"), tmp_path / "chain.yaml"]
    first = subprocess.run(command, capture_output=True, text=True)
    assert first.returncode == 0, first.stderr

    assert sum(len(d.mentions) for d in read_documents(tmp_path / "out/labelled.jsonl.gz", annotated=True)) > 100
    (document,) = Tagger(tmp_path / "out/student-polish", runtime="onnx").tag(["We gave folic acid for gout."])
    assert [mention.text for mention in document.mentions] == ["folic acid", "gout"]
    assert "model-labelled, by the vote" in (tmp_path / "out/student-polish/README.md").read_text()
    assert "Making" not in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_vote_keeps_what_most_find():
    def mention(start, kind):
        return Mention(start, start + 1, "x", kind, 0.9)

    voted = majority([[mention(0, "A"), mention(2, "A")], [mention(0, "B")], [mention(0, "B"), mention(4, "A")]])
    assert voted == [mention(0, "B")]


def test_voted_mentions_never_overlap():
    random = Random(0)
    for _ in range(200):
        cuts = [sorted(random.sample(range(6), 4)) for _ in range(random.randint(1, 5))]
        voted = majority([[Mention(a, b, "", "A"), Mention(c, d, "", "A")] for a, b, c, d in cuts])
        assert all(left.end <= right.start for left, right in pairwise(voted))
