import pytest

from hanpane.indexing.drawings import as_salt, is_in_pieces, redrawn
from hanpane.linking.molecules import describe


@pytest.mark.parametrize(
    ("drawn", "usual"),
    [
        ("CC(O)=Nc1ccccc1", "CC(=O)Nc1ccccc1"),
        ("OC1=NCC(I)C(O)=N1", "O=C1NCC(I)C(=O)N1"),
        ("[H]/N=C(/N)c1ccccc1", "N=C(N)c1ccccc1"),
        ("[Fe].[Fe].[O].[O].[O]", "O=[Fe]O[Fe]=O"),
        ("[Fe].[Fe].[Fe].[O].[O].[O].[O]", "O=[Fe]O[Fe]O[Fe]=O"),
        ("[Ag].[Ag].[O]", "[Ag]O[Ag]"),
        ("[CH2]C.[CH2]C.[CH2]C.[CH3].[Pb]", "CC[Pb](C)(CC)CC"),
        ("[Mo].[Na+].[Na+].[O-].[O-].[O].[O]", "[O-][Mo](=O)(=O)[O-].[Na+].[Na+]"),
        ("COC(C)=N", "COC(C)=N"),
        ("CO.[Na]", "CO.[Na]"),
    ],
)
def test_a_drawing_is_mended_under_its_own_inchikey(drawn, usual):
    assert redrawn(describe(drawn)) == describe(usual)
    assert describe(drawn).inchikey == describe(usual).inchikey


def test_only_a_complex_may_have_a_lone_neutral_atom():
    whole = ["CP(C)C.CP(C)C.[Pd]", "[C-]#[O+].[C-]#[O+].[Ni]", "[Na+].[Cl-]", "[Na]"]
    pieces = ["CO.[Na]", "O.O=[N+]([O-])O.[Zn]", "CC(=O)O.[Pd]", "[Ni].[Ti]", "CN(C)C.[B]", "[Fe].[Ni]"]
    assert [smiles for smiles in whole + pieces if is_in_pieces(describe(smiles))] == pieces


def test_an_alkali_metal_takes_the_most_acidic_protons_place():
    assert as_salt(describe("OCCC(=O)O.[Na]")) == describe("OCCC(=O)[O-].[Na+]")
    assert as_salt(describe("CCCC.[Na]")) is as_salt(describe("CC(=O)O.[Mg]")) is None
