"""Does reading keep up with tagging? python benchmarks/reading.py FILE"""

import sys
import time

from hanpane import Tagger
from hanpane.formats import read_documents

tagger = Tagger(device="cpu", threads=1)
start = time.process_time()
documents = list(read_documents(sys.argv[1]))
read = time.process_time()
tagger.tag(documents)
reading, tagging = read - start, time.process_time() - read
print(f"{len(documents):,} documents: reading takes {reading / tagging:.0%} of the CPU time that tagging does")
