import pytest

from hanpane.documents import Document, Mention
from hanpane.indexing.build import build_index
from hanpane.linking import Linker

# A miniature of each table. Some InChIKeys and ids are made up.
TABLES = {
    "pubchem_compounds.tsv": [
        ("702", "64-17-5", "C2H6O", "46", "CCO", "", "LFQSCWFLJHTTHZ-UHFFFAOYSA-N", "ethanol", "ethanol",
         "ethyl alcohol", "schembl463", "alcohols", "eoh", "(r)-ethanol", "polyethanol", "c2h6o"),
        ("962", "7732-18-5", "H2O", "18", "O", "", "XLYOFNOQVPJJNP-UHFFFAOYSA-N", "oxidane", "water"),
        ("980", "100-02-7", "C6H5NO3", "139", "Oc1ccc(cc1)N(=O)=O", "", "BTJIUGUIPKRLHP-UHFFFAOYSA-N", "4-nitrophenol",
         "4-nitrophenol", "p-nitrophenol", "3-nitrophenol", "nitrophenol"),
        ("6947", "88-75-5", "C6H5NO3", "139", "Oc1ccccc1N(=O)=O", "", "IQUPABOKLQSFBK-UHFFFAOYSA-N", "2-nitrophenol",
         "2-nitrophenol"),
    ],
    "mesh_descriptors.tsv": [
        ("D000431", "Ethanol", "Grain Alcohol", "D02.033.375"),
        ("D000068877", "Imatinib Mesylate", "", "D02.065"),
        ("D011506", "Proteins", "", "D12.776"),
        ("D005334", "Fever", "", "C23.888"),
        ("D009596", "Nitrophenols", "", "D02.640"),
    ],
    "mesh_supplementary.tsv": [
        ("C024836", "4-nitrophenol", "", "D009596"),
        ("C000001", "Abc1 protein, mouse", "", "D011506"),
        ("C000002", "examplease", "", "D011506"),
    ],
    "chebi_names.tsv": [
        ("CHEBI:16236", "ethanol"), ("CHEBI:45783", "imatinib"),
        ("CHEBI:25805", "oxygen atom"), ("CHEBI:15377", "water"),
    ],
    "chebi_to_pubchem.tsv": [
        ("CHEBI", "PUBCHEM", "IK_MATCH"), ("16236", "702", "Y"), ("45783", "5291", ""), ("25805", "962", ""),
        ("15377", "962", "Y"),
    ],
    "pubchem_to_mesh.tsv": [("702", "D000431")],
}  # fmt: skip
DRUGBANK = """DrugBank ID,Accession Numbers,Common name,CAS,UNII,Synonyms,Standard InChI Key
DB00619,,Imatinib,152459-95-5,,"Imatinibum | STI 571",KTUFNOKKBVMGRW-UHFFFAOYSA-N
"""


@pytest.fixture
def sources(tmp_path):
    folder = tmp_path / "sources"
    folder.mkdir()
    for name, rows in TABLES.items():
        (folder / name).write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    (folder / "drugbank_vocabulary.csv").write_text(DRUGBANK, encoding="utf-8")
    return folder


@pytest.fixture
def linker_of(tmp_path):
    def build(*paths, **options):
        build_index(paths, tmp_path / "index", **options)
        return Linker(tmp_path / "index")

    return build


@pytest.fixture
def index_of(linker_of):
    return lambda *paths, **options: linker_of(*paths, **options).stores[0]


@pytest.fixture(scope="session")
def linker():
    return Linker()


@pytest.fixture
def marked():
    """Make a document whose mentions are the parts between « and »."""

    def make(text):
        document = Document("1", "")
        for position, part in enumerate(text.replace("»", "«").split("«")):
            if position % 2:
                document.mentions.append(Mention(len(document.text), len(document.text) + len(part), part, "CHEMICAL"))
            document.text += part
        return document

    return make
