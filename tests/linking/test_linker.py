"""The bundled index, against identifiers as their publishers give them."""

import random

import pytest

from hanpane.linking.keys import filing_keys, plain


@pytest.mark.parametrize(
    ("name", "ids", "inchikey"),
    [
        ("urea", "MESH:D014508 CID:1176 CHEBI:16199", "XSQUKJJJFZCRTK-UHFFFAOYSA-N"),
        ("acetylsalicylic acid", "MESH:D001241 CID:2244 CHEBI:15365", "BSYNRYMUTXBXSQ-UHFFFAOYSA-N"),
        ("imatinib", "MESH:D000068877 CID:5291 CHEBI:45783", "KTUFNOKKBVMGRW-UHFFFAOYSA-N"),
        ("atorvastatin", "MESH:D000069059 CID:60823 CHEBI:39548", "XUKUURHRXDUEBC-KAYWLYCHSA-N"),
        ("CO", "MESH:D002248 CID:281 CHEBI:17245", "UGFAIRIUMAVXCW-UHFFFAOYSA-N"),
        ("Co", "MESH:D003035 CID:104730 CHEBI:27638", "GUTLYIVDDKVIGB-UHFFFAOYSA-N"),
        ("2-nitrophenol", "MESH:C045573 CID:6947 CHEBI:16260", "IQUPABOKLQSFBK-UHFFFAOYSA-N"),
        ("2-butanol", "MESH:C043958 CID:6568 CHEBI:35687", "BTANRVKWQNVYAZ-UHFFFAOYSA-N"),
        ("Ca²⁺", "MESH:D002118 CID:271 CHEBI:29108", "BHPQYMZQTOCNFJ-UHFFFAOYSA-N"),
    ],
)
def test_known_compounds(linker, name, ids, inchikey):
    found = linker.lookup(name)
    assert (found.ids[:3], found.inchikey) == (tuple(ids.split()), inchikey)


@pytest.mark.parametrize(
    "names",
    [
        ("aspirin", "ASPIRIN", "Aspirin®", "as\u00adpirin", "50-78-2"),
        ("β-alanine", "beta-alanine", "ß-Alanine", "β alanine"),
        ("2,4-dinitrophenol", "2,4–dinitrophenol", "2, 4-Dinitrophenol", "2,4\u2011dinitrophenol"),
        ("zinc sulfate", "zinc sulphate", "zinc\nsulfate", "ZnSO4"),
        ("hydrogen peroxide", "H2O2", "H₂O₂", "H(2)O(2)"),
        ("Cu2+", "Cu(II)", "Cu(2+)", "copper(II)", "Cu++"),
        ("sulfate", "SO42−", "SO4(2-)"),
        ("tin", "Tin", "Sn"),
    ],
)
def test_spellings_of_one_name(linker, names):
    assert len({linker.lookup(name).ids for name in names}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("2-nitrophenol", "4-nitrophenol"),
        ("L-alanine", "D-alanine"),
        ("(+)-menthol", "(−)-menthol"),
        ("(R)-limonene", "(S)-limonene"),
        ("17α-estradiol", "17β-estradiol"),
        ("cisplatin", "transplatin"),
        ("phenyl acetate", "phenylacetate"),
        ("m-ethylphenol", "methylphenol"),
        ("CoCl2", "COCl2"),
        ("tin", "TiN"),
        ("phenol", "phenols"),
    ],
)
def test_near_names_stay_apart(linker, one, other):
    assert not {*linker.lookup(one).ids} & {*linker.lookup(other).ids}


@pytest.mark.parametrize(
    "name",
    ["", "-", "co", "no", "C=O", "C–C", "PS", "FB1", "CH3", "7-nitrophenol", "24-dinitrophenol",
     "(S)-caffeine", "a" * 100_000, "\ud800", "PCr", "C2+", "GaBA", "Ag(110)", "Cpd 83", "Câ€“O",
     "methyl (meth)acrylate", "(CH3)2N"],
    ids=lambda name: ascii(name[:20]),
)  # fmt: skip
def test_no_identifier_rather_than_a_wrong_one(linker, name):
    assert linker.lookup(name) is None


@pytest.mark.parametrize(
    ("name", "mesh"),
    [("haloperidol lactobionate", "D006220"), ("fenfluramines", "D005277"), ("[3H]thymidine", "D013936"),
     ("iron oxide", "C000499"), ("catechins", "D002392")],
)  # fmt: skip
def test_a_derived_name_gets_the_heading_but_not_the_structure(linker, name, mesh):
    found = linker.lookup(name)
    assert (found.ids, found.inchikey, found.smiles, found.evidence) == ((f"MESH:{mesh}",), None, None, "parent")


def test_any_string_can_be_looked_up(linker):
    generator = random.Random(0)
    for _ in range(3000):
        name = "".join(
            generator.choices([*"CONHaels12()[]+-, .'İβ²\n\t", "ate", "sodium ", " HCl"], k=generator.randrange(9))
        )
        found = linker.lookup(name)
        assert filing_keys(plain(name)) and (found is None or found.ids or found.formula)


@pytest.mark.parametrize(
    ("text", "definitions", "names"),
    [
        ("«hydrogen peroxide» («HP») and «HPs»", [("HP", "hydrogen peroxide")], ["Hydrogen Peroxide"] * 3),
        ("«cesium» («Cs») and «C»", [("Cs", "cesium")], ["Cesium", "Cesium", "Carbon"]),
        ("«clozapine» («CO»)", [("CO", "clozapine")], ["Clozapine"] * 2),
        ("«cyclofoobar oxide» («CO»)", [("CO", "cyclofoobar oxide")], [None, None]),
        ("«all-trans retinoic acid» («RA»)", [("RA", "retinoic acid")], ["Tretinoin"] * 2),
        ("«9-foo retinoic acid» («RA»)", [("RA", "retinoic acid")], [None, None]),
        ("«AA» or «AA»", [("AA", "acetic acid"), ("AA", "ascorbic acid")], [None, None]),
        ("«ifosfamide» («IFX»), then «IFX»", [], ["Ifosfamide"] * 3),
        ("«leucovorin» («MFX»)", [], ["Leucovorin", None]),
        ("«ginsenoside Rg1» («Rg1»)", [], ["ginsenoside Rg1"] * 2),
        ("«2-foobarol» («MK-801»)", [], ["Dizocilpine Maleate"] * 2),
        ("«XY-9081» («losartan»)", [], ["Losartan"] * 2),
        ("«pyridine» and «urea»; «PYR»", [], ["pyridine", "Urea", None]),
        ("«urea» («U5378») was used", [], ["Urea", None]),
        ("«urea» («U5378») was used", [("U5378", "urea")], ["Urea", None]),
        ("«thalidomide» («NKTA»)", [], ["Thalidomide", None]),
        ("«FeAH» («Fe2O3»)", [], [None, "ferric oxide"]),
        ("«phosphane» («PR3»)", [("PR3", "phosphane")], ["phosphine", None]),
        ("«pentylenetetrezol» («PTZ»)", [("PTZ", "pentylenetetrezol")], [None, "Pentylenetetrazole"]),
    ],
)
def test_names_that_the_document_explains(linker, marked, text, definitions, names):
    document = marked(text)
    linker.link(document, definitions)
    assert [f"{mention.name}".lower() for mention in document.mentions] == [f"{name}".lower() for name in names]
    assert [bool(mention.ids) for mention in document.mentions] == [bool(name) for name in names]


def test_linking_leaves_nothing_over_for_the_next_document(linker, marked):
    first, second = marked("«clozapine» («CO») «CO»"), marked("«CO» «CO» «foobarol»")
    linker.link(first, [("CO", "clozapine")])
    linker.link(second)
    second.mentions[0].ids.clear()
    assert [mention.ids[:1] for mention in second.mentions] == [[], ["MESH:D002248"], []]
    assert second.mentions[1].smiles == "[C-]#[O+]"
