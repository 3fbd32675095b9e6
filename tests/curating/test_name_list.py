import csv
import io

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from hanpane.errors import InputError
from hanpane.formats.sources.source import Options, open_source
from hanpane.indexing.build import build_index
from hanpane.linking import Linker
from hanpane.linking.name_list import read_name_list

NAMES = ("1,2-foodiol", "FD-7", "foo glycol")


def read(path):
    with open_source(path, path.name, Options()) as source:
        return list(read_name_list(source))


@pytest.fixture
def entries(tmp_path):
    def of(*rows):
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        (tmp_path / "lab.csv").write_text(text.getvalue(), encoding="utf-8", newline="")
        return read(tmp_path / "lab.csv")

    return of


@pytest.mark.parametrize(
    "heading", ["synonyms", "Aliases", "alias(es)", "Other names", "alt_names", "AKA", "Trade name", "Synonym 1"]
)
def test_any_usual_heading_gives_synonyms(entries, heading, caplog):
    (entry,) = entries(["Compound name", heading, "ID", "Notes"], [NAMES[0], "FD-7|foo glycol", "LAB:1", "dry"])
    assert (entry.names, entry.ids, caplog.text) == (NAMES, ("LAB:1",), "")


def test_names_in_several_columns_are_all_read(entries):
    (entry,) = entries(["code name", "name", "Synonym 2"], ["FD-7", NAMES[0], "foo glycol"])
    assert entry.names == NAMES


@pytest.mark.parametrize(
    "cell", ["FD-7;foo glycol", "FD-7 ; foo glycol;", "FD-7\nfoo glycol", "|FD-7\nfoo glycol", "['FD-7', 'foo glycol']"]
)
def test_any_usual_separator_parts_synonyms(entries, cell):
    assert entries(["name", "synonyms"], [NAMES[0], cell])[0].names == NAMES


@pytest.mark.parametrize(
    "name",
    [
        "1,2;5,6-di-O-isopropylidene-D-mannitol",
        "spiro[a;b]foo",
        "acetic acid, methyl ester",
        "phenol, 2,4-dichloro-",
        "N,N-dimethylformamide",
        "cis,trans-muconic acid",
        "(2R, 3S)-foo",
        "CP-47,497",
    ],
)
def test_a_names_own_punctuation_parts_nothing(entries, name):
    assert entries(["name", "synonyms"], ["foo", name])[0].names == ("foo", name)


@pytest.mark.parametrize("cell", ["FD-7, foo glycol", "FD-7,foo glycol", "FD-7 / foo glycol", "Insulin, human"])
def test_commas_are_not_guessed_at(entries, cell, caplog):
    with pytest.raises(InputError, match=r"line 2: is .* one name or several"):
        entries(["name", "synonyms"], ["foo", cell])
    assert entries(["name", "synonyms"], ["foo", cell + "|"])[0].names == ("foo", cell)
    assert entries(["name", "synonyms"], ["foo", cell], ["bar", "a1|b2"])[0].names == ("foo", cell)
    assert f"line 2: {cell!r} is read as one name" in caplog.text


def test_a_semicolon_in_a_name_or_between_bars_is_kept_and_pointed_out(entries, caplog):
    first, second = entries(["name", "synonyms"], ["foo", "FD-7|sodium;fooate"], ["bar; chloride", ""])
    assert (first.names, second.names) == (("foo", "FD-7", "sodium;fooate"), ("bar; chloride",))
    assert "line 2: 'sodium;fooate' is read as one name, as are 1 more" in caplog.text


def test_an_unknown_column_is_named(entries, caplog):
    entries(["name", "Spitzname", "unused"], ["foo", "FD-7", ""])
    assert "not read: 'Spitzname'. " in caplog.text


def test_every_unusable_row_is_reported_with_its_line(entries):
    rows = [["foo", "", "delete"], ["fine", "", ""], ["", "50-78-2", ""], ["bar", "1950-07-08", ""], ["???", "", ""]]
    with pytest.raises(InputError) as error:
        entries(["name", "cas", "action"], *rows)
    assert str(error.value).partition("lab.csv, ")[2].splitlines() == [
        "line 2: the action is 'delete'; it must be empty or 'ignore'",
        "  line 4: this row has no name",
        "  line 5: '1950-07-08' is not an id for the cas column",
        "  line 6: the name '???' has no letter or digit",
    ]


def test_a_workbooks_sheets(tmp_path, caplog):
    with xlsxwriter.Workbook(tmp_path / "lab.xlsx") as book:
        book.add_worksheet("About").write_row(0, 0, ["Kept by", "the lab"])
        sheet = book.add_worksheet("Names")
        for number, row in enumerate([["Our compounds"], [], ["Name", "PubChem CID"], ["urea", 1176], ["foo"]]):
            sheet.write_row(number, 0, row)
    urea, foo = read(tmp_path / "lab.xlsx")
    assert (urea.ids, urea.place, foo.ids) == (("CID:1176",), "sheet 'Names', row 4", None)
    assert "the sheet 'About' has no name column" in caplog.text


def test_an_index_reads_the_same_list(tmp_path, entries):
    entries(["name", "aliases", "id"], [NAMES[0], "FD-7; foo glycol", "LAB:1"])
    build_index([tmp_path / "lab.csv"], tmp_path / "index")
    assert {Linker(tmp_path / "index").lookup(name).ids for name in NAMES} == {("LAB:1",)}
    entries(["name", "id", "action"], ["lead", "LAB:1", "ignore"])
    with pytest.raises(InputError, match=r"line 2: an index cannot hold an action"):
        build_index([tmp_path / "lab.csv"], tmp_path / "index")


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.text("ab1,;|\t\n\"'[]() -\0", max_size=40))
def test_any_body_is_read_or_refused(tmp_path_factory, body):
    path = tmp_path_factory.getbasetemp() / "fuzzed.csv"
    path.write_text("name,synonyms,id\n" + body)
    try:
        assert all(entry.names and all(entry.names) for entry in read(path))
    except InputError as error:
        assert "line" in error.place
