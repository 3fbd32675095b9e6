"""The milliseconds that one short text takes, called by itself: one_a_call.py {Tagger,spaCy} INPUT.jsonl"""

import json
import sys
import time
from pathlib import Path

if sys.argv[1] == "spaCy":
    from spacy_cnn import load

    call = load()
else:
    from hanpane import Tagger

    tagger = Tagger()

    def call(text):
        return tagger.tag([text])


texts = [json.loads(line)["text"] for line in Path(sys.argv[2]).read_bytes().splitlines()]
call("We added urea.")
start = time.perf_counter()
for text in texts:
    call(text)
print(1000 * (time.perf_counter() - start) / len(texts))
