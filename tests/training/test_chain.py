import subprocess
import sys
from itertools import pairwise
from random import Random

import yaml

from hanpane import Mention, Tagger
from hanpane.formats import read_documents
from hanpane.training.ensemble import majority

from .conftest import write_annotated
from .runs import TRAIN


def test_the_whole_chain_in_miniature(small_recipe, tmp_path):
    text = write_annotated(tmp_path / "text.jsonl", 60, seed=2)
    gold = {**yaml.safe_load(small_recipe.read_text())["train"][0], "labelled_by": None}
    files = {
        "teacher": {"extends": str(small_recipe), "train": [gold]},
        "student": {"extends": "teacher.yaml", "train": [gold, {"paths": "absent", "labelled_by": "others"}]},
        "chain": {
            "output_dir": str(tmp_path / "out"),
            "text": [str(text)],
            "word_vectors": {"size": 8, "threads": 1},
            "language_models": {"hidden_size": 8, "batch_size": 4, "sequence_length": 20, "epochs": 1},
            "teacher": "teacher.yaml",
            "seeds": [1],
            "student": ["student.yaml"],
        },
    }
    for name, fields in files.items():
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump(fields))
    command = [sys.executable, TRAIN.with_name("chain.py"), tmp_path / "chain.yaml"]
    first = subprocess.run(command, capture_output=True, text=True)
    assert first.returncode == 0, first.stderr

    assert sum(len(d.mentions) for d in read_documents(tmp_path / "out/labelled.jsonl.gz", annotated=True)) > 100
    (document,) = Tagger(tmp_path / "out/student", runtime="onnx").tag(["We gave folic acid for gout."])
    assert [mention.text for mention in document.mentions] == ["folic acid", "gout"]
    assert "model-labelled, by the vote" in (tmp_path / "out/student/README.md").read_text()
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
