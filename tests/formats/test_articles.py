"""PubMed XML, MEDLINE, JATS and PDF."""

import pytest

from hanpane.formats import read_documents
from hanpane.formats.articles.pdf import mend_line_ends


def parts(document):
    return [(section.name, document.text[section.start : section.end]) for section in document.sections]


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


def pdf_of(*pages):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        content = "BT /F 12 Tf 14 TL 50 700 Td " + " T* ".join(f"({line}) Tj" for line in lines) + " ET"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(content)}>>\nstream\n{content}\nendstream")
    body, index = "%PDF-1.4\n", ""
    for number, item in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{item}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{index}{trailer}"


def test_pdf_gives_pages_and_mends_broken_names(read):
    pytest.importorskip("pypdfium2")
    (document,) = read("a.pdf", pdf_of(["We added 2,4-", "dinitro-", "phenol and tert-", "butanol."], [], ["Urea."]))
    pages = [(section.page, document.text[section.start : section.end]) for section in document.sections]
    assert pages == [(1, "We added 2,4-dinitrophenol and tert-butanol."), (2, ""), (3, "Urea.")]


def test_a_scanned_cut_or_damaged_pdf_is_refused(refusal):
    pytest.importorskip("pypdfium2")
    assert "OCR" in refusal("a.pdf", pdf_of([]))
    assert "cut off" in refusal("a.pdf", pdf_of(["Urea."])[:-40])
    assert "cannot be read" in refusal("a.pdf", "%PDF-1.4\nnothing\n%%EOF")


@pytest.mark.parametrize(
    ("given", "mended"),
    [
        ("N\ufffemethyl", "N-methyl"),
        ("ATP\ufffebinding", "ATP-binding"),
        ("5 -\r\n6", "5 -\n6"),
        ("eth\x02anol", "ethanol"),
    ],
)
def test_line_end_hyphens(given, mended):
    assert mend_line_ends(given) == mended
