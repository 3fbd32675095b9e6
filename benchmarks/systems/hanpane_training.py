"""Training steps in fp32 at HanPaNE's sizes without language models; prints seconds: hanpane_training.py INPUT.jsonl"""

import json
import string
import sys
import time
from pathlib import Path

import torch

from hanpane import Document
from hanpane.allocator import keep_freed_memory
from hanpane.models.configuration import HanPaNEConfig
from hanpane.models.lexicon import Lexicon
from hanpane.models.modeling_hanpane import HanPaNEForTokenClassification
from hanpane.training.collator import TaggingCollator

keep_freed_memory()
rows = [json.loads(line)["words"] for line in Path(sys.argv[1]).read_bytes().splitlines()]
lexicon = Lexicon(sorted({word for row in rows for word in row}), string.printable)
model = HanPaNEForTokenClassification(HanPaNEConfig(lm_hidden_size=0, decoder_hidden_size=0, **lexicon.sizes)).train()
optimiser = torch.optim.AdamW(model.parameters(), fused=True)
collate = TaggingCollator(lexicon, model.config.mention_types, max_words=len(rows[0]))
windows = [Document("", " ".join(row)) for row in rows]
start = time.perf_counter()
for first in range(0, len(windows), 32):
    model(**collate(windows[first : first + 32])).loss.backward()
    optimiser.step()
    optimiser.zero_grad()
print(time.perf_counter() - start)
