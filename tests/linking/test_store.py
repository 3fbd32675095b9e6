import json
import random
from pathlib import Path

import pytest

from hanpane.documents import Identity
from hanpane.linking import Linker
from hanpane.linking.molecules import describe, parent_of
from hanpane.linking.store import AMBIGUOUS, Store, write_store

STORED = Path(__file__).parent.parent / "stored"


def test_an_index_of_format_1_answers_as_it_did():
    linker = Linker(STORED / "index-1")
    for name, answer in json.loads((STORED / "index-1.json").read_text(encoding="utf-8")).items():
        found = linker.lookup(name)
        assert (found and [list(found.ids), *found[1:4]]) == answer, name
    assert linker.is_current("MESH:D005334")
    store = Store(STORED / "index-1")
    assert store.by_composition({"H": 2, "O": 1}).name == "water"
    found = store.by_identifiers(["CID:702", "KTUFNOKKBVMGRW-UHFFFAOYSA-N", "CID:1"])
    assert sorted(identity.name for identity in found.values()) == ["Ethanol", "imatinib"]


@pytest.mark.parametrize("count", [1, 15, 16, 17, 1024, 3000])
def test_a_store_gives_back_what_was_written(tmp_path, count):
    generator = random.Random(count)
    identities = [Identity((f"LAB:{n}",), f"näme {n}", None, "C" * (n % 9) or None, "CH4") for n in range(count)]
    table = dict(zip(map(str, range(count)), identities, strict=True))
    table |= {f"also {n}": generator.choice([*identities[:3], AMBIGUOUS]) for n in range(count + 9)}
    write_store(tmp_path, table, [], {})
    store = Store(tmp_path)
    assert {key: store.get(key) for key in table} == table
    assert not any(store.get(f"absent {n}") for n in range(2000))
    assert store.by_identifiers([f"LAB:{count - 1}", "LAB:"]) == {f"LAB:{count - 1}": identities[-1]}


@pytest.mark.parametrize(
    ("smiles", "formula"),
    [("Cl", "ClH"), ("ClC(Cl)Cl", "CHCl3"), ("[O-]S([O-])(=O)=O", "O4S-2"), ("[NH4+]", "H4N+"), ("[H][H]", "H2")],
)
def test_formulas_are_in_hill_order(smiles, formula):
    assert describe(smiles).formula == formula


@pytest.mark.parametrize("smiles", ["", "C(", "*CC*", "CC ethane", "C(C)(C)(C)(C)C", "Cé"])
def test_what_is_no_molecule(smiles):
    assert describe(smiles) is None


@pytest.mark.parametrize(
    ("smiles", "parent"),
    [
        ("CS(=O)(=O)O.Cc1ccccc1N", "Cc1ccccc1N"),
        ("CC[NH3+].[O-]C(=O)C(O)C(O)C([O-])=O.CC[NH3+].O", "CCN"),
        ("CC(=O)[O-].[Na+]", "CC(=O)O"),
        ("O.O.[Cu+2].[O-]S(=O)(=O)[O-]", "[Cu+2].[O-]S(=O)(=O)[O-]"),
        ("N.N.Cl[Pt]Cl", None),
        ("[Li+].[Li+].[O-]C([O-])=O", None),
        ("[Li+].[CH2-]CCC", None),
        ("CC(=O)Nc1ccc(O)cc1.CC(=O)Oc1ccccc1C(O)=O", None),
        ("CCO", None),
        ("O", None),
    ],
)
def test_a_salts_parent(smiles, parent):
    assert parent_of(smiles) == (parent and describe(parent))
