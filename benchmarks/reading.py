"""Does reading keep up with tagging? python benchmarks/reading.py FILE ..."""

import sys
import time
from pathlib import Path

from hanpane import Tagger
from hanpane.formats import read_documents


def reading_time(path: Path) -> float:
    start = time.process_time()
    for _ in read_documents(path):
        pass
    return time.process_time() - start


tagger = Tagger(device="cpu", threads=1)
tagger.tag(["We added urea."])
for path in map(Path, sys.argv[1:]):
    # The first reading loads the format's library. Tagging is timed once, since it remembers words.
    documents = list(read_documents(path))
    reading, start = min(reading_time(path) for _ in range(3)), time.process_time()
    tagger.tag(documents)
    share = reading / (time.process_time() - start)
    print(f"{path.name}, {len(documents):,} documents: reading takes {share:.0%} of the CPU time that tagging does")
