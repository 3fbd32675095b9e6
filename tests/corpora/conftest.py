import runpy
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "data_scripts"


@pytest.fixture
def script(monkeypatch):
    """Run a data script in this process, which spares each run the import of `datasets`."""

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        runpy.run_path(str(SCRIPTS / name), run_name="__main__")

    return run


@pytest.fixture
def chemdner(tmp_path):
    folder = tmp_path / "chemdner_corpus"
    folder.mkdir()
    for number, name in enumerate(("training", "development", "evaluation"), 1):
        abstracts = f"{number}1\tα-Pinene in air\tWe added NaCl to sterols.\n{number}2\tOn birds\tNothing here.\n"
        annotations = [(1, "A", 9, 13, "NaCl", "FORMULA"), (1, "T", 0, 8, "α-Pinene", "TRIVIAL")]
        annotations += [(1, "A", 17, 24, "sterols", "NO CLASS")] * (name == "training")
        (folder / f"{name}.abstracts.txt").write_text(abstracts, encoding="utf-8")
        lines = (str(number) + "\t".join(map(str, row)) + "\n" for row in annotations)
        (folder / f"{name}.annotations.txt").write_text("".join(lines), encoding="utf-8")
    return folder


@pytest.fixture
def conll2003(tmp_path):
    folder = tmp_path / "conll2003"
    folder.mkdir()
    # IOB1: B only parts two neighbours of one type.
    text = (
        "-DOCSTART- -X- O O\n\nNew NNP I-NP I-LOC\nHolt NNP I-NP I-LOC\nAvon NNP I-NP B-LOC\nwon VBD I-VP O\n\n"
        "Ada NNP I-NP I-PER\n\n-DOCSTART- -X- O O\n\nRain NN I-NP O\n"
    )
    for name in ("eng.train", "eng.testa", "eng.testb"):
        (folder / name).write_text(text)
    return folder
