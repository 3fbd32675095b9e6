import runpy
from pathlib import Path

import numpy as np
import pytest
import spacy

from hanpane.training.word_vectors import read_word_vectors

SCRIPT = Path(__file__).parents[2] / "data_scripts/spacy_vectors.py"
MODELS = {"first": {"bush": [3, 4], "Bush": [0, 2], "BUSH": [7, 0], "a": [5, 0]}, "second": {"Avon": [-2], "a": [9]}}


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["first"], {"bush": [3, 4], "a": [5, 0]}),
        (["first", "--names", "first"], {"bush": [0, 1, 0.6, 0.8], "a": [1, 0, 1, 0]}),
        (["second", "--names", "first"], {"bush": [0, 1, 0], "a": [1, 0, 1], "avon": [0, 0, -1]}),
    ],
)
def test_each_word_gets_one_spellings_vector_from_each_model(tmp_path, monkeypatch, arguments, expected):
    monkeypatch.chdir(tmp_path)
    for name, vectors in MODELS.items():
        nlp = spacy.blank("en")
        for word, vector in vectors.items():
            nlp.vocab.set_vector(word, np.array(vector, np.float32))
        nlp.to_disk(name)
    monkeypatch.setattr("sys.argv", [str(SCRIPT), *arguments, "-o", "vectors.txt"])
    runpy.run_path(str(SCRIPT))
    assert {word: pytest.approx(row.tolist()) for word, row in read_word_vectors("vectors.txt", 9).items()} == expected
