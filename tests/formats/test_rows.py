"""Rows in and out of CSV, TSV and workbooks."""

import zipfile

import pytest
import xlsxwriter

from hanpane.errors import HanpaneError
from hanpane.formats import write_table
from hanpane.formats.records import table_writing
from hanpane.formats.records.tables import read_tables
from hanpane.formats.sources.source import Options, open_source

AWKWARD = ["=1+1", "-OH", "'-OH", "@A1", "'tis", "{=A1}", "<r><t>a</t></r>", "_x0041_", 'a "b"\nc', "http://a.b", "007"]


def tables(path, **options):
    with open_source(path, path.name, Options()) as source:
        found = read_tables(source, lambda cells: len({"name", "id"} & set(cells)), **options)
        return [(table.sheet, table.header, list(table.rows)) for table in found]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "csv.gz"])
def test_text_comes_back_as_it_was_written(tmp_path, suffix):
    write_table(["name", "id"], [[text, [text, "b"]] for text in AWKWARD], tmp_path / f"a.{suffix}")
    [(_, header, rows)] = tables(tmp_path / f"a.{suffix}")
    assert (header, [cells for _, cells in rows]) == (["name", "id"], [[text, f"{text}|b"] for text in AWKWARD])


def test_a_workbook_holds_no_formula_or_link(tmp_path):
    write_table(["name"], [[text] for text in AWKWARD], tmp_path / "a.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet and b"hyperlink" not in sheet


def test_rows_past_a_sheets_limit_go_on_to_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(table_writing, "EXCEL_ROWS", 3)
    write_table(["id"], [[n] for n in range(5)], tmp_path / "a.xlsx")
    sheets = [[cells[0] for _, cells in rows] for _, _, rows in tables(tmp_path / "a.xlsx")]
    assert sheets == [["0", "1"], ["2", "3"], ["4"]]


def test_a_cell_past_excels_limit_is_refused(tmp_path):
    with pytest.raises(HanpaneError, match=r"row 2 has over 32,767 characters under 'name'"):
        write_table(["name"], [["a" * 32_767], ["𝛽" * 16_384]], tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_rows_have_their_lines(tmp_path):
    (tmp_path / "a.csv").write_text('\nOur list\nname;id;note\n"two\nlines";1;\n\nurea\n')
    rows = [(4, ["two\nlines", "1", ""]), (7, ["urea", "", ""])]
    assert tables(tmp_path / "a.csv", short_rows=True) == [(None, ["name", "id", "note"], rows)]


def test_sheets_with_titles_and_margins(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet("List")
        sheet.write(2, 1, "Our list")
        sheet.write_row(4, 1, ["name", "id"])
        sheet.write_row(6, 1, ["urea", 1176])
    assert tables(tmp_path / "a.xlsx") == [("List", ["name", "id"], [(7, ["urea", "1176"])])]


@pytest.mark.parametrize(
    "rows",
    [
        [["1", '"Green urea'], ["2", "Neon"], ["3", 'A disc of 5"']],
        [['"Green', 'A disc of 5"'], ["2", "Neon"]],
        [['"Green', "urea"], ["2", 'A disc of 5"']],
        [["1", "Neon"], ["2", '"Green urea']],
    ],
)
def test_quotes_in_an_unquoted_tsv_join_nothing(tmp_path, rows):
    (tmp_path / "a.tsv").write_text("".join("\t".join(row) + "\n" for row in [["id", "name"], *rows]))
    assert [cells for _, cells in tables(tmp_path / "a.tsv")[0][2]] == rows


def test_a_stray_cell_in_a_far_corner_is_refused_but_formatting_there_is_not(tmp_path):
    for name, value in (("stray.xlsx", "x"), ("formatted.xlsx", None)):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_column(0, 0, ["name", "urea"])
            sheet.write(200_000, 999, value, book.add_format({"bold": True}))
    assert tables(tmp_path / "formatted.xlsx") == [("Sheet1", ["name"], [(2, ["urea"])])]
    with pytest.raises(HanpaneError, match="100,000,000 cells"):
        tables(tmp_path / "stray.xlsx")
