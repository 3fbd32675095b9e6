"""The transformers pipeline, after loading; prints seconds: transformers_pipeline.py INPUT.jsonl MODEL"""

import json
import sys
import time
from pathlib import Path

from transformers import pipeline

import hanpane.auto  # noqa: F401

tagger = pipeline("token-classification", model=sys.argv[2], aggregation_strategy="simple", stride=32, device="cpu")
texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_bytes().splitlines()]
tagger("A first call sets things up.")
start = time.perf_counter()
tagger(texts)
print(time.perf_counter() - start)
