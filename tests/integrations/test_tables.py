import re
from random import Random

import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hanpane import Document, HanpaneError, Mention, Tagger
from hanpane.formats import write_documents
from hanpane.formats.records.columns import flat
from hanpane.integrations.cell_offsets import spans_in_cell

from ..texts import ABSTRACTS

CELLS = [ABSTRACTS[0], None, "", " \n We added urea.", *ABSTRACTS[1:]]
COLUMNS = {"key": [f"k{number}" for number in range(len(CELLS))], "body": CELLS}
KINDS = {
    "pandas": (pd.DataFrame, lambda frame: pa.Table.from_pandas(frame).to_pylist(), lambda frame: list(frame.dtypes)),
    "polars": (pl.DataFrame, pl.DataFrame.to_dicts, lambda frame: frame.schema),
    "arrow": (pa.table, pa.Table.to_pylist, lambda table: table.schema),
    "batch": (pa.record_batch, pa.RecordBatch.to_pylist, lambda batch: batch.schema),
    "datasets": (datasets.Dataset.from_dict, datasets.Dataset.to_list, lambda dataset: dataset.features),
    "dict": (dict, lambda columns: pa.table(columns).to_pylist(), list),
}


@pytest.fixture(scope="module")
def tagger():
    return Tagger(link=True)


@pytest.fixture(scope="module")
def expected(tagger, tmp_path_factory):
    path = tmp_path_factory.mktemp("table") / "rows.parquet"
    documents = [Document(id, text or "") for id, text in zip(*COLUMNS.values(), strict=True)]
    write_documents(tagger.tag(documents), path, "parquet")
    return pq.read_table(path).to_pylist()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gives_the_rows_of_the_parquet_file_in_one_schema(kind, tagger, expected):
    make, rows_of, schema_of = KINDS[kind]
    table = make(COLUMNS)
    mentions = tagger.tag_table(table, column="body", id_column="key")
    assert type(mentions) is type(table) and rows_of(mentions) == expected
    assert all(CELLS[int(row["document_id"][1:])][row["start"] : row["end"]] == row["text"] for row in expected)
    for cells in ([], [None], [float("nan")], ["We added urea."]):
        assert schema_of(Tagger().tag_table(make({"text": cells}))) == schema_of(mentions)


def test_ids_come_from_a_column_else_the_rows_label_else_its_position(tagger):
    def ids(table):
        return list(tagger.tag_table(table)["document_id"])

    texts = ["No name.", "We added urea.", "We added NaCl."]
    assert ids(pd.DataFrame({"text": texts})) == ids(pl.DataFrame({"text": texts})) == ["1", "2"]
    assert ids(pd.DataFrame({"text": texts})[2:]) == ["2"]
    assert ids(pd.DataFrame({"text": texts, "PMID": [5, 12345678, None]}, index=list("abc"))) == ["12345678", "c"]
    assert ids(datasets.Dataset.from_dict({"text": texts}).select([2, 0])) == ["0"]


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_a_spreadsheets_column(tagger, dtype):
    cells = [pd.NA, "We added urea.", float("nan"), *[7] * (dtype is object)]
    assert list(tagger.tag_table(pd.DataFrame({"text": pd.Series(cells, dtype=dtype)}))["text"]) == ["urea"]


def test_wrong_tables_are_named(tagger):
    with pytest.raises(HanpaneError, match=r"no column 'text'.*body"):
        tagger.tag_table(pd.DataFrame(COLUMNS))
    with pytest.raises(HanpaneError, match="holds int values"):
        tagger.tag_table(pd.DataFrame({"text": [1]}))
    for table in (["urea"], {"text": "urea"}, pl.LazyFrame({"text": ["urea"]})):
        with pytest.raises(TypeError, match="tag_table takes"):
            tagger.tag_table(table)


def test_datasets_map_in_two_processes(tagger, expected):
    dataset = datasets.Dataset.from_dict(COLUMNS)
    options = {"batched": True, "batch_size": 1, "remove_columns": dataset.column_names}
    mentions = dataset.map(tagger.tag_table, fn_kwargs={"column": "body", "id_column": "key"}, num_proc=2, **options)
    assert mentions.to_list() == expected
    with pytest.raises(HanpaneError, match="id_column"):
        dataset.map(tagger.tag_table, fn_kwargs={"column": "body"}, **options)


def test_markup_is_read_as_in_a_file_and_offsets_count_in_the_cell(tagger):
    written = ["NO<sub>2</sub>", "SO&lt;inf&gt;2&lt;/inf&gt;", "<i>p</i>-cresol", "&beta;-carotene", "urea"]
    cell = "<p>Rats (p<0.05) got {}, {}, {} and  {}<sup>3</sup>.</p><p>Then we added <b>{}</b>.</p>".format(*written)
    rows = tagger.tag_table(pa.table({"text": ["We added urea.", cell]})).to_pylist()[1:]
    assert [cell[row["start"] : row["end"]] for row in rows] == written
    assert [row["formula"] for row in rows] == ["NO2", "O2S", "C7H8O", "C40H56", "CH4N2O"]


@pytest.mark.parametrize("seed", range(30))
def test_each_name_is_found_again_among_any_markup(seed):
    random = Random(seed)
    names = {
        "NO": "NO",
        "NO<sub>2</sub>": "NO2",
        "Ca<sup>2+</sup>": "Ca2+",
        "<sup>13</sup>CO": "13CO",
        "(<i>R</i>)-&#945;-pinene": "(R)-α-pinene",
        "Cu<sup>II</sup>": "Cu(II)",
        "acetic  <b>acid</b>": "acetic acid",
    }
    others = ["a<sup>1,2</sup>", "x<y", "<x and y>", "r&amp;d", "a<br>b", "<a href='?q=1&b'>z</a>", "z<sup>TM</sup>"]
    others += [r"<tex-math>\mathrm{x_2}</tex-math>", "<span class='z'>é</span>", "10<sup>6</sup>"]
    cell, expected = "<p>", []
    for piece in random.choices([*names, *others], k=40):
        expected += [(len(cell) + 3, len(cell) + 3 + len(piece))] * (piece in names)
        cell += f"so {piece} "
    text = flat(cell)
    found = re.finditer(f"(?<=so )({'|'.join(map(re.escape, names.values()))})(?!\\S)", text)
    document = Document("1", text, [Mention(*match.span(), match[0], "") for match in found])
    assert list(spans_in_cell(cell, document)) == expected != []
