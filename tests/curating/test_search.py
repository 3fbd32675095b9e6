import json

import pytest
from rdkit import Chem

from hanpane.cli.main import main
from hanpane.compounds import list_compounds, search_mentions, substructure, write_mentions
from hanpane.compounds.substructure import matching, read_pattern
from hanpane.formats import write_documents

IMATINIB = ["imatinib", "Gleevec", "imatinib", "Imatinib", "imatinib zorbate"]
ZORBANIB = ["ZB-17", "ZB-17 HCl"]


def found(*arguments, **options):
    return [row["text"] for row in search_mentions(*arguments, **options)]


@pytest.mark.parametrize(
    ("query", "texts"),
    [
        *((query, IMATINIB) for query in ("Gleevec", "IMATINIB", "imatinib mesylate", "cid:5291", "MESH:D000068877")),
        ("YLMAHDNUQAMNNX-UHFFFAOYSA-N", IMATINIB),
        ("KTUFNOKKBVMGRW", IMATINIB),
        *((query, ["aspirin"]) for query in ("acetylsalicylic acid", "50-78-2", "CHEBI:15365", "D001241")),
        *((query, ZORBANIB) for query in ("zb 17", "zorbanib", "Zorbanib hydrochloride", "LAB:17")),
        ("OC(=O)c1ccccc1OC(C)=O", ["aspirin"]),
        ("InChI=1S/C6H6O/c7-6-4-2-1-3-5-6/h1-5,7H", ["phenol", "CO"]),
        ("steroid", ["steroids"]),
        ("QUINEX", ["quinex", "Quinex", "quinex"]),
        ("alpha-xanol sulfate", ["α-xanol sulphate"]),
        ("phenol", ["phenol", "CO"]),
        *((query, []) for query in ("CO", "urea", "methanesulfonic acid", "CID:529", "quin")),
        *((query, []) for query in ("' OR 1=1 --", "%", ".*", "x'); DROP VIEW mentions; --", "[", "$1", "\\")),
    ],
)
def test_a_compound_is_found_under_all_its_names_and_salts(tagged, query, texts):
    assert found(tagged, query) == texts


@pytest.mark.parametrize("written", ["oestrazol", "Oestrazol", "ESTRAZOL", "éstrazol", "(estrazol)", "estra-zol"])
def test_an_unresolved_name_is_found_however_it_starts(tmp_path, document_of, written):
    write_documents([document_of("1", [written, "festrazol"])], tmp_path / "t.parquet", "parquet")
    assert found(tmp_path, "estrazol") == found(tmp_path, written) == [written]


def test_salts_can_be_left_out(tagged):
    assert found(tagged, "zorbanib", exact=True) == ["ZB-17"]
    assert found(tagged, "CID:5291", exact=True) == ["imatinib", "imatinib", "Imatinib"]


def test_a_synonym_that_only_the_dictionary_has(tagged, tmp_path):
    (tmp_path / "lab.csv").write_text("name,synonyms,id\nzorbanib,Zorbex,LAB:17\n")
    assert (found(tagged, "zorbex"), found(tagged, "zorbex", dictionary=tmp_path / "lab.csv")) == ([], ["ZB-17"])


@pytest.mark.parametrize(
    ("pattern", "texts"),
    [
        ("C1COCCN1", ZORBANIB),
        ("Oc1ccccc1", ["aspirin", "phenol", "CO"]),
        ("[OH]C1=CC=CC=C1", ["phenol", "CO"]),
        ("[SX4]", ["Gleevec"]),
        ("[Au]", []),
    ],
)
def test_a_substructure_is_found(tagged, pattern, texts):
    assert found(tagged, substructure=pattern) == texts


def test_the_short_cut_agrees_with_rdkits_full_reading(monkeypatch):
    drawn = (
        "c1ccccc1O c1cc[nH]c1 Cn1ccnc1 O=c1cccc[nH]1 C1CC=CCC1 C[C@H](N)C(=O)O [Na+].CC(=O)[O-] c1ccc2occc2c1 CS[Sc]"
        " c1csc(n1)c1ccccc1 C1c2ccccc2c2ccccc12 CN(=O)=O [2H]C(Cl)(Cl)Cl c1cc[se]c1 [H]OCC"
    )
    structures = drawn.split() + [
        Chem.MolToSmiles(Chem.MolFromSmiles(smiles), kekuleSmiles=kekule)
        for smiles in drawn.split()
        for kekule in (False, True)
    ]
    patterns = (
        "c1ccccc1 C=C [nH] [OH] [R2] [r5] [CX4] [#7;H2] C=O [O-] a [v4] c1ccccc1-c1nccs1 c-c c!@c c:n [N,O]C [!C;!c]"
        " [N&H2,O] [S,N;H0] [$(NC),O] [N&$(NC),O]C [C;!$(C=O)]O [H1] [2H] [Cl] [se] C[N+](=O)[O-] [Na+].O [!#6]~[#6]"
    )
    monkeypatch.setattr(substructure, "_AT_ONCE", 2)
    for text in patterns.split():
        pattern = read_pattern(text)
        truth = {smiles for smiles in structures if Chem.MolFromSmiles(smiles).HasSubstructMatch(pattern)}
        assert truth
        assert set(matching(pattern, [*structures, "not a SMILES", "C1=CC", "CC(C)(C)(C)(C)O"], 2)) == truth, text


def test_the_command_writes_mention_rows(tagged, capsys):
    main(["search", str(tagged), "--to", "jsonl", "aspirin"])
    row = json.loads(capsys.readouterr().out)
    assert (row["document_id"], row["start"], row["sentence"]) == ("b", 32, "We used aspirin today.")
    main(["search", str(tagged), "urea"])
    assert capsys.readouterr() == ("", "No mentions were found.\n")


@pytest.mark.parametrize("name", ["found.parquet", "found.xlsx"])
def test_what_is_found_can_be_tabled(tagged, tmp_path, name):
    write_mentions(search_mentions(tagged, substructure="C1COCCN1"), tmp_path / name)
    assert [row["name"] for row in list_compounds(tmp_path / name)] == ["zorbanib", "zorbanib hydrochloride"]
