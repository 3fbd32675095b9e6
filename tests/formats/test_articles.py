"""PubMed XML, MEDLINE, JATS, and the XML of patents, Elsevier, GROBID and drug labels."""

import pytest

from hanpane.formats import read_documents
from hanpane.formats.sources import xml_records

from .looking import blocks, parts


def test_pubmed_keeps_markup_labels_and_every_record(samples):
    documents = list(read_documents(samples / "pubmed.xml"))
    assert parts(documents[0]) == [
        ("title", "H2O2 and β-carotene."),
        ("abstract / METHODS", "METHODS: We used 3He and urea."),
        ("abstract / RESULTS", "RESULTS: Ca2+ fell (p < 0.05)."),
    ]
    assert documents[0].id == "11"
    assert [(d.id, d.text) for d in documents[1:]] == [
        ("11", "Only a title."),
        ("12", ""),
        ("13", "Solvents\nOn toluene."),
    ]


def test_pubmed_is_streamed(tmp_path):
    record = "<PubmedArticle><MedlineCitation><PMID>1</PMID></MedlineCitation></PubmedArticle>"
    (tmp_path / "a.xml").write_text("<PubmedArticleSet>" + record * 5000 + "<broken")
    assert next(read_documents(tmp_path / "a.xml")).id == "1"


def test_medline_joins_continued_lines(samples):
    assert [(d.id, d.text) for d in read_documents(samples / "export.nbib")] == [
        ("31", "Urea and β-carotene.\nWe added urea - twice - to the water."),
        ("32", "No abstract."),
    ]


def test_jats_gives_sections_and_leaves_out_references(samples):
    (document,) = read_documents(samples / "article.nxml")
    assert document.id == "PMC345"
    assert parts(document) == [
        ("title", "On α-pinene"),
        ("abstract", "It smells."),
        ("body", "We dried urea [12] over P2O5.\nFig. 1\nDry urea."),
        ("Methods", "Methods"),
        ("Methods / Gases", "Gases\nWe used CO2.\nargon\tneon\nxenon\tradon"),
        ("back matter / Appendix", "Appendix\nAlso ethanol."),
    ]


def test_jats_sets_and_namespaces(read):
    article = '<article xmlns="urn:jats"><body><p>{}</p></body></article>'
    documents = read("set.xml", f"<pmc-articleset>{article.format('Neon')}{article.format('Argon')}</pmc-articleset>")
    assert [(d.id, d.text) for d in documents] == [("set.xml", "Neon"), ("set.xml#2", "Argon")]


def test_other_xml_is_refused(refusal):
    assert "<eFetchResult>" in refusal("a.xml", "<eFetchResult><ERROR>no ids</ERROR></eFetchResult>")
    assert "<PubmedArticleSet>" in refusal("a.xml", "<article/>", format="pubmed")


def test_a_patent(samples):
    (patent,) = read_documents(samples / "grant.xml")
    assert (patent.id, patent.metadata["title"], patent.metadata["date"]) == (
        "US9000001B2",
        "Dry p-cresol",
        "2020-01-07",
    )
    assert parts(patent) == [
        ("title", "Dry p-cresol"),
        ("abstract", "It is dried over P2O5."),
        ("description / BACKGROUND", "BACKGROUND\nIn the formula,\nR1 is methyl."),
        ("examples / Example 1", "Example 1\n4-Methylphenol\nWe got β-pinene."),
        ("examples / Example 1 / table 1", "1\t2-chloro-4-nitrophenol\t80\n2\t\t75"),
        ("claim 1", "1. A mixture of\nurea"),
        ("claim 2", "2. That of claim 1."),
    ]
    assert [kind for kind, _ in blocks(patent)] == ["title", "heading", "heading", "heading", "table"]


def test_a_european_patent_is_read_in_english(samples):
    (patent,) = read_documents(samples / "european.xml")
    assert (patent.id, patent.text) == ("EP0000001B1", "Urea\nSee EP 2 for β-urea.\nDry urea.")


@pytest.mark.parametrize("chunk", [33, 100, 65_536])
def test_a_weekly_file(samples, read, refusal, monkeypatch, chunk):
    monkeypatch.setattr(xml_records, "HEAD_BYTES", chunk)
    grant = (samples / "grant.xml").read_text("utf-8")
    listing = '<?xml version="1.0"?>\n<!DOCTYPE sequence-cwu SYSTEM "a.dtd">\n<sequence-cwu>gattaca</sequence-cwu>\n'
    week = grant + listing + grant.replace("09000001", "D0900002").strip() + grant
    assert [patent.id for patent in read("a.xml", week)] == ["US9000001B2", "USD900002B2", "US9000001B2"]
    line = grant.count("\n") + 9
    assert f"line {line}: the XML is malformed" in refusal("a.xml", grant + grant.replace("</abstract>", "</a>"))
    assert "cut off" in refusal("a.xml", grant + grant[:-30])


def test_a_weekly_file_is_streamed(samples, tmp_path):
    (tmp_path / "a.xml").write_bytes((samples / "grant.xml").read_bytes() * 200 + b"<broken")
    assert next(read_documents(tmp_path / "a.xml")).id == "US9000001B2"


def test_elsevier(samples, read):
    (article,) = read_documents(samples / "elsevier.xml")
    assert (article.id, article.metadata["date"]) == ("10.5555/e1", "2017-09-01")
    assert parts(article) == [
        ("title", "On MgCl2"),
        ("abstract", "It is wet."),
        ("Methods", "1 Methods\nWe used 5 g of CH2=CH2 and NO [2]."),
        ("figures and tables", "Table 1\na\tb\n\tc"),
    ]
    without_access = (samples / "elsevier.xml").read_text().partition("<originalText>")[0]
    assert read("a.xml", without_access + "</full-text-retrieval-response>")[0].text == "On MgCl2\nAgain."


def test_grobid(samples):
    (article,) = read_documents(samples / "grobid.tei.xml")
    assert (article.id, article.metadata["date"]) == ("10.5555/t1", "2016-03-08")
    assert parts(article)[2:] == [
        ("Methods", "Methods\nWe dried urea [3] over CaCl2."),
        ("body", "Table 1\nGas\t\tYield"),
    ]


def test_a_drug_label(samples):
    (label,) = read_documents(samples / "label.xml")
    assert (label.id, label.metadata["title"], label.metadata["date"]) == ("a-1", "Cream (urea)", "2014-01-13")
    assert parts(label)[1:] == [
        ("11 DESCRIPTION", "11 DESCRIPTION\nIt holds urea and talc.\nDried."),
        ("ingredients", "TALC"),
    ]


def test_a_web_page_gives_only_its_article(samples):
    (page,) = read_documents(samples / "page.html")
    assert (page.id, page.metadata["title"], page.metadata["date"]) == ("10.5555/h1", "On urea", "2016-09-10")
    assert parts(page)[1:] == [
        ("Methods", "Methods\nWe dried β-pinene [1] over P2O5 for a day, and then for another."),
        ("Methods / Gases", "Gases\nGas\t\tYield\nargon\tdry\t5\n\twet\t6"),
    ]


def test_a_web_page_may_declare_its_encoding(read):
    assert read("a.html", '<meta charset="windows-1252"><p>5 µM'.encode("cp1252"))[0].text == "5 µM"


def test_a_cut_off_or_too_deep_page_is_refused(samples, refusal):
    assert "cut off" in refusal("a.html", (samples / "page.html").read_text("utf-8")[:-200])
    assert "256 levels" in refusal("a.html", "<div>" * 5000 + "urea")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            r"<span>\({\rm{NH}}_{4}^{+}\)</span> and \(\hbox {TiO}_{2}\), $$\mathrm{CO}_2$$ at $5",
            "NH4+ and TiO2, CO2 at $5",
        ),
        (r'<script type="math/tex">\mathrm{SO_2}</script> gas', "SO2 gas"),
        (r'<span class="MathJax_SVG"><math><mi>Ar</mi></math></span><script type="math/tex">Ar</script>', "Ar"),
        (
            'ethanol<sup>[</sup><a href="#b"><sup>1</sup></a><sup>,</sup><a><sup>2</sup></a><sup>]</sup>',
            "ethanol [1,2]",
        ),
        ("NO<button>2</button> and <button>compound 5</button></p><button>Share</button>", "NO [2] and compound 5"),
        ('urea<span hidden>benzene</span><span style="display: none">xylene</span>', "urea"),
        ("SO<span><sup>2−</sup><br><sub>4</sub></span> in H<span><sup></sup><br><sub>2</sub></span>O", "SO42− in H2O"),
        ("urea</p><h2>Related articles</h2>" + "More. " * 80, "urea\n" + "More. " * 79 + "More."),
        ("urea</p><h2>Cited By (1)</h2><h3>On cobalt</h3><h2>Notes</h2>", "urea\nNotes"),
    ],
)
def test_the_habits_of_publishers_pages(read, markup, text):
    assert read("a.html", f"<p>{markup}")[0].text == text


def test_a_patents_web_page_gives_the_patent_alone(read):
    page = """<meta name="DC.title" content="Dry urea"><h1>US1B2 - Dry urea</h1>
    <dd itemprop="publicationNumber">US1B2</dd>
    <section><h2>Concepts</h2>water</section>
    <section itemprop="description"><h2>Description</h2>
    <div><heading>Example 1</heading>Use CaCl<sub>2</sub>.</div></section>
    <section itemprop="claims"><h2>Claims (1)</h2><div>1. Urea.</div></section><table><td>US2<td>Dry thiourea</table>"""
    (patent,) = read("a.html", page)
    assert patent.id == "US1B2"
    assert parts(patent) == [
        ("title", "Dry urea"),
        ("description / Example 1", "Example 1\nUse CaCl2."),
        ("claims", "1. Urea."),
    ]


def test_a_name_wrapped_over_rows_is_rejoined_but_substituents_are_not(read):
    rows = [("1", "2-(5-methyl-"), ("red", "furyl)phenol"), ("2", "phenyl-"), ("3", "methyl-")]
    table = "".join(f"<row><entry>{number}</entry><entry>{name}</entry></row>" for number, name in rows)
    (patent,) = read("a.xml", f"<us-patent-grant><description><table>{table}</table></description></us-patent-grant>")
    assert patent.text == "1\t2-(5-methyl-furyl)phenol\nred\t\n2\tphenyl-\n3\tmethyl-"
