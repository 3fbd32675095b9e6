import gzip
import json
import random

import pytest

from hanpane.cli.main import main
from hanpane.errors import HanpaneError, InputError
from hanpane.indexing import build
from hanpane.indexing.sources import chemical_names, is_registry_code, read_cid_synonyms, read_records
from hanpane.linking import Identity, Linker
from hanpane.linking.store import AMBIGUOUS

ETHANOL = Identity(
    ("MESH:D000431", "CID:702", "CHEBI:16236", "CAS:64-17-5"), "Ethanol", "LFQSCWFLJHTTHZ-UHFFFAOYSA-N", "CCO", "C2H6O"
)
TERMS = '<Concept PreferredConceptYN="{}"><TermList><Term><String>{}</String></Term></TermList></Concept>'
PUBLISHERS = {
    "CID-Synonym-filtered.gz": "702\tethanol\n702\t64-17-5\n702\tethyl alcohol\n999\tlonelyol\n",
    "CID-InChI-Key.gz": f"1\tInChI=1S/x\tAAAAAAAAAAAAAA-UHFFFAOYSA-N\n702\tInChI=1S/C2H6O\t{ETHANOL.inchikey}\n",
    "CID-SMILES.gz": "702\tCCO\n",
    "desc2025.xml": f"""<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "absent.dtd">
<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D000431</DescriptorUI>
<DescriptorName><String>Ethanol</String></DescriptorName><TreeNumberList><TreeNumber>D02.033</TreeNumber></TreeNumberList>
<ConceptList>{TERMS.format("Y", "Grain Alcohol")}{TERMS.format("N", "Sodium Ethoxide")}</ConceptList>
</DescriptorRecord></DescriptorRecordSet>""",
    "supp2025.gz": """<SupplementalRecordSet><SupplementalRecord><SupplementalRecordUI>C000009</SupplementalRecordUI>
<SupplementalRecordName><String>fooethanol</String></SupplementalRecordName><HeadingMappedToList><HeadingMappedTo>
<DescriptorReferredTo><DescriptorUI>*D000431</DescriptorUI></DescriptorReferredTo></HeadingMappedTo>
</HeadingMappedToList></SupplementalRecord></SupplementalRecordSet>""",
    "chebi.obo": f"""format-version: 1.2

[Term]
id: CHEBI:16236
name: ethanol
synonym: "\\"hydroxy\\"ethane" RELATED []
property_value: http://purl.obolibrary.org/obo/chebi/inchikey "{ETHANOL.inchikey}" xsd:string

[Term]
id: CHEBI:2
name: retiredol
is_obsolete: true

[Typedef]
id: has_part
name: has part

[Term]
id: CHEBI:48366
name: cis-but-2-ene
property_value: chemrof:inchi_key_string "IAQRGUVFOMOMEM-ARJAWSKDSA-N" xsd:string
property_value: chemrof:smiles_string "C/C=C\\\\C" xsd:string
""",
}
OWN_LIST = 'Name,Synonyms,ID,PubChem CID\n"1,2-foodiol",FD-7 | foo glycol,LAB:1,\nurea,,LAB:2,1176\n'


def write(path, text):
    path.write_bytes(gzip.compress(text.encode()) if path.suffix == ".gz" else text.encode())
    return path


@pytest.fixture
def publishers(tmp_path):
    (tmp_path / "full").mkdir()
    for name, text in PUBLISHERS.items():
        write(tmp_path / "full" / name, text)
    return tmp_path / "full"


def test_sources_join_through_their_cross_references(sources, index_of):
    index = index_of(sources)
    assert {index.by_name(name) for name in ("ethanol", "grain alcohol", "ethyl alcohol", "64-17-5")} == {ETHANOL}
    assert index.by_name("STI-571") == Identity(
        ("MESH:D000068877", "CID:5291", "CHEBI:45783", "DRUGBANK:DB00619", "CAS:152459-95-5"),
        "imatinib", "KTUFNOKKBVMGRW-UHFFFAOYSA-N", None,
    )  # fmt: skip
    assert index.by_composition({"H": 2, "O": 1}).ids == ("CID:962", "CHEBI:15377", "CAS:7732-18-5")
    assert index.by_name("oxygen atom").ids == ("CHEBI:25805",)


def test_misleading_synonyms_are_left_out(sources, index_of):
    index = index_of(sources)
    for name in ("schembl463", "EOH", "(R)-ethanol", "polyethanol", "C2H6O", "3-nitrophenol", "nitrophenol", "fever"):
        assert index.by_name(name) is None, name


def test_a_name_of_two_compounds_is_neither(tmp_path, index_of):
    path = write(tmp_path / "CID-Synonym", "1\tfirstol\n1\tshared brand\n2\tsecondol\n2\tshared brand\n")
    index = index_of(path)
    assert (index.by_name("secondol").ids, index.by_name("shared brand")) == (("CID:2",), AMBIGUOUS)


def test_current_ids_include_records_that_are_not_chemicals(sources, index_of):
    index = index_of(sources)
    assert all(map(index.has_mesh_id, ("MESH:D005334", "MESH:C000001", "MESH:D000068877")))
    assert not any(map(index.has_mesh_id, ("MESH:D068877", "MESH:C005334", "MESH:D999999", "-1", "CID:702")))


def test_chemical_names(sources):
    names = set(chemical_names(sources))
    assert {
        ("pubchem", "ethyl alcohol"),
        ("mesh", "4-nitrophenol"),
        ("chebi", "water"),
        ("drugbank", "Imatinib"),
    } < names
    assert not {"schembl463", "Fever", "Proteins", "examplease", "Abc1 protein, mouse"} & {name for _, name in names}


def test_registry_codes():
    assert all(map(is_registry_code, ("64-17-5", "DTXSID9020584", "SCHEMBL463", "3K9958V90M", "UNII-3K9958V90M")))
    assert not any(map(is_registry_code, ("MK-801", "zinc oxide", "vitamin B12", "2,4-D", "SB-431542", "Na2B4O7")))


def test_the_publishers_own_files(publishers, index_of):
    index = index_of(publishers)
    assert {index.by_name(name) for name in ("grain alcohol", "ethyl alcohol", '"hydroxy"ethane')} == {ETHANOL}
    assert index.by_name("sodium ethoxide") == Identity(("MESH:D000431",), "Ethanol")
    assert index.by_name("fooethanol").ids == ("MESH:C000009",)
    assert index.by_name("cis-but-2-ene").smiles == "C/C=C\\C"
    assert index.by_name("retiredol") is index.by_name("has part") is None
    assert index.by_name("lonelyol").ids == ("CID:999",)
    assert index_of(publishers, min_names=2).by_name("lonelyol") is None


def test_cid_synonyms_are_grouped(publishers):
    compounds = [
        (compound.id, compound.names) for compound in read_cid_synonyms(publishers / "CID-Synonym-filtered.gz")
    ]
    assert compounds == [("CID:702", ["ethanol", "ethyl alcohol"]), ("CID:999", ["lonelyol"])]


@pytest.mark.parametrize(
    "text",
    [
        OWN_LIST,
        "\ufeff" + OWN_LIST.replace("\n", "\r\n"),
        "Our compounds;;;\n\nNAME;SYNONYMS;ID;CID\n1,2-foodiol;FD-7|foo glycol;LAB:1;N/A\n;;;\nurea;;LAB:2;1176.0",
        "id\tname\tcid\nLAB:1\t1,2-foodiol\nLAB:1\tFD-7\nLAB:1\tfoo glycol\nLAB:2\turea\tCID:1176\n",
    ],
)
def test_an_own_list_however_it_was_saved(tmp_path, index_of, text):
    index = index_of(write(tmp_path / "mine.csv", text))
    assert index.by_name("Foo-glycol") == index.by_name("FD7") == Identity(("LAB:1",), "1,2-foodiol")
    assert index.by_name("urea").ids == ("LAB:2", "CID:1176")
    assert index.by_name("ethanol") is None


def test_an_own_list_comes_before_other_names(tmp_path, sources, linker_of):
    path = write(tmp_path / "mine.csv", OWN_LIST + "water,,LAB:3,\n")
    for linker in (linker_of(path, with_bundled=True), linker_of(path, sources)):
        assert (linker.lookup("water").ids, linker.lookup("ethanol").ids[:3]) == (("LAB:3",), ETHANOL.ids[:3])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mine.csv", "urea,1176\n", "no header"),
        ("mine.csv", "name,cid\n", "holds no compounds"),
        ("mine.csv", "name,cid\n2,4-D,1486\n", "line 2: this row has 3 cells"),
        ("mine.csv", "name,cid\nurea,1176\nfoo,\n", "line 3: 'foo' has no identifier"),
        ("mine.csv", "name,cid\nurea,1.2E+08\n", "line 2: '1.2E\\+08' is not an id"),
        ("mine.csv", "name,inchikey\nurea,XSQ\n", "line 2: 'XSQ' is not an InChIKey"),
        ("mine.csv", 'name,cid\n"urea,1176\n', "cut off"),
        ("CID-Synonym", "702\tethanol\n703\n", "line 2: expected 2"),
        ("desc2025.xml", PUBLISHERS["desc2025.xml"][:-10], "cut off"),
        ("supp2025.gz", PUBLISHERS["supp2025.gz"], "need its descriptors"),
    ],
)
def test_bad_sources(tmp_path, index_of, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        index_of(write(tmp_path / name, text))
    assert not (tmp_path / "index").exists()


def test_damaged_sources_give_only_input_errors(tmp_path, sources):
    generator = random.Random(0)
    samples = {**PUBLISHERS, "mine.csv": OWN_LIST} | {file.name: file.read_text() for file in sources.iterdir()}
    outcomes = set()
    for name, text in [*samples.items()] * 40:
        start = generator.randrange(len(text))
        damaged = text[:start] + generator.choice('\t\n",|<\\[\0') + text[start + generator.randrange(30) :]
        try:
            records = build.merge_records(read_records([write(tmp_path / name, damaged)]))
            outcomes.add(bool(build.make_table(records)[0]))
        except InputError:
            outcomes.add(None)
    assert {True, None} <= outcomes


def test_too_many_names_are_refused(sources, index_of, monkeypatch):
    monkeypatch.setattr(build, "MAX_NAMES", 5)
    with pytest.raises(HanpaneError, match="--min-names"):
        index_of(sources)


def test_a_damaged_or_newer_index_is_refused(tmp_path, sources, index_of):
    index_of(sources)
    manifest, data = tmp_path / "index/index.json", tmp_path / "index/index.bin"
    data.write_bytes(data.read_bytes()[:-1])
    with pytest.raises(InputError, match="damaged"):
        Linker(tmp_path / "index")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(InputError, match="newer hanpane"):
        Linker(tmp_path / "index")
    with pytest.raises(InputError, match="not an index folder"):
        Linker(sources)


def test_another_programs_files_are_not_replaced(tmp_path, sources, index_of):
    (tmp_path / "index").mkdir()
    theirs = write(tmp_path / "index/index.json", "{}")
    with pytest.raises(HanpaneError, match="will not replace"):
        index_of(sources)
    assert theirs.read_text() == "{}"


def test_the_command_reports_coverage(tmp_path, capsys):
    main(["index", str(write(tmp_path / "mine.csv", OWN_LIST)), "-o", str(tmp_path / "out")])
    built = capsys.readouterr().out
    assert [line.split() for line in built.splitlines()[:4]] == [
        ["names", "4"], ["identities", "2"], ["MeSH", "0", "0.0%"], ["PubChem", "1", "50.0%"],
    ]  # fmt: skip
    main(["index", "--show", str(tmp_path / "out")])
    assert capsys.readouterr().out == built
    with pytest.raises(SystemExit, match="-o my-index"):
        main(["index", str(tmp_path / "mine.csv")])
