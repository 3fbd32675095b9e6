import pickle
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from .pages import read_page, run_samples


@pytest.mark.parametrize("page", ["interfaces", "tables", "spacy", "transformers", "embeddings"])
def test_a_pages_samples_run(page, tmp_path, monkeypatch):
    assert run_samples(read_page(page), tmp_path, monkeypatch)


def test_the_lines_for_dask_and_ray(tmp_path, monkeypatch):
    names = run_samples(read_page("clusters").partition("## Dask")[2], tmp_path, monkeypatch)
    texts = pa.table({"pmid": [11, 12], "body": ["We added urea.", None]})
    expected = names["tagger"].tag_table(texts, "body").to_pylist()
    assert pq.read_table("tagged-by-dask").to_pylist() == expected != []

    def map_batches(function, *, fn_kwargs, batch_format):
        """Stands in for Ray, whose start asks other hosts about the machine."""
        assert batch_format == "pyarrow"
        return pickle.loads(pickle.dumps(function))(texts, **fn_kwargs)

    assert names["tag_on_ray"](SimpleNamespace(map_batches=map_batches)).to_pylist() == expected
