"""What a dictionary of a million names costs: its loading, and tagging with it against tagging with --link alone.

python benchmarks/dictionary.py TEXTS SOURCES

TEXTS is any input of `hanpane tag`. The names are real ones, from a folder of synonym sources for `hanpane index`,
so that nearly every mention is the dictionary's. SOURCES may also be a dictionary of your own.
Times are CPU seconds of one thread, on text not seen before.
"""

import csv
import resource
import sys
import tempfile
import time
from itertools import batched
from pathlib import Path

from hanpane import Tagger
from hanpane.formats import read_documents
from hanpane.indexing.sources import chemical_names
from hanpane.linking.skeletons import skeleton

NAMES, A_ROUND = 1_000_000, 250


def write_dictionary(sources: str, path: Path) -> None:
    seen = set()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "id"])
        for _, name in chemical_names(sources):
            key = skeleton(name)
            if 3 < len(key) <= len(name) <= 1000 and ";" not in name and key not in seen and len(seen) < NAMES:
                seen.add(key)
                writer.writerow([name, f"LAB:{len(seen)}"])
    print(f"{len(seen):,} names")


def main() -> None:
    texts, sources = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(sources) if Path(sources).is_file() else Path(scratch, "dictionary.csv")
        if not path.exists():
            write_dictionary(sources, path)
        taggers = {"--link": Tagger(link=True, threads=1)}
        started = time.process_time()
        taggers["--dictionary"] = Tagger(dictionary=path, threads=1)
        print(f"loading: {time.process_time() - started:.1f} s")
    seconds = dict.fromkeys(taggers, 0.0)
    documents = read_documents(texts)
    for batch in batched(documents, A_ROUND):
        for name, tagger in taggers.items():
            started = time.process_time()
            tagger.tag(batch)
            seconds[name] += time.process_time() - started
    for name, spent in seconds.items():
        print(f"{name:<14}{spent:6.2f} s{spent / seconds['--link']:6.2f} x")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


if __name__ == "__main__":
    main()
