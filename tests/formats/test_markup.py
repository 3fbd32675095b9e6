"""The flattener's rules, which hold for every kind of markup."""

import pytest

from hanpane.formats.articles.html_tree import without_markup

CITE = '<xref ref-type="bibr">{}</xref>'.format
BOTH = {
    "H<sub>2</sub>SO<sub>4</sub> and <i>p</i>-cresol": "H2SO4 and p-cresol",
    "Ca<sup>2+</sup>, Fe<sup>+3</sup>, SO<sub>4</sub><sup>2</sup><sup>−</sup>, O<sub>2</sub><sup>•−</sup>": (
        "Ca2+, Fe+3, SO42−, O2•−"
    ),
    "[<sup>3</sup>H]urea, H<sub>2</sub><sup>18</sup>O, <sup>99m</sup>Tc, <sup>t</sup>BuOH": (
        "[3H]urea, H2(18)O, 99mTc, tBuOH"
    ),
    "N<sup>6</sup>-methyl, Δ<sup>9</sup>-THC, NR<sup>1</sup>R<sup>a</sup>, C(sp<sup>2</sup>)": (
        "N6-methyl, Δ9-THC, NR1Ra, C(sp2)"
    ),
    "tricyclo[3.3.1.1<sup>3,7</sup>]decane": "tricyclo[3.3.1.13,7]decane",
    "<tex-math>Li_{1+x} + CO_2 + 2H^+ \\to CO</tex-math>": "Li1+x + CO2 + 2H+ → CO",
    "NR<sub>A</sub><sup>3</sup>R<sub>A</sub><sup>4</sup>": "NRA3RA4",
    "Cu<sup>I</sup> and Pd<sup>0</sup>": "Cu(I) and Pd(0)",
    "Ethanol<sup>a</sup> and <sup>b</sup>Methanol": "Ethanol [a] and [b] Methanol",
    "NO<sup>2</sup>, CO<sub>2</sub><sup>3,5–7</sup>, PD98059<sup>4</sup>.<sup>12</sup>The": (
        "NO [2], CO2 [3,5–7], PD98059 [4]. [12] The"
    ),
    "N<sup>2</sup> and O<sup>3</sup>, urea<sup>(4)</sup>": "N [2] and O [3], urea [4]",
    "2×10<sup>6</sup> cm<sup>−1</sup>, 10<sup>-5</sup> m<sup>2</sup>, the 5<sup>th</sup>": (
        "2×10^6 cm^−1, 10^-5 m^2, the 5th"
    ),
    f"urea<sup>{CITE(1)},{CITE(2)}</sup> and Ca<sup>2+,{CITE(3)}</sup>": "urea [1,2] and Ca2+ [3]",
    f"urea{CITE('<sup>1</sup>')}<sup>,</sup>{CITE('<sup>2</sup>')} rose": "urea [1,2] rose",
    f"urea [{CITE(1)}, {CITE(2)}], NO{CITE(2)} ({CITE('Li, 2004')})": "urea [1, 2], NO [2] (Li, 2004)",
    "ethanol<break/>methanol, 2-<break/>propanol": "ethanol\nmethanol, 2-propanol",
    "<table><tr><td>ethanol<break/>methanol</td><td><p>a</p></td></tr></table>": "ethanol; methanol\ta",
    "<math><mi>Ca</mi> <msub><mfenced><mi>OH</mi></mfenced><mn>2</mn></msub></math>": "Ca(OH)2",
    "<math><msup><mi>x</mi><mn>4</mn></msup><mo>=</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>": "x^4=1/2",
    r"<tex-math>$\mathrm{H_2SO_4}$</tex-math>": "H2SO4",
    r"<tex-math>{}^{13}\text{C}\,\upalpha \cdot \frac{a}{b+c}</tex-math>": "13C α·a/(b+c)",
}


@pytest.mark.parametrize(("marked", "plain"), BOTH.items())
def test_in_an_article_and_in_a_cell(read, marked, plain):
    assert read("a.nxml", f"<article><body><p>{marked}</p></body></article>")[0].text == plain
    assert without_markup(marked) == plain


@pytest.mark.parametrize("text", ["p<0.05 and b>3", "a <b and c> d", "R&D; ortho&para", "  two\n\nlines "])
def test_text_without_markup_stays(text):
    assert without_markup(text) == text


def test_escaped_markup_and_bare_brackets_in_a_cell():
    assert without_markup("NO&lt;sub&gt;2&lt;/sub&gt; (p<x, a&b)\n&alpha;") == "NO2 (p<x, a&b)\nα"


def test_older_names_of_greek_letters(read):
    article = (
        '<!DOCTYPE article SYSTEM "a.dtd"><article><body><p>&agr;&eegr;&sgr;&ohgr;&Dgr;&OHgr;</p></body></article>'
    )
    assert read("a.nxml", article)[0].text == "αησωΔΩ"


def test_spans_cannot_blow_a_table_up(refusal):
    row = '<tr><td colspan="99999999">a</td><td colspan="5">b</td></tr>'
    assert "1,000 columns" in refusal("a.html", f"<table>{row}</table>")


def test_deep_tex_is_refused(refusal):
    assert "100 levels" in refusal("a.bib", "@book{a, title = {" + "{" * 5000 + "}" * 5000 + "}}")
