"""What the index that comes with the package says. The structures are those of the compounds' monographs."""

import random

import pytest
from rdkit import Chem

from hanpane.indexing.table import conventions
from hanpane.linking.keys import plain
from hanpane.linking.store import AMBIGUOUS, BUNDLED_INDEX, Doubt, Store


@pytest.fixture(scope="module")
def store():
    return Store(BUNDLED_INDEX)


def test_every_convention_is_in_the_bundled_index(store):
    for short, name in dict(conventions()).items():
        if not name:
            assert store.by_name(short) is AMBIGUOUS, short
            continue
        meant = store.by_name(plain(name.removeprefix("^")))
        assert meant and (meant.ids or meant.smiles), name
        if short.startswith("?"):
            assert (store.by_name(short[1:]), store.by_doubtful_name(short[1:])[Doubt.SHORT]) == (None, meant), short
        elif name.startswith("^"):
            assert meant.mesh and store.by_name(short).mesh == meant.mesh, short
        else:
            assert store.by_name(short) == meant, short


@pytest.mark.parametrize(
    ("names", "smiles"),
    [
        ("sulfur|sulphur|S", "[S]"),
        ("magnesium|7439-95-4", "[Mg]"),
        ("oxygen", "O=O"),
        ("glyphosate|1071-83-6", "OC(=O)CNCP(O)(O)=O"),
        ("aripiprazole|Abilify|OPC-14597", "O=C1CCc2ccc(OCCCCN3CCN(CC3)c3cccc(Cl)c3Cl)cc2N1"),
        ("ferrous sulfate", "[Fe+2].[O-]S([O-])(=O)=O"),
        ("sodium methoxide", "C[O-].[Na+]"),
        ("ferric oxide", "O=[Fe]O[Fe]=O"),
        ("N-bromosuccinimide|NBS", "BrN1C(=O)CCC1=O"),
        ("fotemustine", "CCOP(=O)(OCC)C(C)NC(=O)N(CCCl)N=O"),
        ("nicotine", "CN1CCC[C@H]1c1cccnc1"),
    ],
)
def test_a_compound_has_one_identity_and_its_own_structure(store, names, smiles):
    found = {store.by_name(name) for name in names.split("|")}
    assert [identity.smiles for identity in found] == [Chem.CanonSmiles(smiles)]


@pytest.mark.parametrize(
    "name",
    ["polystyrene", "cellulose", "paraformaldehyde", "Tween 80", "flavonoids", "disulfides", "catechins", "ketone",
     "butanediol", "dichlorobenzene", "DMAP", "Aldrich", "cpd 83", "N acid", "coal", "release", "Celsius"],
)  # fmt: skip
def test_what_is_no_one_compound_has_no_structure(store, name):
    found = store.by_name(name) or AMBIGUOUS
    assert not (found.inchikey or found.smiles or any(id.startswith("CID:") for id in found.ids))


def test_an_ester_without_its_space_is_not_the_acid(store, linker):
    assert store.by_name("vinylacetate") is None
    assert linker.lookup("vinylacetate").smiles == "C=COC(C)=O"


def test_a_salt_knows_its_parent(store):
    assert store.parent_of(store.by_name("Gleevec").inchikey) == store.by_name("imatinib")
    assert store.by_name("rapamycin") == store.by_name("sirolimus") == store.by_name("53123-88-9")


def test_smiles_agree_with_their_inchikeys(store):
    blocks = random.Random(0).sample(range(store._block_count), 60)
    rows = (row for block in blocks for row in store._rows(block).split(b"\n"))
    drawn = [found for found in map(store._identity, rows) if found.smiles]
    assert len(drawn) > 200
    assert [Chem.MolToInchiKey(Chem.MolFromSmiles(found.smiles)) for found in drawn] == [
        found.inchikey for found in drawn
    ]
