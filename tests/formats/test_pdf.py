from itertools import chain

import pytest

from hanpane.formats.articles.pdf.paragraphs import Mender

from .looking import blocks
from .packing import SCAN, column, drawn, pdf_of

LEFT = [
    "The residue was taken up in warm sodium",
    "chloride solution, and washed with a little of",
    "the filtrate before it was shaken with diethyl",
]
RIGHT = [
    "ether for an hour, after which it was left to",
    "stand in the dark and then dried over some",
    "fresh magnesium sulfate until it was clear.",
]


def pages(document):
    return [(section.page, document.text[section.start : section.end]) for section in document.sections]


def test_pages_and_broken_names(read):
    first = column(50, 700, "We added 2,4-", "dinitro-", "phenol and tert-", "butanol.")
    (document,) = read("a.pdf", pdf_of(first, [], column(50, 700, "Urea.")))
    assert pages(document) == [(1, "We added 2,4-dinitrophenol and tert-butanol."), (3, "Urea.")]


@pytest.mark.parametrize("order", ["in order", "right first", "across"])
def test_columns_are_read_in_order_however_they_are_drawn(read, order):
    left, right = column(50, 700, *LEFT), column(310, 700, *RIGHT)
    lines = {"in order": left + right, "right first": right + left, "across": chain(*zip(left, right, strict=True))}
    (document,) = read(
        "a.pdf", pdf_of([drawn(50, 740, "On the drying of what remains after a reaction", size=18), *lines[order]])
    )
    assert document.text.split("\n")[1:] == [" ".join(LEFT + RIGHT)]
    assert blocks(document) == [("title", document.metadata["title"])]


def test_heads_page_numbers_and_captions_stay_out_of_a_name(read):
    def page(number, *content):
        return [drawn(50, 770, f"A Journal, 2020, page {number}"), *content, drawn(300, 30, str(number))]

    caption = drawn(50, 100, "Figure 1. The flask in which it was shaken.", size=8)
    (document,) = read("a.pdf", pdf_of(page(1, *column(50, 200, *LEFT), caption), page(2, *column(50, 700, *RIGHT))))
    assert document.text == " ".join(LEFT + RIGHT) + "\nFigure 1. The flask in which it was shaken."
    assert [number for number, _ in pages(document)] == [1, 2, 1]


def test_a_patents_line_numbers_are_dropped(read):
    lines = column(
        60, 700, *["washed with some warm solution of sodium", "chloride and then with more of it, and then"] * 10
    )
    numbered = [drawn(30, 712 - 12 * n, f"{n:02}") * (n % 5 == 0) + line for n, line in enumerate(lines, 1)]
    assert read("a.pdf", pdf_of(numbered))[0].text.count("sodium chloride") == 10


def test_subscripts_stay_and_citations_do_not(read):
    line = drawn(
        50,
        700,
        "We added H",
        ("2", -2),
        "SO",
        ("4", -2),
        ", Ca",
        ("2+", 4),
        " and NO",
        ("2", 4),
        " to ethanol",
        ("a", 4),
        ".",
    )
    assert read("a.pdf", pdf_of([line]))[0].text == "We added H2SO4, Ca2+ and NO [2] to ethanol [a]."


def test_cells_are_kept_apart(read):
    rows = [drawn(50, 700, "sodium"), drawn(150, 700, "chloride"), drawn(50, 688, "argon"), drawn(150, 688, "neon")]
    assert blocks(read("a.pdf", pdf_of(rows))[0]) == [("table", "sodium\tchloride\nargon\tneon")]


def test_a_scanned_page_is_named(read, caplog):
    assert read("a.pdf", pdf_of(column(50, 700, "Urea."), [SCAN], []))[0].text == "Urea."
    assert "a.pdf, page 2: a picture without text" in caplog.text


def test_a_scanned_cut_or_damaged_pdf_is_refused(refusal):
    assert "OCR" in refusal("a.pdf", pdf_of([SCAN, drawn(50, 20, "Downloaded by a library")]))
    assert "cut off" in refusal("a.pdf", pdf_of(column(50, 700, "Urea."))[:-40])
    assert "cannot be read" in refusal("a.pdf", "%PDF-1.4\nnothing\n%%EOF")


@pytest.mark.parametrize(
    "mended",
    [
        "N-|methyl",
        "ATP-|binding",
        "eth~anol",
        "nickel-|catalysed",
        "well-|known",
        "mono- |and di",
        "2,|4-D",
        "1, |2 and",
    ],
)
def test_line_ends(mended):
    """A bar stands for the line end, and a tilde for a hyphen that only the line end caused."""
    line, following = mended.replace("~", "-|").replace(" |", "|").replace("2,|", "-2,|").split("|")
    joined = Mender(f"nickel is well-known {line}\n{following}").before(line, following) + following
    assert joined.lstrip("-") == mended.replace("|", "").replace("~", "")


def test_cells_that_are_drawn_as_one_are_kept_apart(read):
    rows = [f"BT /F 10 Tf 50 {y} Td [(sodium) -9000 (chloride)] TJ ET " for y in (700, 688)]
    assert read("a.pdf", pdf_of(rows))[0].text == "sodium\tchloride\nsodium\tchloride"


def test_a_wide_line_does_not_run_on_into_a_column(read):
    wide = drawn(50, 740, "Somebody and Somebody Else, of the Institute for the Study of Sodium")
    body = ["Chloride was taken up in some warm", "water, and left to stand for an hour."]
    assert read("a.pdf", pdf_of([wide], column(50, 700, *body)))[0].text.split("\n")[1] == " ".join(body)


def test_references_are_named_and_their_dois_are_not_the_papers(read):
    lines = ["Urea.", "References", "1. On neon. 10.5555/1", "2. On argon. 10.5555/2", "Methods", "Salt."]
    (document,) = read("a.pdf", pdf_of([drawn(50, 700 - 40 * place, line) for place, line in enumerate(lines)]))
    named = [(section.name, document.text[section.start : section.end]) for section in document.sections]
    assert named == [(None, "Urea."), ("references", "\n".join(lines[1:4])), (None, "Methods\nSalt.")]
    assert "doi" not in document.metadata
