"""Reading CSV, TSV, Parquet and JSON records."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from hanpane.formats import read_documents

EXPECTED = [
    ("61", 'On urea\nWe added 2,4-dinitrophenol; then "dry" β-carotene.'),
    ("62", "No abstract"),
    ("61", "Again\nTwo\nlines."),
]


def texts(documents):
    return [(document.id, document.text) for document in documents]


@pytest.fixture
def rows(samples):
    return list(csv.reader(io.StringIO((samples / "papers.csv").read_text("utf-8"))))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("above", [[], [["Abstract", "", "", ""], [], ["Saved in May, 2020"]], [["sep=;"]]])
def test_tables_as_spreadsheets_save_them(read, rows, separator, quoting, above):
    header = [f" {name.upper()}" for name in rows[0]]
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=quoting).writerows(
        [*above, header, rows[1], [""] * 4, [], *rows[2:]]
    )
    assert texts(read("A.CSV", "\ufeff" + saved.getvalue())) == EXPECTED


def test_chosen_columns(samples):
    first = next(read_documents(samples / "papers.csv", columns=["title"], id_column="Year"))
    assert (first.id, first.text) == ("2020", "On urea")


def test_one_column_is_not_split_and_rows_are_numbered(read):
    assert texts(read("a.csv", 'Text\n2,4-D; urea\n"a, b"\n')) == [("1", "2,4-D; urea"), ("2", "a, b")]


def test_tab_separated_exports_that_quote_nothing(read):
    content = 'TI\tAB\n"Green" urea\tA 5" disc\n"Open\tone\nNext\t"Dry" neon\n'
    expected = ['"Green" urea\nA 5" disc', '"Open\none', 'Next\n"Dry" neon']
    assert [document.text for document in read("savedrecs.txt", content)] == expected


def test_a_long_cell(read):
    assert len(read("a.csv", "id,text\n1," + "a" * 300_000)[0].text) == 300_000


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("name;summary\na;b\n", {}, "--columns (the columns are 'name', 'summary')"),
        ("id,text\n1,a\n", {"columns": ["body"]}, "no column 'body'"),
        ("id,text,text\n1,a,b\n", {}, "more than one column"),
        ("id,text\n1,a\n2,We added 2,4-D\n", {}, "line 3: this row has 3 cells"),
        ('id,text\n1,"We added\nurea', {}, "line 2: a quote opens here"),
        ('id,text\n1,"a "b" c"\n', {}, "line 2: a quoted cell has a stray quote"),
        ("id,title,abstract\n1,On ur", {}, "cut off"),
    ],
)
def test_faulty_tables(refusal, content, options, message):
    assert message in refusal("a.csv", content, **options)


def test_parquet(tmp_path, rows, refusal):
    columns = {name: [row[index] or None for row in rows[1:]] for index, name in enumerate(rows[0])}
    pq.write_table(pa.table(columns | {"PMID": [61.0, 62.0, 61.0]}), tmp_path / "a.parquet")
    assert texts(read_documents(tmp_path / "a.parquet")) == EXPECTED
    assert "not a whole" in refusal("b.parquet", (tmp_path / "a.parquet").read_bytes()[:-9])


def test_parquet_with_spans(tmp_path):
    pq.write_table(pa.table({"title": ["Out"], "text": ["Dry urea"], "spans": [[[4, 8]]]}), tmp_path / "a.parquet")
    (document,) = read_documents(tmp_path / "a.parquet", annotated=True)
    assert (document.text, document.mentions[0].text) == ("Dry urea", "urea")


def test_json_records_find_their_fields(read):
    lines = '{"pmid": 1, "Title": "A", "Abstract": "B"}\n\n{"title": "Out", "text": "C"}\n{"id": "x", "text": null}\n'
    assert texts(read("a.jsonl", lines)) == texts(read("a.json", lines)) == [("1", "A\nB"), ("2", "C"), ("x", "")]
    assert texts(read("a.json", '[\n {"id": 0, "text": "A"},\n {"id": 1, "text": "B"}\n]')) == [("0", "A"), ("1", "B")]


def test_faulty_json_names_its_place(refusal):
    assert "line 2: not valid JSON" in refusal("a.jsonl", '{"text": "a"}\n{"text": "b')
    assert "line 3: not valid JSON" in refusal("a.json", '[\n{"text": "a"},\n{"text": }\n]')
    assert "record 2: expected an object" in refusal("a.json", '[{"text": "a"}, 5]')
    assert "line 1: a field holds an object" in refusal("a.jsonl", '{"text": {"a": 1}}')


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Publication,Title,Claims\nEP1,A salt,Urea\n", [("EP1", "A salt\nUrea")]),
        ("id,text,abstract\n1,,We added urea.\n", [("1", "We added urea.")]),
        (
            "id,title,lab,remarks\n1,A,B 2,Neon\n2,C,B 3,It was then dried.\n",
            [("1", "A\nNeon"), ("2", "C\nIt was then dried.")],
        ),
        ("Key,Procedure\nk,We added urea.\n", [("1", "We added urea.")]),
        ("Title,Funding Text 1,References\nA,We thank the fund.,On the use of neon\n", [("1", "A")]),
        ("id,title\n1,NO<sub>2</sub> and SO<inf>2</inf> on <i>p</i>-cresol\n", [("1", "NO2 and SO2 on p-cresol")]),
    ],
)
def test_no_prose_is_lost(read, content, expected):
    rows = list(csv.DictReader(io.StringIO(content)))
    pq.write_table(pa.Table.from_pylist(rows), parquet := io.BytesIO())
    assert texts(read("a.csv", content)) == texts(read("a.parquet", parquet.getvalue())) == expected


def test_in_json_other_prose_follows_the_text(read):
    lines = '{"text": "", "abstract": "Neon"}\n{"title": "Out", "text": "<i>A</i>", "note": "We added urea."}\n'
    assert texts(read("a.jsonl", lines)) == [("1", "Neon"), ("2", "<i>A</i>\nWe added urea.")]


def test_every_sheet_is_read(read, caplog):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        for name, rows in {
            "Counts": [["a", "b"], [1, 2]],
            "A": [["PMID", "Title"], [61, "Urea"]],
            "B": [["Text"], ["Neon"]],
        }.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    assert texts(read("a.xlsx", data.getvalue())) == [("61", "Urea"), ("2", "Neon")]
    assert "passed over the sheet 'Counts'" in caplog.text


def test_metadata_and_kept_columns(read, refusal):
    content = "Title,DOI,Year,Lab,Abstract\nOn <i>urea</i>,https://doi.org/10.5555/1,2020,B 2,Wet.\n"
    (document,) = read("a.csv", content, keep_columns=["lab"])
    assert document.metadata == {"title": "On urea", "doi": "10.5555/1", "date": "2020", "lab": "B 2"}
    assert "no column 'room' to keep" in refusal("a.csv", content, keep_columns=["room"])


def test_tokens_with_tags_as_strings_or_class_labels(samples, tmp_path, refusal):
    (document,) = read_documents(samples / "tokens.jsonl", annotated=True)
    assert (document.id, document.text, document.words[1]) == ("7", "Dry sodium chloride .", (4, 10))
    assert [(m.text, m.type) for m in document.mentions] == [("sodium chloride", "Chemical")]

    datasets = pytest.importorskip("datasets")
    record = {"id": "7", "tokens": document.text.split(), "ner_tags": [0, 1, 2, 0]}
    labels = datasets.List(datasets.ClassLabel(names=["O", "B-Chemical", "I-Chemical"]))
    datasets.Dataset.from_list([record]).cast_column("ner_tags", labels).to_parquet(tmp_path / "a.parquet")
    assert list(read_documents(tmp_path / "a.parquet", annotated=True)) == [document]
    assert "does not say what they stand for" in refusal("a.jsonl", json.dumps(record), annotated=True)
    assert "1 tokens, but 0 tags" in refusal("a.jsonl", '{"tokens": ["a"], "ner_tags": []}', annotated=True)
