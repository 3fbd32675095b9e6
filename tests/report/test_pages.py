"""What the pages hold before any script runs."""

import io
import re
from itertools import combinations, count
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from rdkit import Chem

from hanpane.documents import Block, Document, Identity, Mention, Section
from hanpane.errors import HanpaneError
from hanpane.formats import write_documents
from hanpane.formats.context import Palette
from hanpane.formats.report import compounds, page
from hanpane.formats.report.drawing import draw
from hanpane.formats.report.rendering import excerpt, typeset
from hanpane.formats.report.text import MarkedText

from .samples import MARKUP, UREA, corpus, tagged, with_markup_everywhere


def written(items, write=page.write):
    write(iter(items), out := io.BytesIO())
    return html.fromstring(out.getvalue())


def texts(root, path):
    return [" ".join(element.text_content().split()) for element in root.xpath(path)]


def column(root, name):
    return texts(root, f"//table[@id='table']/tbody//*[@class='{name}' or @class='{name} number']")


def test_a_compound_has_one_row_whatever_it_is_called():
    root = written(corpus())
    assert texts(root, "//*[@id='summary']") == ["8 mentions of 3 compounds and 1 unresolved name in 3 documents"]
    assert column(root, "name") == ["Urea", "Ethanol", "Lead", "AA"]
    assert column(root, "written") == ["also Carbamide", "also EtOH"]
    assert column(root, "evidence") == ["name", "name, formula", "name", "unresolved"]
    assert column(root, "mentions") == ["3", "2", "2", "1"]
    assert column(root, "documents") == ["2", "2", "2", "1"]
    assert column(root, "score")[0] == "0.86"
    assert [texts(svg, ".//text") for svg in root.xpath("//svg")][1:] == [["O", "H"], ["P", "b"]]


@pytest.mark.parametrize(
    "salt",
    [
        Identity(("MESH:D000077333",), "Telmisartan", evidence="parent"),
        Identity(("MESH:D000077333", "CID:23676813"), "Telmisartan", "RSGAIWOEJXRYRV-UHFFFAOYSA-M", evidence="name"),
    ],
)
def test_a_salt_does_not_take_its_parents_name(salt):
    parent = Identity(("MESH:D000077333",), "Telmisartan", evidence="name")
    names = {"telmisartan sodium": ("TRIVIAL", 1, salt), "telmisartan": ("TRIVIAL", 1, parent)}
    root = written([tagged("1", "telmisartan sodium gives telmisartan", names)])
    assert column(root, "name") == ["telmisartan sodium", "Telmisartan"]


def test_names_without_identities_are_grouped_by_spelling():
    names = dict.fromkeys(["Quinine", "quinine", "CO", "Co"], ("TRIVIAL", 1, None))
    assert column(written([tagged("1", "Quinine quinine CO Co", names)]), "mentions") == ["2", "1", "1"]


def test_headings_paragraphs_and_tables_are_what_they_are():
    title, heading, table = "On urea", "Methods", "Solvent\tYield\t\n\tcold\thot\nethanol\t\t90\nA note.\t\t"
    wrapped = "This line was wrapped at the width of a page, in\nmid-sentence."
    text = "\n".join([title, "A summary.", heading, "First.", wrapped, table, "Last."])
    at = text.index
    blocks = [Block(at(part), at(part) + len(part), kind) for part, kind in [(heading, "heading"), (table, "table")]]
    sections = [
        Section(0, len(title), "title"),
        Section(at("A summary"), at(heading) - 1, "abstract", 1),
        Section(at(heading), len(text), heading, 1),
    ]
    root = written([tagged("1", text, blocks=blocks, sections=sections, metadata={"title": title})])
    assert [(part.tag, part.get("data-label")) for part in root.xpath("//*[@class='part']/*")] == [
        *[("h3", None), ("h4", "abstract · page 1"), ("p", None), ("h4", None)],
        *[("p", None), ("p", None), ("div", None), ("p", None)],
    ]
    assert texts(root, "//h3") == [title]
    cells = [texts(row, "td") for row in root.xpath("//article//tr")]
    assert cells == [["Solvent", "Yield", ""], ["", "cold", "hot"], ["ethanol", "", "90"], ["A note."]]
    assert root.xpath("//td/@colspan") == ["3"]
    assert texts(root, "//article//td/mark") == ["ethanol"]


def test_rows_of_two_files_say_where_they_are_from():
    root = written(
        Document("1", "Text.", metadata={"file": f"/home/me/{name}.csv", "title": f"On {name}"}) for name in "ab"
    )
    assert texts(root, "//*[@class='source']") == ["a.csv · 1", "b.csv · 1"]
    assert texts(root, "//article/h3") == ["On a", "On b"]


@st.composite
def odd_documents(draw):
    text = draw(st.text("ab<& \t\n.", max_size=30))
    offset = st.integers(0, len(text))
    spans = sorted(sorted(span) for span in draw(st.lists(st.tuples(offset, offset), max_size=5)))
    cuts = sorted(draw(st.sets(offset, max_size=5)))
    kind = st.sampled_from(["table", "heading", "title"])
    blocks = [Block(start, end, draw(kind)) for start, end in zip(cuts[::2], cuts[1::2], strict=False)]
    sections = [Section(start, len(text), "part") for start in sorted(draw(st.sets(offset, max_size=2)))]
    return Document("1", text, [Mention(a, b, text[a:b], "") for a, b in spans], sections, blocks=blocks)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(odd_documents())
def test_no_text_and_no_mention_is_lost(document):
    def solid(text):
        return "".join(text.split())

    root = html.fragment_fromstring(MarkedText(document, 0, Palette()).html(), create_parent=True)
    assert solid(root.text_content()) == solid(document.text)
    reach = 0
    for number, mention in enumerate(document.mentions):
        marks = texts(root, f"//mark[@data-mention={number}]")
        assert marks
        assert solid("".join(marks)) == solid(document.text[max(reach, mention.start) : mention.end])
        reach = max(reach, mention.end)


def test_markup_stays_text():
    root = written([with_markup_everywhere()])
    assert texts(root, "//*[@class='text']") == [f"{MARKUP} {MARKUP}"]
    assert column(root, "name") == column(root, "formula") == column(root, "key") == [MARKUP]
    assert [len(root.xpath(path)) for path in ("//img", "//a[not(@class='skip')]", "//script")] == [0, 0, 2]


def test_classes_get_different_colours_and_are_explained():
    mentions = [Mention(n, n + 1, "a", type) for n, type in enumerate(["Chemical", "Disease", "Chemical", "FAMILY"])]
    root = written([Document("1", "aaaa", mentions)])
    assert root.xpath("//mark/@class") == ["c0", "c1", "c0", "c4"]
    assert "flavonoids" in texts(root, "//dt[.='FAMILY']/following-sibling::dd")[0]
    assert not root.xpath("//*[@id='evidence']")
    assert "--link" in texts(root, "//*[@id='compounds']")[0]


@pytest.mark.parametrize("unit", page.LIMITS)
def test_too_large_a_corpus_is_refused_early_with_advice(unit, tmp_path, monkeypatch):
    monkeypatch.setitem(page.LIMITS, unit, 30)
    endless = (tagged("1", f"name{n}", {f"name{n}": ("TRIVIAL", 1, None)}) for n in count())
    with pytest.raises(HanpaneError, match=f"up to 30 {unit}.*hanpane compounds"):
        write_documents(endless, tmp_path / "report.html", "html")
    assert not list(tmp_path.iterdir())


def test_the_page_of_compounds(monkeypatch):
    counts = {"written_as": ["urea"], "mentions": 3, "documents": 2}
    urea = {**UREA._asdict(), **counts, "status": "structure", "evidence": ["name"]}
    unknown = {"name": MARKUP, **counts, "status": "unresolved", "evidence": [], "example": MARKUP}
    root = written([urea, unknown], compounds.write)
    assert texts(root, "//*[@id='summary']") == ["1 compound and 1 unresolved name"]
    assert column(root, "name") == ["Urea", MARKUP]
    assert column(root, "example") == ["", MARKUP]
    assert [len(root.xpath(path)) for path in ("//svg", "//img", "//script")] == [1, 0, 1]
    assert texts(written([], compounds.write), "//main") == ["No chemical names were found."]
    monkeypatch.setattr(compounds, "MAX_ROWS", 1)
    with pytest.raises(HanpaneError, match=r"up to 1 rows.*\.xlsx"):
        written([urea, unknown], compounds.write)


@pytest.mark.parametrize("smiles", ["CC(=O)OC1CCCCC1C(=O)O", "N#CC(Cl)Br", "[Na+].[O-]C(C)=O"])
def test_a_drawing_keeps_every_bond_and_label(smiles):
    svg, molecule = html.fromstring(draw(smiles)), Chem.MolFromSmiles(smiles)
    strokes = re.findall(r"M[^ML]+L[^ML]+(?=M|$)", "".join(svg.xpath("//path/@d")))
    assert len(strokes) == sum(bond.GetBondTypeAsDouble() for bond in molecule.GetBonds())
    labels = "".join(texts(svg, "//text"))
    assert sorted(re.findall("[A-GI-Z][a-z]?", labels)) == sorted(
        atom.GetSymbol() for atom in molecule.GetAtoms() if atom.GetSymbol() != "C"
    )


@pytest.mark.parametrize("smiles", ["[Na+].[Cl-]", "[Ca+2].[Cl-].[Cl-].O.O", "[Na+].[Na+].[O-]S([O-])(=O)=O"])
def test_the_parts_of_a_salt_do_not_overlap(smiles):
    letters = html.fromstring(draw(smiles)).xpath("//text")
    places = [(float(text.get("x")), float(text.get("y"))) for text in letters if text.text.isupper()]
    assert min(dist(*pair) for pair in combinations(places, 2)) > 8


def test_mirror_images_are_drawn_differently():
    assert len({draw(f"C[C{mark}H](N)C(=O)O") for mark in ("@", "@@", "")}) == 3


@pytest.mark.parametrize("smiles", ["", "C1CC", "C" * 1001, "C |atomProp:0.atomNote.é|"])
def test_what_cannot_be_drawn_is_left_out_quietly(smiles, capfd):
    assert draw(smiles) is None
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("formula", "markup"),
    [
        ("C2H3O2-", "C<sub>2</sub>H<sub>3</sub>O<sub>2</sub><sup>−</sup>"),
        ("Fe+2", "Fe<sup>2+</sup>"),
        ("Ni0.8", "Ni<sub>0.8</sub>"),
    ],
)
def test_formulas_are_typeset(formula, markup):
    assert typeset(formula) == markup


def test_an_example_is_cut_round_its_name():
    assert excerpt("Thiourea <or> urea.", "urea") == "Thiourea &lt;or&gt; <b>urea</b>."
    assert excerpt(f"{'a' * 500} urea {'b' * 500}", "urea") == f"…{'a' * 109} <b>urea</b> {'b' * 109}…"
