import csv
import random
import shutil
from collections import Counter, defaultdict

import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook
from rdkit import Chem

from hanpane import HanpaneError
from hanpane.cli.main import main
from hanpane.compounds import list_compounds, write_compounds
from hanpane.compounds.database import open_database
from hanpane.documents import Identity
from hanpane.formats import write_documents


def counts(tagged, **options):
    return [(row["name"], row["mentions"], row["documents"]) for row in list_compounds(tagged, **options)]


def test_one_row_a_compound_and_then_the_unresolved(tagged):
    assert counts(tagged) == [
        ("imatinib", 3, 2), ("phenol", 2, 1), ("imatinib mesylate", 1, 1), ("zorbanib", 1, 1), ("aspirin", 1, 1),
        ("imatinib zorbate", 1, 1), ("Steroids", 1, 1), ("zorbanib hydrochloride", 1, 1),
        ("quinex", 3, 2), ("α-xanol sulphate", 1, 1),
    ]  # fmt: skip
    first, second, *_, quinex, _ = list_compounds(tagged)
    assert (first["written_as"], first["ids"]) == (["imatinib", "Imatinib"], ["MESH:D000068877", "CID:5291"])
    assert (first["example"], first["example_document"]) == ("We used imatinib today.", "a")
    assert (second["status"], second["evidence"]) == ("structure", ["name", "definition"])
    assert (quinex["status"], quinex["written_as"]) == ("unresolved", ["quinex", "Quinex"])


def test_salts_are_grouped_under_their_parent(tagged):
    rows = list(list_compounds(tagged, parents=True))
    assert sorted(rows[0]["written_as"]) == ["Gleevec", "Imatinib", "imatinib", "imatinib zorbate"]
    assert (rows[0]["inchikey"], rows[0]["documents"]) == ("KTUFNOKKBVMGRW-UHFFFAOYSA-N", 2)
    assert "CID:123596" not in rows[0]["ids"]
    assert (rows[1]["name"], rows[1]["written_as"], rows[1]["ids"]) == ("zorbanib", ["ZB-17", "ZB-17 HCl"], ["LAB:17"])
    assert sum(row["mentions"] for row in rows) == 15


def test_a_salt_with_no_structure_is_grouped_by_its_name(tmp_path, document_of):
    identities = {"aspirin hemihydrate": Identity(("LAB:1",), "aspirin hemihydrate", evidence="name")}
    write_documents([document_of("1", [*identities], identities)], tmp_path / "t.parquet", "parquet")
    assert next(list_compounds(tmp_path, parents=True))["inchikey"] == "BSYNRYMUTXBXSQ-UHFFFAOYSA-N"


@pytest.mark.parametrize(
    ("smiles", "flag"),
    [
        ("C[C@@H]1CC[C@H]2[C@@H](C)C(=O)O[C@@H]3O[C@@]4(C)CC[C@@H]1[C@]32OO4", 1),
        ("C=C1/C(=C\\C=C2CCC[C@]3(C)CCC[C@@H]23)CCCC1", 1),
        ("CC=CC(N)C(=O)O", 0),
        ("C/C=C\\C", 0),
    ],
)
def test_an_sdf_keeps_stereochemistry_and_adds_none(tmp_path, smiles, flag):
    write_compounds([{"name": "x", "smiles": smiles}], tmp_path / "out.sdf")
    (molecule,) = Chem.SDMolSupplier(str(tmp_path / "out.sdf"))
    assert (Chem.MolToSmiles(molecule), molecule.GetIntProp("_MolFileChiralFlag")) == (Chem.CanonSmiles(smiles), flag)


def test_counts_agree_with_counting_by_hand(tmp_path, document_of):
    generator = random.Random(0)
    identities = {f"name{number}": Identity((f"LAB:{number % 20}",), f"lab{number % 20}") for number in range(50)}
    mentions, documents = Counter(), defaultdict(set)
    for file in range(3):
        corpus = {str(id): generator.choices([*identities], k=generator.randrange(9)) for id in range(40)}
        format = ("parquet", "parquet", "jsonl")[file]
        tagged = [document_of(id, names, identities) for id, names in corpus.items()]
        write_documents(tagged, tmp_path / f"{file}.{format}", format)
        for id, names in corpus.items():
            for name in names:
                mentions[identities[name].name] += 1
                documents[identities[name].name].add((file, id))
    assert sorted(counts(tmp_path)) == sorted((name, mentions[name], len(documents[name])) for name in mentions)


@pytest.mark.parametrize("name", ["t.jsonl", "t.jsonl.gz", "t.csv", "t.tsv", "t.xlsx", "t.xml"])
def test_every_output_gives_the_same_table(tmp_path, tagged, documents, name):
    write_documents(documents, tmp_path / name, name.split(".")[1].replace("xml", "bioc"))
    assert list(list_compounds(tmp_path / name)) == list(list_compounds(tagged))


@pytest.mark.parametrize("format", ["pubtator", "brat"])
def test_outputs_that_keep_only_ids_are_grouped_by_them(tmp_path, documents, format):
    write_documents(documents, tmp_path / f"t.{format}", format)
    assert counts(tmp_path)[0] == ("imatinib", 3, 2)


def test_the_first_releases_parquet_is_read(tmp_path, tagged):
    released = "document_id start end text type score ids name inchikey smiles section page sentence".split()  # noqa: SIM905
    pq.write_table(pq.read_table(tagged).select(released), tmp_path / "old.parquet")
    assert counts(tmp_path / "old.parquet")[0] == ("imatinib", 3, 2)
    assert counts([tmp_path / "old.parquet", tagged])[0] == ("imatinib", 6, 4)


def test_a_spark_folder_is_one_corpus(tmp_path, tagged, caplog):
    table = pq.read_table(tagged)
    (tmp_path / "_temporary").mkdir()
    for name, part in {"part-00000-c000": table[:2], "part-00001-c000": table[2:], "_temporary/part-0": table}.items():
        pq.write_table(part, tmp_path / f"{name}.snappy.parquet")
    for name in ("_SUCCESS", ".part-00000.crc"):
        (tmp_path / name).touch()
    assert (counts(tmp_path), caplog.text) == (counts(tagged), "")


def test_a_path_is_no_pattern_or_query(tmp_path, tagged):
    (tmp_path / "name=x").mkdir()
    for name in ("[a]*'; --.parquet", "a'; --.parquet"):
        shutil.copy(tagged, tmp_path / "name=x" / name)
    assert counts(tmp_path / "name=x/[a]*'; --.parquet") == counts(tagged)


def test_duckdb_fetches_nothing_and_works_in_a_scratch_folder(tagged):
    with open_database(tagged) as database:
        settings = dict(database.rows("SELECT name, value FROM duckdb_settings()"))
        assert [*database.rows("SELECT count(*) FROM mentions")] == [(15,)]
        loaded = {mode for (mode,) in database.rows("SELECT install_mode FROM duckdb_extensions() WHERE loaded")}
    assert loaded == {"STATICALLY_LINKED"}
    assert settings["autoinstall_known_extensions"] == settings["autoload_known_extensions"] == "false"
    assert "hanpane-" in settings["temp_directory"]


AWKWARD = ["=1+1", "$$$$", "> <smiles>", "M  END", "a\n\n$$$$\nb", "<img src=x onerror=alert(1)>", "@β" + "x" * 90]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory, document_of):
    identities = {name: Identity((), name, smiles="C" * size) for size, name in enumerate(AWKWARD, 1)}
    path = tmp_path_factory.mktemp("awkward") / "tagged.parquet"
    write_documents([document_of("$$$$", [*AWKWARD, "quinex"], identities)], path, "parquet")
    return list(list_compounds(path))


@pytest.mark.parametrize("streamed", [False, True])
def test_text_stays_text_in_an_sdf(tmp_path, awkward, caplog, streamed):
    write_compounds(awkward, tmp_path / "out.sdf")
    molecules = list((Chem.ForwardSDMolSupplier if streamed else Chem.SDMolSupplier)(str(tmp_path / "out.sdf")))
    assert [molecule.GetProp("name").split() for molecule in molecules] == [name.split() for name in AWKWARD]
    assert [Chem.MolToSmiles(molecule) for molecule in molecules] == [row["smiles"] for row in awkward[:-1]]
    assert "1 row(s) have no structure" in caplog.text


def test_text_stays_text_in_a_spreadsheet(tmp_path, awkward):
    write_compounds(awkward, tmp_path / "out.xlsx")
    header, *rows = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert (header, [row[0] for row in rows]) == ([*awkward[0]], [*AWKWARD, "quinex"])
    write_compounds(awkward, tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["name"] == "'=1+1"


def test_the_command_may_write_into_its_folder_again_and_again(tmp_path, tagged, capsys):
    shutil.copy(tagged, tmp_path)
    (tmp_path / "report.html").write_text("<p>")
    for _ in range(2):
        main(["compounds", str(tmp_path), "-o", str(tmp_path / "table.csv")])
        assert len((tmp_path / "table.csv").read_text(encoding="utf-8").splitlines()) == 11
        assert capsys.readouterr().err.endswith(f"no mentions to read: {tmp_path / 'report.html'}\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("compounds in/t.csv -o in/../in/t.csv", "is an input"),
        ("compounds in -o in/t.csv", "is an input"),
        ("search in urea -o in/found.csv", "would be read as part of the corpus"),
        ("compounds in -o out.docx", "cannot write 'docx'"),
        ("compounds in -o out.csv --to sdf", "named as csv"),
        ("compounds missing.parquet -o out.csv", "missing.parquet: there is no such file"),
        ("compounds cut.parquet -o out.csv", "cut.parquet: this is not a whole, sound Parquet file"),
        ("compounds papers.csv -o out.csv", "papers.csv: this table lacks the columns of mentions"),
        ("search in", "name the tagged file and then a compound"),
        ("search in --substructure C1CC", "neither a SMILES nor a SMARTS"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(tmp_path, monkeypatch, tagged, documents, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_documents(documents, "in/t.csv", "csv")
    (tmp_path / "cut.parquet").write_bytes(tagged.read_bytes()[:-9])
    (tmp_path / "papers.csv").write_text("id,text\n1,urea\n")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    with pytest.raises(SystemExit, match=message):
        main(arguments.split())
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_an_empty_or_unlinked_corpus(tmp_path, document_of, caplog):
    with pytest.raises(HanpaneError, match="no output of `hanpane tag`"):
        counts(tmp_path)
    write_documents([], tmp_path / "t.parquet", "parquet")
    assert counts(tmp_path) == []
    document = document_of("1", ["quinex"])
    document.mentions[0].ids = None
    write_documents([document], tmp_path / "t.parquet", "parquet")
    assert counts(tmp_path) == [("quinex", 1, 1)]
    assert "tagged without --link" in caplog.text
