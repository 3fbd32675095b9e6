import pytest
from rdkit import Chem

from hanpane import Document, Mention
from hanpane.documents import Identity
from hanpane.formats import write_documents

IMATINIB = "Cc1ccc(NC(=O)c2ccc(CN3CCN(C)CC3)cc2)cc1Nc1nccc(-c2cccnc2)n1"


def drawn(name, smiles, *ids, evidence="name"):
    return Identity(ids, name, Chem.MolToInchiKey(Chem.MolFromSmiles(smiles)), smiles, None, evidence)


IDENTITIES = {
    "imatinib": drawn("imatinib", IMATINIB, "MESH:D000068877", "CID:5291"),
    "Imatinib": drawn("imatinib", IMATINIB, "MESH:D000068877", "CID:5291"),
    "Gleevec": drawn("imatinib mesylate", f"CS(=O)(=O)O.{IMATINIB}", "MESH:D000068877", "CID:123596"),
    "imatinib zorbate": Identity(("MESH:D000068877",), "imatinib", evidence="parent"),
    "aspirin": drawn("aspirin", "CC(=O)OC1=CC=CC=C1C(=O)O", "MESH:D001241", "CID:2244"),
    "phenol": drawn("phenol", "Oc1ccccc1", "CID:996"),
    "CO": drawn("phenol", "Oc1ccccc1", "CID:996", evidence="definition"),
    "ZB-17": drawn("zorbanib", "CCCCCCC(F)(Cl)N1CCOCC1", "LAB:17", evidence="dictionary"),
    "ZB-17 HCl": drawn("zorbanib hydrochloride", "Cl.CCCCCCC(F)(Cl)N1CCOCC1", "LAB:18", evidence="dictionary"),
    "steroids": Identity(("MESH:D013256",), "Steroids", evidence="name"),
}
CORPUS = {
    "a": ["imatinib", "Gleevec", "imatinib", "quinex", "α-xanol sulphate", "ZB-17"],
    "b": ["Imatinib", "aspirin", "Quinex", "quinex", "imatinib zorbate", "steroids"],
    "c": ["phenol", "CO", "ZB-17 HCl"],
}


def make_document(id, names, identities=IDENTITIES):
    document = Document(id, "")
    for name in names:
        start = len(document.text) + len("We used ")
        document.text += f"We used {name} today. "
        document.mentions.append(Mention(start, start + len(name), name, "TRIVIAL", 0.9))
        document.mentions[-1].identify(identities.get(name))
    return document


@pytest.fixture(scope="session")
def document_of():
    return make_document


@pytest.fixture(scope="session")
def documents():
    return [make_document(id, names) for id, names in CORPUS.items()]


@pytest.fixture(scope="session")
def tagged(tmp_path_factory, documents):
    path = tmp_path_factory.mktemp("curating") / "tagged.parquet"
    write_documents(documents, path, "parquet")
    return path
