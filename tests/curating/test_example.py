"""The curator's worked example, from a folder of papers to an SD file."""

import csv
import re

import pytest
from rdkit import Chem

from ..integrations.pages import ROOT, read_page, run_samples

COMPOUND_3 = "N#Cc1ccc(Nc2nccc(N3CCOCC3)n2)cc1"


def texts_in(path):
    with path.open(encoding="utf-8-sig") as file:
        return {row["text"] for row in csv.DictReader(file)}


def test_the_worked_example(tmp_path, monkeypatch):
    run_samples(read_page("curating"), tmp_path, monkeypatch)
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")

    molecules = {Chem.MolToSmiles(one): one for one in Chem.SDMolSupplier(str(tmp_path / "compounds.sdf"))}
    assert all(Chem.MolToInchiKey(one) == one.GetProp("inchikey") for one in molecules.values())
    written = {name: one for one in molecules.values() for name in one.GetProp("written_as").split("|")}
    assert "Mercury" not in written
    assert written["HX-204"] is molecules[COMPOUND_3]
    assert (written["HX-204"].GetProp("documents"), written["HX-204"].GetProp("ids")) == ("2", "LAB:204")
    assert written["blue dye"].GetProp("name").lower().startswith("trypan blue")
    assert written["Imatinib mesylate"] is written["imatinib"]
    assert {"imatinib", "Imatinib mesylate"} <= texts_in(tmp_path / "imatinib.csv")
    assert {"HX-204", "gefitinib"} <= texts_in(tmp_path / "morpholines.csv")


@pytest.mark.parametrize("page", ["dictionary", "compounds", "report"])
def test_a_pages_samples_run(page, tmp_path, monkeypatch):
    run_samples(read_page(page), tmp_path, monkeypatch)


@pytest.mark.parametrize(("page", "file"), [("curating", "corrections.csv"), ("dictionary", "lab.csv")])
def test_a_page_shows_the_file_that_it_uses(page, file):
    shown = re.search(r"```csv\n(.*?)```", read_page(page), re.S)[1]
    assert shown == (ROOT / "examples" / file).read_text(encoding="utf-8-sig")
