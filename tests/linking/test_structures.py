"""Names and formulas that no list needs to have, against structures as RDKit reads their SMILES."""

import random

import pytest
from rdkit import Chem

from hanpane.linking.formulas import read_formula
from hanpane.linking.keys import hill_formula
from hanpane.linking.molecules import describe


def key(smiles):
    return Chem.MolToInchiKey(Chem.MolFromSmiles(smiles))


@pytest.mark.parametrize(
    ("formula", "smiles"),
    [
        ("CH3NH2", "CN"),
        ("Et3N", "CCN(CC)CC"),
        ("i-Pr2NEt", "CCN(C(C)C)C(C)C"),
        ("(CH3CO)2O", "CC(=O)OC(C)=O"),
        ("(EtO)3P", "CCOP(OCC)OCC"),
        ("MeSO2Cl", "CS(=O)(=O)Cl"),
        ("HOOCCH2CH2COOH", "OC(=O)CCC(O)=O"),
        ("CH2=CHCN", "C=CC#N"),
        ("CH3(CH2)3OH", "CCCCO"),
        ("CH3CHOHCH3", "CC(O)C"),
        ("C6H5CH2NO2", "c1ccccc1C[N+](=O)[O-]"),
        ("KOt-Bu", "CC(C)(C)[O-].[K+]"),
        ("Bu4NBr", "CCCC[N+](CCCC)(CCCC)CCCC.[Br-]"),
        ("Et3N·HCl", "CCN(CC)CC.Cl"),
        ("CD3CN", "[2H]C([2H])([2H])C#N"),
        ("CH 2 Cl 2", "ClCCl"),
        ("C2H4", "C=C"),
        ("Bn2S3", "c1ccccc1CSSSCc1ccccc1"),
        ("n-Bu4NHSO4", "CCCC[N+](CCCC)(CCCC)CCCC.OS(=O)(=O)[O-]"),
    ],
)
def test_a_condensed_formula_spells_its_structure(linker, formula, smiles):
    assert linker.lookup(formula).inchikey == key(smiles)


def test_random_chains_read_as_they_were_written(linker):
    firsts = {"CH3": "C", "HOCH2": "OC", "ClCH2": "ClC", "(CH3)2CH": "CC(C)", "PhCH2": "c1ccccc1C", "CF3": "FC(F)(F)"}
    links = {"CH2": "C", "CO": "C(=O)", "CH(OH)": "C(O)", "C(CH3)2": "C(C)(C)", "(CH2)3": "CCC", "CH2OCH2": "COC"}
    lasts = {"CH3": "C", "COOH": "C(=O)O", "CN": "C#N", "CH2NH2": "CN", "CO2Et": "C(=O)OCC", "CHO": "C=O"}
    generator = random.Random(0)
    for _ in range(150):
        parts = [generator.choice([*table.items()]) for table in (firsts, *[links] * generator.randrange(4), lasts)]
        formula, smiles = map("".join, zip(*parts, strict=True))
        assert linker.lookup(formula).inchikey == key(smiles), formula
        assert hill_formula(read_formula(formula).atoms) == describe(smiles).formula


@pytest.mark.parametrize(
    ("written", "formula"),
    [
        ("CuSO4·5H2O", "CuH10O9S"),
        ("Zn(NO3)2.6H2O", "H12N2O12Zn"),
        ("CaSO4.0.5H2O", "CaHO4.5S"),
        ("La0.7Sr0.3MnO3", "La0.7MnO3Sr0.3"),
        ("α-Fe2O3", "Fe2O3"),
        ("CsPbBr3", "Br3CsPb"),
        ("Pd(dppe)Cl2", "C26H24Cl2P2Pd"),
        ("H 2 O 2", "H2O2"),
        ("Nd3+", "Nd+3"),
        ("MgSO4.7H20", "H14MgO11S"),
        ("K2CO3·1.5 H2O", "CH3K2O4.5"),
        ("CaSO4·½H2O", "CaHO4.5S"),
        ("Na2HPO4 x 12 H2O", "H25Na2O16P"),
        ("C3H7OH", "C3H8O"),
        ("3CaO·SiO2", "Ca3O5Si"),
        ("Ca50Mg20Cu25Zn5", "Ca50Cu25Mg20Zn5"),
    ],
)
def test_a_formula_keeps_its_composition(linker, written, formula):
    assert linker.lookup(written).formula == formula


@pytest.mark.parametrize("formula", ["C4H6O6", "C2H6O", "C6H6", "C15H10O7"])
def test_a_formula_that_isomers_share_has_no_structure(linker, formula):
    assert linker.lookup(formula) == ((), formula, None, None, formula, "formula")


@pytest.mark.parametrize(
    "name",
    ["CF3", "COOH", "OCH2", "PrOH", "ArCH3", "CB1", "H1N1", "CD4", "K4P207", "Al2O3·xH2O",
     "bromochloroiodotoluene", "2-bromo-5-flouro-4-iodoanisol", "4-bromo-2-iodocyclohexanecarboxylic",
     "(+)-3-bromo-4-iodohexan-2-ol", "chloroform-nonanol", "nonane-ethyl nonanoate", "copper nonanoate",
     "allyl carbon", "poly(3-nonylthiophene-2,5-diyl)", "CH2CH2", "CrCl", "PaCO2", "N(Rb)2", "[CuII]24", "C2H5",
     "C19H16CINO2", "benzyl zinc", "bisphenol A carbonate", "N-nonylphenylenediamine",
     "5-sulfonyl tetrazole", "thiol-ene", "tetrathienoanthracene", "InGaAs", "Fe₄S₄⁰", "difluoromethyl ketone",
     "5-iodo-3-methylthiooxindole", "N,N'-dinonylnaphthalene-1,4,5,8-tetracarboxylic diimide"],
)  # fmt: skip
def test_groups_codes_mixtures_and_unclear_names_get_nothing(linker, name):
    assert linker.lookup(name) is None


@pytest.mark.parametrize(
    "name",
    [
        "4-bromo-2-fluoro-N-(1,3-oxazol-4-yl)benzamide",
        "4-bromo-2-ﬂuoro-N-(1,3-oxazol-4-yl)benzamide",
        "4-bromo-2-fl uoro-N-(1,3-oxazol-4-yl)benzamide",
        "4-bromo-2-fluoro-N-(1,3-oxa-\nzol-4-yl)benzamide",
        "4 - bromo-2-fluoro-N-( 1 , 3-oxazol-4-yl) benzamide",
        "4-bromo-2-fluoro-N-(1.3-oxazol-4-yl)benzamide",
        "4-bromo-2-fluoro-N-(l,3-oxazol-4-yl)benzamide",
        "Benzamide, 4-bromo-2-fluoro-N-(1,3-oxazol-4-yl)-",
    ],
)
def test_typesetting_is_undone(linker, name):
    found = linker.lookup(name)
    assert (found.inchikey, found.formula) == (key("O=C(Nc1cocn1)c1ccc(Br)cc1F"), "C10H6BrFN2O2")
    assert (found.ids, found.evidence) == ((), "parsed")


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("1-(3-iodobenzyl)piperazine di-TFA salt", "Ic1cccc(CN2CCNCC2)c1.OC(=O)C(F)(F)F.OC(=O)C(F)(F)F"),
        ("2-iodononanoic acid sodium salt", "CCCCCCCC(I)C(=O)[O-].[Na+]"),
        ("3-Tridecenoic acid (Z)-, propyl ester", r"CCCCCCCCC/C=C\CC(=O)OCCC"),
        ("Cu(II) nonanoate", "[Cu+2].CCCCCCCCC(=O)[O-].CCCCCCCCC(=O)[O-]"),
        ("d6-DMSO", "[2H]C([2H])([2H])S(=O)C([2H])([2H])[2H]"),
        ("(1R,2S)-2-iodocyclooctanol", "O[C@@H]1CCCCCC[C@@H]1I"),
        ("rac-(1R,2S)-2-iodocyclooctanol", "OC1CCCCCCC1I"),
        ("(±)-trans-4-iodocyclohexanol", "O[C@H]1CC[C@H](I)CC1"),
    ],
)
def test_salts_symbols_and_racemates(linker, name, smiles):
    assert linker.lookup(name).inchikey == key(smiles)


@pytest.mark.parametrize(
    "name",
    ["(1{0},4{0})-1,4-dipropylcyclohexane", "tert-butyl [(1{0},4{0})-4-(iodomethyl)cyclohexyl]carbamate",
     "methyl (1{0},3{0})-3-(nonylamino)cyclobutane-1-carboxylate", "(1{0},4{0})-4-(nonylamino)cyclohexan-1-ol"],
)  # fmt: skip
@pytest.mark.parametrize("mark", "rs")
def test_a_symmetrical_rings_marks_are_those_that_rdkit_assigns(linker, name, mark):
    if not (found := linker.lookup(name.format(mark))):
        assert "dipropyl" in name  # Here the marks mean the other isomer.
        return
    molecule = Chem.MolFromSmiles(found.smiles)
    assert [code for _, code in Chem.FindMolChiralCenters(molecule, useLegacyImplementation=False)] == [mark, mark]


def test_an_ester_that_lost_its_space_is_no_anion(linker):
    assert linker.lookup("vinylacetate").inchikey == key("C=COC(C)=O")


def test_a_known_base_takes_its_acid_and_water(linker):
    salt = linker.lookup("haloperidol dihydrobromide trihydrate")
    assert (salt.inchikey, salt.ids) == (key(linker.lookup("haloperidol").smiles + ".Br.Br.O.O.O"), ("MESH:D006220",))


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("o-dichlorobenzene", "Clc1ccccc1Cl"),
        ("para-phenylenediamine", "Nc1ccc(N)cc1"),
        ("methyl vinyl ketone", "C=CC(C)=O"),
        ("hexylene glycol", None),  # OPSIN would read it as the 1,6-diol
        ("polybutene", None),
        ("polydextrose", None),
    ],
)
def test_a_listed_name_is_drawn_only_where_it_says_one_molecule(linker, name, smiles):
    found = linker.lookup(name)
    assert found.mesh
    assert found.inchikey == (smiles and key(smiles))
