"""RIS, BibTeX and Web of Science."""

import pytest

from hanpane.formats.building import iso_date


def summary(documents):
    return [(d.id, d.text, d.metadata.get("doi"), d.metadata.get("date")) for d in documents]


def test_ris(samples, read):
    documents = read("a.ris", (samples / "export.ris").read_bytes(), keep_columns=["KW"])
    assert summary(documents) == [
        ("10.5555/r1", "On SO2\nWe added β-pinene to urea.", "10.5555/r1", "2020-05-17"),
        ("2", "Solvents", None, None),
    ]
    assert [document.metadata["KW"] for document in documents] == ["drying; gases", ""]


def test_bibtex_loses_its_tex_and_keeps_entries_of_one_key(samples, read):
    abstract = "We added 5% of p-cresol to Ca2+ and 2×10^6 units of Schrödinger's β salt."
    assert summary(read("a.bib", (samples / "export.bib").read_bytes())) == [
        ("first", f"On H2O and α-pinene\n{abstract}", "10.5555/b_1", "2020"),
        ("first", "Solvents", None, None),
    ]


def test_both_exports_of_web_of_science_agree(samples, read):
    table = "PT\tAU\tTI\tID\tAB\tFX\tPY\tDI\tUT\r\n"
    table += "J\tSomebody\tOn β-pinene and urea\tKEYWORD\tIt is wet.\tWe thank the fund.\t2004\t10.5555/w1\tWOS:1\t\r\n"
    expected = [("WOS:1", "On β-pinene and urea\nIt is wet.", "10.5555/w1", "2004")]
    assert summary(read("a.txt", (samples / "savedrecs.txt").read_bytes())) == expected
    assert summary(read("a.txt", table.encode("utf-16"))) == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ris", "TY  - JOUR\nTI  - On ur", "line 2: the last record stops before its ER line"),
        ("a.ris", "TY  - JOUR\nTI  - A\nTY  - JOUR\nER  -\n", "line 3: a record begins here"),
        ("a.ris", "Just words.", "found no record"),
        ("a.bib", "@book{a, title={A}}\n\n@book{b, title={On ur", "line 3: this entry has a brace"),
        ("a.bib", "Just words.", "found no entry"),
        ("a.txt", "%0 Journal Article\n%T On urea\n", "export RIS"),
        ("a.xml", "<xml><records/></xml>", "export RIS"),
        ("a.txt", "PATN\nWKU  039305848\nPAL  CO.sub.2\n", "before 2005"),
        ("a.tex", "H$_2$O", "LaTeX cannot be read"),
        ("a.sdf", "urea\n", "holds structures"),
    ],
)
def test_faults(refusal, name, content, message):
    assert message in refusal(name, content)


def test_only_what_is_sure_of_a_date_is_kept():
    dates = {"20160308": "2016-03-08", "2001 Jun 5": "2001-06-05", "5 May 2001": "2001-05-05", "2016/9": "2016-09"}
    dates |= {"01/02/2016": "2016", "1990 Spring-Summer": "1990", "2019-2020": "2019", "in press": ""}
    assert {text: iso_date(text) for text in dates} == dates


def test_ris_that_went_through_a_word_processor(read):
    record = "TY  - JOUR\nTI\xa0\xa0-\xa0On urea\nAB  – It is wet.\nPY  - 2020\nDA  - {}\nER  -\n"
    documents = read("a.ris", record.format("2020/03/05") + record.format("2024/01/01"))
    assert [row[1:] for row in summary(documents)] == [("On urea\nIt is wet.", None, d) for d in ("2020-03-05", "2020")]


def test_bibtex_as_zotero_and_chemists_write_it(read):
    title = (
        r"{NO}{\textless}sub{\textgreater}2{\textless}/sub{\textgreater}, \ce{SO4^2-} and \ch{H_2O} at pH \textless 7"
    )
    assert read("a.bib", f"@article{{a, title = {{{title}}}}}")[0].text == "NO2, SO42- and H2O at pH <7"
