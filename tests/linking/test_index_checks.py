"""What building makes of sources that have the real ones' faults. The ids are made up."""

import json

import pytest
from rdkit import Chem

from hanpane.errors import InputError
from hanpane.indexing.build import build_index
from hanpane.indexing.records import cas_number
from hanpane.indexing.sources import read_cid_synonyms
from hanpane.linking.keys import plain
from hanpane.linking.store import AMBIGUOUS, Doubt, Store

DRUG, FLAT_DRUG = "C[C@H](N)Cc1ccccc1F", "CC(N)Cc1ccccc1F"
DMAP = "CN(C)c1ccncc1"
SULFATE = "[Fe+2].[O-]S([O-])(=O)=O"
VITRIOL = SULFATE + ".O" * 7


def key(smiles):
    return Chem.MolToInchiKey(Chem.MolFromSmiles(smiles))


def pubchem(cid, smiles, *names, inchikey=None, formula="", cas=""):
    return (str(cid), cas, formula, "", smiles, "", inchikey or key(smiles), "", *names)


CHEBI = {
    1: ("fooamine", DRUG, "Barmycin"),
    2: ("glyphosate", "O=C(O)CNCP(=O)(O)O", "Roundex"),
    3: ("glyphosate(1-)", "O=C([O-])CNCP(=O)(O)O", "glyphosate"),
    4: ("thionine", "Nc1ccc2nc3ccc(N)cc3[s+]c2c1.[Cl-]", "Cyanine"),
    5: ("cyanine dye", "", "cyanine dyes"),
    6: ("methyldopa", "C[C@](N)(Cc1ccc(O)c(O)c1)C(=O)O", "Aldomet"),
    7: ("but-3-enoate", "C=CCC(=O)[O-]", "vinylacetate"),
    8: ("2-chloroaniline", "Nc1ccc(Cl)cc1", "ortho base"),
    9: ("dimethylallyl phosphate", "CC(C)=CCOP(=O)(O)O", "DMAP"),
    10: ("4-(dimethylamino)phenol", "CN(C)c1ccc(O)cc1", "dmap"),
    11: ("(S)-quuxamustine", "C[C@H](Cl)C(N)=O", "(+/-)-quuxamustin"),
    12: ("iron(2+) sulfate heptahydrate", VITRIOL, "melanterite"),
}
TABLES = {
    "pubchem_compounds.tsv": [
        pubchem(1, FLAT_DRUG, "barmycin", "1-(2-fluorophenyl)propan-2-amine", "barmycinum"),
        pubchem(2, "S", "hydrogen sulfide", "sulfur", "brimstone", cas="7783-06-4"),
        pubchem(3, "C=Cc1ccccc1", "styrene", "vinylbenzene", "polystyrene", "styrofoam"),
        pubchem(4, "C=CCC(=O)O", "but-3-enoic acid", "vinylacetate", "2-methylacrylic acid"),
        pubchem(5, "C=COC(C)=O", "vinyl acetate", "vinylacetate"),
        pubchem(6, "CCCO", "keyless", inchikey=key("CCCCO")),
        pubchem(7, "CCCCCO", "formless", formula="C6H14O"),
        pubchem(8, "NC(N)=O", "urea"),
        pubchem(9, "C[N+](=O)[O-]", "nitromethane", "nitrocarbol", "nitrofuel", "nitromethanum"),
        pubchem(10, "CON=O", "methyl nitrite"),
        pubchem(11, "OCC1OC(O)C(O)C(O)C1O", "cellulose"),
        pubchem(12, "Cc1ccccc1O", "o-cresol"),
        pubchem(13, "Cc1ccc(O)cc1", "p-cresol"),
        pubchem(14, "CO.[Na]", "sodium methoxide"),
        pubchem(15, "O=[As](O)(O)O.[Bi]", "bismarsite"),
        pubchem(16, "SS", "disulfides"),
        pubchem(17, "C=O", "formaldehyde", "paraform", *(f"formol {mark}" for mark in "abcdef"), "aldrich", "cpd 83"),
    ],
    "chebi_names.tsv": [(f"CHEBI:{id}", name) for id, (name, *_) in CHEBI.items()],
    "chebi_synonyms.tsv": [("chebi_id", "synonym"), *((f"CHEBI:{id}", row[2]) for id, row in CHEBI.items())],
    "chebi_structures.tsv": [
        ("chebi_id", "smiles", "inchikey"),
        *((f"CHEBI:{id}", smiles, key(smiles)) for id, (_, smiles, _) in CHEBI.items() if smiles),
    ],
    "mesh_descriptors.tsv": [
        ("D000001", "Fooamine", "", "D02.092"),
        ("D000002", "Sulfur", "", "D01.268"),
        ("D000003", "Cellulose", "", "D05.750.078"),
        ("D000004", "Bazicide", "", "D02.100"),
        ("D000005", "Formaldehyde", "", "D02.047"),
    ],
    "mesh_supplementary.tsv": [("C000001", "paraform", "paraformaldehyde", "D000005")],
    "pubchem_to_mesh.tsv": [("17", "C000001")],
    "mesh_xrefs.tsv": [("mesh_id", "cas", "chebi_id", "unii"), ("D000004", "298-00-0", "", "")],
    "drugbank_vocabulary.csv": [
        ("DrugBank ID,Common name,CAS,UNII,Synonyms,Standard InChI Key",),
        (f"DB00001,Magnesium,7439-95-4,,,{key('[MgH2]')}",),
        (f"DB00002,Fooamine,50-78-2,AAAAAAAAA1,Barmycin,{key(DRUG)}",),
        (f"DB00003,Quuxamustine,,,,{key(CHEBI[11][1])}",),
        (f"DB00004,Foobrom,,,1-bromo-3-iodopropane,{key('BrCCCI')}",),
    ],
    "UNII_Records_1Jan2025.txt": [
        ("UNII", "Display Name", "RN", "INCHIKEY", "SMILES"),
        ("AAAAAAAAA1", "FOOAMINE", "", "", ""),
        ("AAAAAAAAA2", "FOOAMINE HYDROCHLORIDE", "", key(DRUG + ".Cl"), DRUG + ".Cl"),
        ("AAAAAAAAA3", "ROSA CANINA FLOWER", "", "", ""),
        ("AAAAAAAAA4", "CRESOL", "", "", "Cc1ccccc1O"),
        ("AAAAAAAAA5", "FERROUS SULFATE", "", "", VITRIOL),
        ("AAAAAAAAA7", "FOOAMINE MESYLATE", "", "", "CNCCc1ccccc1F.CS(O)(=O)=O"),
        ("AAAAAAAAA6", "BAZARIN SODIUM", "", "", "OC(=O)CCCF.[Na]"),
    ],
    "UNII_Names_1Jan2025.txt": [
        ("Name", "TYPE", "UNII", "Display Name"),
        ("XYZ-14597", "cd", "AAAAAAAAA1", "FOOAMINE"),
        ("X-145", "cd", "AAAAAAAAA1", "FOOAMINE"),
        (".ALPHA.-FOOAMIN [INN]", "cn", "AAAAAAAAA1", "FOOAMINE"),
        ("FOOVEC", "bn", "AAAAAAAAA2", "FOOAMINE HYDROCHLORIDE"),
        ("PURSUIT", "bn", "AAAAAAAAA2", "FOOAMINE HYDROCHLORIDE"),
        ("DUOFOO", "bn", "AAAAAAAAA2", "FOOAMINE HYDROCHLORIDE"),
    ],
    "Products.txt": [
        ("ApplNo", "DrugName", "ActiveIngredient"),
        ("000001", "FOOLIFY 2%", "FOOAMINE"),
        ("000002", "DUOFOO", "FOOAMINE HYDROCHLORIDE; UREA"),
    ],
    "dsstox pesticides.csv": [
        ("DTXSID,PREFERRED NAME,CASRN,INCHIKEY,SMILES",),
        ("DTXSID1,Quuxathion,298-00-0,,COP(=S)(OC)Oc1ccc(cc1)[N+]([O-])=O",),
        ("DTXSID2,Quuxamustine,,,CC(Cl)C(N)=O",),
    ],
    "reagents.tsv": [
        ("name", "smiles", "inchikey"),
        *((name, DMAP, key(DMAP)) for name in ("4-dimethylaminopyridine", "DMAP", "DMAPY")),
        ("TsCl", "Cc1ccc(cc1)S(Cl)(=O)=O", ""),
    ],
    "american-english": [("pursuit",), ("Aldomet",)],
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    for name, rows in TABLES.items():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    build_index([folder], folder / "index")
    return Store(folder / "index")


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("sulfur", "[S]"),
        ("S", "[S]"),
        ("magnesium", "[Mg]"),
        ("7439-95-4", "[Mg]"),
        ("hydrogen sulfide", "S"),
        ("glyphosate", "O=C(O)CNCP(=O)(O)O"),
        ("vinylacetate", "C=COC(C)=O"),
        ("vinylbenzene", "C=Cc1ccccc1"),
        ("methyldopa", CHEBI[6][1]),
        ("1-(2-fluorophenyl)propan-2-amine", FLAT_DRUG),
        ("Foovec", DRUG + ".Cl"),
        ("bazicide", "COP(=S)(OC)Oc1ccc(cc1)[N+]([O-])=O"),
        ("TsCl", "Cc1ccc(cc1)S(Cl)(=O)=O"),
        ("DMAPY", DMAP),
        ("ferrous sulfate", SULFATE),
        ("melanterite", VITRIOL),
        ("sodium methoxide", "C[O-].[Na+]"),
        ("bazarin sodium", "[O-]C(=O)CCCF.[Na+]"),
        ("quuxamustine", "CC(Cl)C(N)=O"),
        ("foobrom", "BrCCCI"),
    ],
)
def test_a_name_has_its_own_structure(store, name, smiles):
    found = store.by_name(plain(name))
    assert (key(found.smiles), found.inchikey) == (key(smiles), key(smiles))


@pytest.mark.parametrize(
    "name",
    ["brimstone", "polystyrene", "styrofoam", "cellulose", "cyanine", "2-methylacrylic acid", "keyless", "formless",
     "2-chloroaniline", "ortho base", "Duofoo", "rosa canina flower", "DMAP", "Pursuit", "X-145", "cresol",
     "bismarsite", "disulfides", "paraformaldehyde", "Aldrich", "cpd 83", "(±)-quuxamustin",
     "fooamine mesylate", "Aldomet"],
)  # fmt: skip
def test_a_name_has_no_other_things_structure(store, name):
    found = store.by_name(name) or AMBIGUOUS
    assert (found.inchikey, found.smiles, [id for id in found.ids if id.startswith("CID:")]) == (None, None, [])


def test_one_compound_has_one_identity(store):
    names = ("fooamine", "barmycin", "barmycinum", "XYZ 14597", "α-fooamin", "Foolify", "50-78-2")
    (found,) = {store.by_name(plain(name)) for name in names} | {store.by_inchikey(key(DRUG))}
    assert found.ids == ("MESH:D000001", "CHEBI:1", "DRUGBANK:DB00002", "UNII:AAAAAAAAA1", "CAS:50-78-2")
    assert (found.name, found.formula) == ("Fooamine", "C9H12FN")
    assert store.by_inchikey(key(FLAT_DRUG)).ids[-1] == "CID:1"


def test_a_salt_knows_its_parent(store):
    salt, parent = store.by_name("fooamine hydrochloride"), store.by_name("fooamine")
    assert (store.parent_of(salt.inchikey), store.parent_of(parent.inchikey)) == (parent, None)
    assert salt.ids == ("MESH:D000001", "UNII:AAAAAAAAA2")
    assert store.by_identifiers(salt.ids) == {"MESH:D000001": parent, "UNII:AAAAAAAAA2": salt}


def test_doubtful_names_are_kept_apart(store):
    found = {name: store.by_doubtful_name(name) for name in ("DMAP", "Pursuit", "X-145", "Foovec")}
    assert found["DMAP"][Doubt.REAGENT].inchikey == key(DMAP)
    assert found["Pursuit"] == {Doubt.WORD: store.by_name("Foovec")}
    assert found["X-145"] == {Doubt.SHORT: store.by_name("fooamine")}
    assert found["Foovec"] == {}


def test_only_brands_that_are_no_words_can_be_sought_in_a_text(store):
    found = [store.by_brand(name) for name in ("FOOLIFY", "Foovec", "Pursuit", "Duofoo", "fooamine")]
    assert found == [store.by_name("fooamine"), store.by_name("fooamine hydrochloride"), None, None, None]


def test_a_composition_has_a_structure_only_where_one_fits(store):
    assert store.by_composition({"C": 1, "H": 4, "N": 2, "O": 1}).name == "urea"
    assert store.by_composition({"C": 1, "H": 3, "N": 1, "O": 2}) is AMBIGUOUS
    assert store.by_composition({"C": 8, "H": 8}) is None


def test_the_manifest_counts_the_lost_structures(store):
    assert store.manifest["lost_structures"] == {
        "SMILES against InChIKey": 1,
        "SMILES against formula": 1,
        "structure against name": 1,
        "a polymer's name on a molecule": 1,
        "an element's name on its hydride or ion": 1,
        "a name of several compounds on one": 2,
        "a salt's base against the base's own record": 1,
        "a salt or complex in loose pieces": 1,
    }


def test_an_own_lists_structures_are_checked(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("name,id,smiles\nfoo spirit,LAB:1,OCC\n")
    build_index([path], tmp_path / "index")
    assert Store(tmp_path / "index").by_inchikey(key("CCO"))[:5] == (
        ("LAB:1",),
        "foo spirit",
        key("CCO"),
        "OCC",
        "C2H6O",
    )
    manifest = json.loads((tmp_path / "index/index.json").read_text())
    for row, message in ((f"CCO,{key('CCN')}", f"InChIKey is {key('CCO')}"), ("C(C,", "no structure")):
        path.write_text(f"name,smiles,inchikey\nfoo spirit,{row}\n")
        with pytest.raises(InputError, match=f"line 2.*{message}"):
            build_index([path], tmp_path / "index")
    assert Store(tmp_path / "index").manifest == manifest


def test_pubchems_names_are_in_latin_1_or_utf_8(tmp_path):
    path = tmp_path / "CID-Synonym-filtered"
    path.write_bytes("1\tβ-alanine\n".encode() + "1\tacide bêta-aminé\n".encode("latin-1"))
    assert [compound.names for compound in read_cid_synonyms(path)] == [["β-alanine", "acide bêta-aminé"]]


def test_cas_numbers_have_a_check_digit():
    assert [number for number in ("7732-18-5", "7732-18-4", "50-00-0", "050-00-0") if cas_number(number)] == [
        "7732-18-5",
        "50-00-0",
    ]
