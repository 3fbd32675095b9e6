import datasets
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hanpane import Document, HanpaneError, Tagger
from hanpane.formats import write_documents

from ..texts import ABSTRACTS

CELLS = [ABSTRACTS[0], None, "", " \n We added <b>urea</b>.", *ABSTRACTS[1:]]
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
