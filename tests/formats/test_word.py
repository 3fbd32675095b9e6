from .looking import blocks, parts
from .packing import word_of, zipped

STYLES = "".join(
    f'<w:style w:styleId="{id}"><w:name w:val="{name}"/></w:style>' for id, name in (("T", "Title"), ("H", "heading 1"))
)


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, style=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{"".join(runs)}</w:p>'


def cell(text, span=1):
    return f'<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{paragraph(run(text))}</w:tc>'


UP, DOWN = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'
BODY = "".join(
    [
        paragraph(run("On urea"), style="T"),
        paragraph(run("Methods"), style="H"),
        paragraph(
            *(run("a", '<w:rFonts w:ascii="Symbol"/>'), run("-Pin"), run("ene, H"), run("2", DOWN), run("O, NO")),
            *(run("1", UP), run("2", UP), f"<w:del>{run(' no neon')}</w:del><w:ins>{run(' and argon')}</w:ins>"),
            '<w:r><w:instrText>ADDIN EN.CITE</w:instrText></w:r><w:r><w:footnoteReference w:id="1"/></w:r>',
        ),
        f"<w:tbl><w:tr>{cell('Gas', 2)}{cell('Yield')}</w:tr></w:tbl>",
        paragraph(run("References"), style="H"),
        paragraph(run("Not part of the text")),
    ]
)


def test_a_manuscript(read):
    notes = f'<w:footnote w:id="1">{paragraph(run("Dried."))}</w:footnote>'
    (document,) = read("a.docx", word_of(BODY, styles=STYLES, footnotes=notes))
    assert parts(document) == [
        ("title", "On urea"),
        ("Methods", "Methods\nα-Pinene, H2O, NO [12] and argon [1]\nGas\t\tYield"),
        ("notes", "Dried."),
    ]
    assert [kind for kind, _ in blocks(document)] == ["title", "heading", "table"]


def test_faults(refusal):
    assert "cut off" in refusal("a.docx", word_of(BODY)[:-30])
    assert "no Word document" in refusal("a.docx", zipped({"a.txt": ""}))


def test_a_table_set_with_tabs(read):
    tab = "<w:r><w:tab/></w:r>"
    body = paragraph(tab, run("sodium"), tab, tab, run("chloride")) + paragraph(run("1"), tab, run("Gases"), style="H")
    assert read("a.docx", word_of(body, styles=STYLES))[0].text == "sodium\tchloride\n1 Gases"
