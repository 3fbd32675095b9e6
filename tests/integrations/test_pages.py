import pickle
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from hanpane import DEFAULT_MODEL
from hanpane.formats import read_documents, write_documents

from .pages import ROOT, read_page, run_samples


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


def test_the_readmes_samples_run_and_print_what_it_says(tmp_path, monkeypatch, capsys):
    readme = read_page("../README")
    run_samples(readme, tmp_path, monkeypatch)
    printed = capsys.readouterr().out
    assert "imatinib" in printed
    assert f"\n# {printed.splitlines()[-1]}\n" in readme
    assert (tmp_path / "compounds.xlsx").exists()


def test_the_samples_on_evaluation_run(tmp_path, monkeypatch):
    gold = list(read_documents(ROOT / "tests/formats/samples/gold.pubtator", annotated=True))
    for name in ("gold", "train", "dev", "test"):
        write_documents(gold, tmp_path / f"{name}.pubtator", "pubtator")
    for name in ("gold.conll", "theirs.jsonl", "a.jsonl", "b.jsonl"):
        write_documents(gold, tmp_path / name, name.partition(".")[2])
    for name in ("runs", "synonyms"):
        (tmp_path / name).mkdir()
    for name in ("my-model", "runs/a", "runs/b"):
        (tmp_path / name).symlink_to(DEFAULT_MODEL)
    (tmp_path / "synonyms/CID-Synonym-filtered").write_text("23994\tzinc\n")
    assert run_samples(read_page("evaluation"), tmp_path, monkeypatch)["scores"]
