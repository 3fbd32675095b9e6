"""Linking in context. The tagger's spans are between « and », so that nothing here hangs on the model."""

import pytest

from hanpane.documents import Identity
from hanpane.linking.stages import linking_stages
from hanpane.tagging.abbreviations import find_definitions

AMIDE = "5-bromo-2-methoxy-N-propylbenzamide"
ACID = "4-amino-3-iodo-5-nitrobenzoic acid"


@pytest.fixture
def linked(linker, marked):
    def link(text, own=None):
        document = marked(text)
        document.definitions = find_definitions(document.text)
        if own:
            document.mentions[0].identify(own)
        for stage in linking_stages(linker):
            document = stage(document)
        assert all(document.text[mention.start : mention.end] == mention.text for mention in document.mentions)
        return document.mentions

    return link


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"A solution of «{ACID}», «methyl ester» (2 g)", [f"{ACID}, methyl ester"]),
        (f"«{ACID}» («2-hydroxyethyl)-amide» was", [f"{ACID} (2-hydroxyethyl)-amide"]),
        (f"«{ACID}», sodium salt.", [f"{ACID}, sodium salt"]),
        ("«phenol», «2,4-dichloro»- (3%)", ["phenol, 2,4-dichloro-"]),
        ("«phenol», 2-chloro- and «4-chlorophenol»", ["phenol", "4-chlorophenol"]),
        ("«magnesium» «chloride» hexahydrate was", ["magnesium chloride hexahydrate"]),
        ("then «CuSO4»·5«H2O».", ["CuSO4·5H2O"]),
        ("«morphine» hydrochloride and «lithium» side effects", ["morphine hydrochloride", "lithium"]),
        ("gave tert-butyl «4-iodopiperidine-1-carboxylate».", ["tert-butyl 4-iodopiperidine-1-carboxylate"]),
        ("gave 5-bromo-2-methoxy-«N-propylbenzamide» as", [AMIDE]),
        ("gave («3-iodo-5-nitrophenyl)methanol».", ["(3-iodo-5-nitrophenyl)methanol"]),
        ("gave 3, «5-dibromo-4-propoxybenzonitrile».", ["3, 5-dibromo-4-propoxybenzonitrile"]),
        (f"«{AMIDE}3c» and «(21) {ACID}»", [AMIDE, ACID]),
        (f"in Example «2, {AMIDE}» was", [AMIDE]),
        ("had «cisplatin-\ninduced» harm", ["cisplatin"]),
        ("List\n«sodium chloride\npotassium nitrate\nurea»", ["sodium chloride", "potassium nitrate", "urea"]),
        ("List\n«sodium»\n«chloride»\n", ["sodium", "chloride"]),
        (f"Title: «{AMIDE}\nThionyl chloride» (2 g)", [AMIDE, "Thionyl chloride"]),
        (f"gave «{AMIDE}» TFA salt as", [f"{AMIDE} TFA salt"]),
        (f"gave «{ACID} sodium» salt as", [f"{ACID} sodium salt"]),
        ("«Benzene», «chloro»- (3%)", ["Benzene, chloro-"]),
        ("«benzene», chloro- and «bromobenzene»", ["benzene", "bromobenzene"]),
        ("«Benzene», «1,2-diiodo-; Phenol», «4-iodo-, acetate»", ["Benzene, 1,2-diiodo-", "Phenol, 4-iodo-, acetate"]),
        ("«9-Octadecenoic acid» («Z)-, methyl ester»;", ["9-Octadecenoic acid (Z)-, methyl ester"]),
        ("«Na2HPO4» x 12 «H2O» and «K2CO3»·1.5 «H2O»", ["Na2HPO4 x 12 H2O", "K2CO3·1.5 H2O"]),
        ("10% dextran «sulfate» in d6-«DMSO»", ["dextran sulfate", "d6-DMSO"]),
        ("in «12N HCl» or 2M-«sodium hydroxide»", ["HCl", "sodium hydroxide"]),
        ("was added and washed with «ethanol-ether».", ["ethanol", "ether"]),
        ("called «“caffeine»”.", ["caffeine"]),
        ("NMR («acetone» d6): δ", ["acetone d6"]),
        ("added «BH3».«Me2S» (3 mL)", ["BH3.Me2S"]),
        ("«sodium phosphate» dibasic, and", ["sodium phosphate dibasic"]),
        ("monobasic «sodium phosphate», and", ["monobasic sodium phosphate"]),
        ("from «UDP»-glucose", ["UDP-glucose"]),
        ("low «Ca»2+ levels", ["Ca2+"]),
        ("«aniline», «2-iodo-\n5-propylphenol»", ["aniline", "2-iodo-\n5-propylphenol"]),
        (f"Making «{AMIDE}\nAmmonium acetate» (2 g)", [AMIDE, "Ammonium acetate"]),
        ("a row: «urea\tethanol»", ["urea", "ethanol"]),
        ("we took «zinc\nsulfate» daily", ["zinc\nsulfate"]),
    ],
)
def test_a_name_is_one_mention_with_one_identity(linked, linker, text, names):
    mentions = linked(text)
    assert [mention.text for mention in mentions] == names
    assert [mention.name for mention in mentions] == [linker.lookup(name).name for name in names]


@pytest.mark.parametrize(
    "text",
    [
        "gave 4-foobaryl-2-«nitrophenol» as",
        "gave «benzamide»-4-foobarate as",
        "gave «benzoic acid» foobaryl ester as",
        "wherein «Ar» is phenyl",
        "methoxy, fluorine, «chlorine», bromine, methyl or ethyl",
        "the «FeN6» coordination sphere",
        "bulk «carbon nitride» films",
        "salts such as «tosylate (p-toluenesulfonate)», and",
        "an ion pair with «CO2»⁻, and",
        "the «NO2»-substituted ring",
        "two tridentate «N2O» ligands",
        "salts of «[MoV(CN)6]» were",
        "in «Carbon» 37, 1425-1430 (1999).",
        "see «Steroids» 2004, 69, 11.",
        "wherein X is CH and «Y» is halogen",
        "R1 and R2 are each independently «hydrogen» or alkyl",
        "one of methyl, «NO2» and cyano",
        "bears a «hydroxyl» group",
        "IR 1680 («CO»), 1H NMR",
        "MS 355 [M+«Na»]+",
        "NMR (m, 5H, «Ar»)",
        "in 2 «N» acid",
        "at 120 mm «Hg»",
        "the 4-«NO2» compound",
        "The secondary «alcohol» was oxidised",
        "gave the «alcohol» (2 g)",
        "The «acid chloride» was used",
        "the antibody (cat. no. «MK801»)",
        "funded by grants GM1234 and «MK801».",
        "was purchased from «Diamond».",
        "Each R2 is halogen or «fluorine»",
        "Examples of halogen include «chlorine».",
        "Pd. «As» shown here",
        "when «Co»-administered with",
        "«Li» and Lian et al. found",
        "took «RuCl3»·xH2O",
        "oral «DMF» in patients with sclerosis",
        "a «hexamethylene» group",
        "two moles per mole of «alcohol».",
        "given tritiated «thymidine» for",
        "with a «phenol» antioxidant",
        "Overview of «O2».GEN",
        "SEQ ID «NO». 14",
        "vincaleukoblastine, «22-oxo-, sulfate», is sold",
        "styrene-«isoprene»-styrene block copolymer",
        "two «carbazole»-based donors",
        "added the above «azide» solution",
        "treated with «albiglutide»",
        "and «2-chloropyridine-2-boronic acid» (1 g)",
        "and «2,4-dichloro-4-chlorosulfonylbenzoic acid» (1 g)",
        "injections of «aflibercept»",
        "levels of «NO»<sub>2</sub> rose",
        "levels of «CO»$_2$ rose",
        "from the «allylic alcohol» (II)",
        "application «Ser». No. 61/161,953",
        "https://doi.org/10.1016/j.«carbon».2012.12.011",
        "see J. «Fluorine» Chem., 69 (1994)",
        "polybutene («Mn» 750) and Fe",
        "«Bi»-exponential fits",
        "the «Sn»QDs were",
        "ZIF-8 from «Fe» (NO3)3 and",
        "selected from phenyl, «naphthalene» and indanyl",
        "wherein «Y═CH3»; and",
        "the «Fe(HS)» site",
        "covalent attachment of «flavin» or",
        "«bisphenols» such as these",
        "an «aluminosilicate» builder",
        "water-washed «montmorillonite»",
        "low in «vitamin K»",
        "salts such as «mercury iodide»",
        "an electrode of «cobalt boride»",
        "and «bis(p-nonylphenyl) phosphate»",
        "and «ethylene bis(trimethylammonium) chloride»",
        "the product «MeSnPr» was",
        "a «silane» coupling agent",
        "«trisodium», tripotassium or triammonium phosphate",
        "and «hydroxyethylethylenediaminetriacetic acid»,",
        "«Phosphorus-31» spectra",
        "the alloy's «hydride» phase",
        "87 g of «oleyltrihydroxyethylammonium chloride»",
        "50 mM «sodium phosphate» at pH 7",
        "«Uracil» Mustard was",
        "a «propylene» tetramer",
        "salts of «lignosulfonate»",
        "1H NMR («MeOD», 400 MHz)",
        "the ring's ν(CC)(«CO») band",
        "a «diphenyltriazine» acceptor",
        "added polymer-supported «triphenylphosphine» (1 g)",
        "of «methyl 4-cyano-5-methylthiothiophene-2-carboxylate» (1 g)",
        "a «biotin»-labelled probe",
        "butylene, «isoprene» or propylene glycol",
    ],
)
def test_what_is_no_molecule_here_has_no_structure(linked, text):
    (mention,) = linked(text)
    assert not (mention.smiles or mention.inchikey or any(id.startswith("CID") for id in mention.ids))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("heated under «Ar» for an hour", "argon"),
        ("«N»-doped films", "N"),
        ("«NO»-induced pain", "nitric oxide"),
        ("emissions of «NO2» and soot", "nitrogen dioxide"),
        ("the «alcohol» intake of women", "ethanol"),
        ("patients in the «morphine» group", "morphine"),
        ("wherein the solvent is «toluene»", "toluene"),
        ("«glucose» increase and «Co»-doped films", "glucose"),
        ("To 5 (R1 = F) in «toluene» we added", "toluene"),
        ("Amide 4, R1 = F\nA suspension of «urea» was", "urea"),
        ("the gas is «oxygen», nitrogen, carbon dioxide", "oxygen"),
        ("«dopamine» release", "dopamine"),
        ("The «pyridine» was evaporated", "pyridine"),
        ("The alkyl ester was stirred under «nitrogen».", "nitrogen"),
        ("the ring opened, and «hydrogen» gas left", "hydrogen"),
        ("To the alkyl ester was added «bromine» (1 g)", "bromine"),
        ("Patients breathed «oxygen».", "oxygen"),
        ("The N-terminal tag was eluted in 50 mM «glycine».", "glycine"),
        ("«lutidine» was added dropwise, and the mixture stirred", "2,6-lutidine"),
        ("serum «chloride» was low", "chloride"),
        ("«Cu(I)»-catalysed coupling", "copper(1+)"),
        ("in «ethyleneglycol» at", "ethylene glycol"),
        ("of racemic «alanine» in", "DL-alanine"),
        ("«(S)-ibuprofen» (racemate) was", "ibuprofen"),
        ("we gave «fentanyl» and «biphenyl»", "fentanyl"),
    ],
)
def test_the_same_words_elsewhere_are_molecules(linked, linker, text, name):
    assert linked(text)[0].ids == list(linker.lookup(name).ids)


@pytest.mark.parametrize("text", ["two «tyrosine» residues", "«sodium» or potassium hydroxide", "«urea» derivatives",
    "«alanine» aminotransferase", "«nitrogen»-containing", "«styrene»-acrylonitrile copolymers", "at «Ser»473",
    "gave a «pyridine».", "The «phenol» was alkylated", "to give «thiazole» 3.", "blood urea «nitrogen»",
    "«zinc» and copper ions", "the «thiourea» (8a-d)", "«pyridine» and quinoline rings",
    "«nitrogen» mustards", "a «phosphorus» compound, or", "«carbon» and proton NMR",
    "heteroatoms are «oxygen» or the like", "bonds between C and «sulphur»", "an asymmetric «carbon».",
    "the «iodine» value", "«Li»-ion cells", "an «iron(II)» complex", "the «rhodium» centre", "oxides of «yttrium»",
    "Position 5 of SEQ ID NO 1 is «serine».", "«Bromide» (II-2) was coupled", "«azide»-alkyne addition",
    "bases such as «lutidine»"])  # fmt: skip
def test_a_part_or_relative_keeps_only_the_heading(linked, linker, text):
    (mention,) = linked(text)
    assert (tuple(mention.ids), mention.smiles, mention.evidence) == (linker.lookup(mention.text).mesh, None, "parent")


@pytest.mark.parametrize(
    ("label", "later", "uses"),
    [
        ("(3a)", "Compound 3a was potent, as 3a and 3b were.", 2),
        ("3a", "«Compound 3a» was potent.", 1),
        ("(3a)", "See Figure 3a, Figs. 2b and 3a, and H-3a.", 0),
        ("(7)", "It was stirred for 7 h at pH 7, and 7 were lost (7 × 5 mL).", 0),
        ("(7)", "To a solution of 7 (1.2 g) we added compounds 6 and 7.", 2),
        ("(3d)", "The Fe 3d peak and 3d orbitals.", 0),
        ("(12)", "Oxidation of 12 gave an oil.", 1),
        ("(2h)", "After 2h, compound 2h was pure.", 1),
        ("(3a)", f"«{ACID}» (3a) is another. Compound 3a was potent.", 0),
    ],
)
def test_a_label_stands_for_its_compound(linked, label, later, uses):
    first, *rest = linked(f"We made «{AMIDE}» {label}. {later}")
    found = [(mention.text, mention.inchikey, mention.evidence) for mention in rest if mention.text != ACID]
    assert found == [(label.strip("()"), first.inchikey, "definition")] * uses


def test_a_racemate_is_not_one_enantiomer(linked):
    name, *_, label = linked("We made racemic «(2R,3S)-2-chloro-3-methylhexan-1-ol» (4a). Compound 4a was an oil.")
    assert name.smiles == label.smiles == "CCCC(C)C(Cl)CO"


@pytest.mark.parametrize(
    ("name", "formula"),
    [("Sn(OH)Cl", "ClHOSn"), ("Cu (I)", "Cu+"), ("thioguanine", "C5H5N5S"), ("γ-Fe2O3", "Fe2O3"), ("ε-Fe2O3", "Fe2O3")],
)
def test_a_name_keeps_its_composition_and_its_phase(linker, name, formula):
    assert linker.lookup(name).formula == formula
    assert "hematite" not in linker.lookup(name).name


@pytest.mark.parametrize(
    "names",
    [
        ("NaH", "sodium hydride"),
        ("MgO", "magnesium oxide"),
        ("Fe3O4", "magnetite", "iron(II,III) oxide"),
        ("Fe2O3", "ferric oxide", "α-Fe2O3"),
        ("V2O5", "vanadium pentoxide"),
    ],
)
def test_a_binary_compound_has_one_drawing(linker, names):
    (key,) = {linker.lookup(name).inchikey for name in names}
    assert key


def test_a_strength_is_no_alias_and_a_haloalkyl_no_compound(linked, linker):
    assert [mention.smiles for mention in linked("«sodium carbonate» («2N»; 5 ml)")][1:] == [None]
    assert linker.lookup("C3F6Cl") is None
    assert linker.lookup("C2F5Cl").formula == "C2ClF5"


def test_a_salts_label_is_not_its_acids(linked):
    assert len(linked(f"The sodium salt of «{ACID}» (4a) melted. Compound 4a was potent.")) == 1


def test_two_letter_forms_of_compounds_are_reported(linked):
    mentions = linked("«Thyroxine» (T4) and «dopamine» (DA) rose, but heart rate (HR) fell. T4, DA and HR differ.")
    assert [mention.text for mention in mentions] == ["Thyroxine", "T4", "dopamine", "DA", "T4", "DA"]
    assert [(mention.ids, mention.evidence) for mention in mentions[4:]] == [
        (mentions[0].ids, "definition"),
        (mentions[2].ids, "definition"),
    ]


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        ("She was started on Abilify, and ABILIFY helped.", ["C23H27Cl2N3O2"] * 2),
        ("By Islam Sarkar, Tanzina Afrin, with a Multifuge X1R", []),
        ("Extended Release tablets from Austin", []),
        ("The wafer was etched with HF.", ["FH"]),
        ("Patients admitted with HF.", []),
        ("Then HATU (380 mg, 1.0 mmol) and XYZ (1 mmol) were added.", ["C10H15F6N6OP"]),
    ],
)
def test_names_that_the_tagger_missed(linked, text, formulas):
    assert [mention.formula for mention in linked(text)] == formulas


def test_a_defined_form_keeps_its_other_senses(linked):
    mentions = linked("«Thyroxine» (T4) rose at stage T4, and with T4 DNA ligase.")
    assert [bool(mention.ids) for mention in mentions] == [True, True, False, False]


@pytest.mark.parametrize(
    ("text", "count"), [("A sample (CAS 50-78-2).", 1), ("It («CAS 50-78-2»).", 1), ("Call 50-78-2 now.", 0)]
)
def test_a_registry_number_needs_a_sign_that_it_is_one(linked, linker, text, count):
    assert [(m.text, m.inchikey) for m in linked(text)] == [("50-78-2", linker.lookup("aspirin").inchikey)] * count


def test_the_users_identity_stays_and_is_carried_on(linked):
    own = Identity(("LAB:1",), "foo glycol", "LYCAIKOWRPUZTN-UHFFFAOYSA-N", "OCCO", "C2H6O2", "dictionary")
    mentions = linked("«foo glycol» (FG), «urea», and «foo glycol» (3a). FG is compound 3a.", own)
    assert [(mention.text, mention.evidence) for mention in mentions if mention.ids == ["LAB:1"]] == [
        ("foo glycol", "dictionary"),
        ("FG", "definition"),
        ("foo glycol", "dictionary"),
        ("FG", "definition"),
        ("3a", "definition"),
    ]
