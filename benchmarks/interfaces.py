"""Time each way of calling hanpane beside `Tagger.tag`: interfaces.py CORPUS... [--link]

Each runs in a process of its own, and is timed after a first run on other abstracts. CPU time counts every process that
it started, so the ratios hold on a busy machine.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from itertools import chain, count, islice
from pathlib import Path

import psutil
from processes import run, write_texts

from hanpane import DEFAULT_MODEL, Tagger
from hanpane.allocator import keep_freed_memory
from hanpane.formats import read_documents, write_documents


def columns(texts):
    return {"id": list(map(str, range(len(texts)))), "text": texts}


def tag(link, scratch):
    return Tagger(link=link, threads=1).tag


def tag_in_two_processes(link, scratch):
    return Tagger(link=link, processes=2).tag


def stream(link, scratch):
    tagger = Tagger(link=link, threads=1)
    return lambda texts: list(tagger.stream(iter(texts)))


def tag_table(link, scratch):
    import pandas

    tagger = Tagger(link=link, threads=1)
    return lambda texts: tagger.tag_table(pandas.DataFrame(columns(texts)))


def datasets_map(link, scratch):
    from datasets import Dataset

    tagger = Tagger(link=link, threads=1)
    options = {"batched": True, "remove_columns": ["id", "text"]}
    return lambda texts: Dataset.from_dict(columns(texts)).map(tagger.tag_table, **options)


def spacy_pipe(link, scratch):
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("hanpane", config={"link": link, "threads": 1})

    def work(texts):
        return list(nlp.pipe(texts))

    work.nlp = nlp
    return work


def spacy_component(link, scratch):
    """Without spaCy's tokenizer, which any pipeline runs first."""
    work = spacy_pipe(link, scratch)
    work.before = lambda texts: list(map(work.nlp.make_doc, texts))
    return work


def pipeline(link, scratch):
    import transformers

    import hanpane.auto  # noqa: F401

    return transformers.pipeline("token-classification", DEFAULT_MODEL, aggregation_strategy="simple", device="cpu")


def file_to_parquet(link, scratch):
    tagger = Tagger(link=link, threads=1)

    def work(texts):
        documents = read_documents(write_texts(scratch / "texts.jsonl", texts))
        write_documents(tagger.stream(documents), scratch / "mentions.parquet", "parquet")

    return work


def spark_files(link, scratch):
    from hanpane.integrations.spark import tag_files

    def mentions(spark, texts, folder):
        files = [write_texts(folder / f"{half}.jsonl", texts[half::2]) for half in range(2)]
        return tag_files(spark, files, link=link)

    return on_spark(mentions, scratch)


def spark_texts(link, scratch):
    import pyarrow.parquet

    from hanpane.integrations.spark import tag_texts

    def mentions(spark, texts, folder):
        for half in range(2):
            pyarrow.parquet.write_table(pyarrow.table(columns(texts[half::2])), folder / f"{half}.parquet")
        return tag_texts(spark.read.parquet(str(folder)), link=link)

    return on_spark(mentions, scratch)


def on_spark(mentions, scratch):
    """Two executors of one core each, from files to Parquet."""
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
    spark = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    numbers = count()

    def work(texts):
        (folder := scratch / str(next(numbers))).mkdir()
        mentions(spark, texts, folder).write.parquet(f"{folder}-mentions")

    return work


IN_MEMORY = [tag, tag_in_two_processes, stream, tag_table, datasets_map, spacy_pipe, spacy_component, pipeline]
INTERFACES = {function.__name__: function for function in (*IN_MEMORY, file_to_parquet, spark_files, spark_texts)}


def cpu_seconds():
    own = psutil.Process()
    return sum(sum(process.cpu_times()[:4]) for process in (own, *own.children(recursive=True)))


def measure(name, args):
    keep_freed_memory()
    documents = chain.from_iterable(map(read_documents, args.corpus))
    texts = [document.text for document in islice(documents, args.first_run + args.abstracts)]
    timed = texts[args.first_run :]
    with tempfile.TemporaryDirectory() as scratch:
        work = INTERFACES[name](args.link, Path(scratch))
        work(texts[: args.first_run])
        timed = getattr(work, "before", list)(timed)
        cpu, wall = cpu_seconds(), time.perf_counter()
        work(timed)
        print(json.dumps([len(timed) / (cpu_seconds() - cpu), len(timed) / (time.perf_counter() - wall)]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+")
    parser.add_argument("--link", action="store_true", help="the pipeline, which cannot link, is then left out")
    parser.add_argument("--abstracts", type=int, default=5000)
    parser.add_argument("--first-run", type=int, default=1000, metavar="N")
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        return measure(args.measure, args)
    print("| interface | abstracts a CPU second | beside the first | abstracts a second |\n|---|--:|--:|--:|")
    first = None
    for name in (name for name in args.only if not (args.link and name == "pipeline")):
        result = run(sys.executable, __file__, *sys.argv[1:], "--measure", name, OMP_NUM_THREADS="1")
        by_cpu, by_clock = json.loads(result.last_line)
        first = first or by_cpu
        print(f"| {name} | {by_cpu:.0f} | {by_cpu / first:.2f} | {by_clock:.0f} |", flush=True)


if __name__ == "__main__":
    main()
