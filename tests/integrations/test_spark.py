"""One short session with two real executors, all on the loopback address."""

import json
import os
import shutil
import sys
from collections import Counter
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pyspark
import pytest
from pyspark.sql import SparkSession

from hanpane import HanpaneError, Tagger
from hanpane.compounds import list_compounds
from hanpane.formats import read_documents, write_documents
from hanpane.integrations.spark import tag_files, tag_texts

from ..texts import ABSTRACTS
from .pages import read_page, run_samples

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="Spark needs Java")
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("spark")
    # The executors' folders go under SPARK_HOME.
    for part in ("bin", "jars", "python"):
        (scratch / part).symlink_to(Path(pyspark.__path__[0], part))
    (scratch / "RELEASE").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_HOME", str(scratch))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        settings = {
            "spark.ui.enabled": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.extraJavaOptions": QUICK_START,
            "spark.executor.extraJavaOptions": QUICK_START,
            "spark.sql.warehouse.dir": str(scratch / "warehouse"),
            "spark.sql.execution.arrow.maxRecordsPerBatch": "3",
        }
        with SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate() as session:
            yield session


def rows(table):
    return Counter(json.dumps(row) for row in table.to_pylist())


def compounds(tagged):
    return Counter((row["inchikey"], row["mentions"], row["documents"]) for row in list_compounds(tagged))


def test_files_give_one_processs_rows_and_bad_ones_are_reported(spark, tmp_path, caplog):
    (folder := tmp_path / "in/more").mkdir(parents=True)
    for number, text in enumerate(ABSTRACTS):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    write_documents(Tagger(link=True).stream(read_documents(folder.parent)), tmp_path / "one.parquet", "parquet")
    (cut_off := folder / "3.jsonl").write_text('{"text": "We added urea."}\n' * 3 + '{"text": "We ad')
    failures = {}

    mentions = tag_files(spark, [folder.parent, tmp_path / "gone.txt"], failures=failures, partitions=2, link=True)
    mentions.write.parquet(str(tmp_path / "out"))
    assert rows(pq.read_table(tmp_path / "out")) == rows(pq.read_table(tmp_path / "one.parquet")) != {}
    assert failures.keys() == {str(cut_off), str(tmp_path / "gone.txt")}
    assert "line 4" in failures[str(cut_off)] and failures[str(cut_off)] in caplog.text
    assert compounds(tmp_path / "out") == compounds(tmp_path / "one.parquet") != {}


def test_a_killed_executor_loses_and_repeats_nothing(spark, tmp_path):
    texts = pa.table({"pmid": range(24), "the.text": [*ABSTRACTS, None] * 3})
    mentions = tag_texts(spark.createDataFrame(texts).repartition(2), "the.text", link=True)
    test_process, killed = os.getpid(), tmp_path / "killed"

    def die_once(batches):
        """Kill this task's own executor, which this test started, after passing on some of its rows."""
        for batch in batches:
            yield batch
            if not killed.exists():
                killed.touch()
                parents = psutil.Process().parents()
                executor = next(parent for parent in parents if "CoarseGrainedExecutorBackend" in str(parent.cmdline()))
                assert test_process in [parent.pid for parent in executor.parents()]
                killed.write_text(str(executor.pid))
                executor.kill()

    mentions.mapInArrow(die_once, mentions.schema).write.parquet(str(tmp_path / "out"))
    assert not psutil.pid_exists(int(killed.read_text()))
    assert rows(pq.read_table(tmp_path / "out")) == rows(Tagger(link=True).tag_table(texts, "the.text"))
    with pytest.raises(HanpaneError, match="id_column"):
        tag_texts(spark.createDataFrame(texts.drop_columns("pmid")), "the.text")


def test_the_manuals_samples_run(spark, tmp_path, monkeypatch):
    monkeypatch.setattr(SparkSession.Builder, "getOrCreate", lambda _: spark)
    # Spark resolves a relative path in the folder where its Java started.
    text = read_page("clusters").partition("## Dask")[0].replace('"tagged"', repr(str(tmp_path / "tagged")))
    run_samples(text, tmp_path, monkeypatch)
    assert (tmp_path / "compounds.xlsx").exists()
