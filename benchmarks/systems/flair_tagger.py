"""Flair's BiLSTM-CRF with random weights, after loading; prints seconds: flair_tagger.py tag|train INPUT.jsonl

Tagging has HanPaNE's sizes with its 2048-wide language models. Training has the same sizes without them.
"""

import json
import string
import sys
import time
from pathlib import Path

import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import CharacterEmbeddings, FlairEmbeddings, OneHotEmbeddings, StackedEmbeddings
from flair.models import LanguageModel, SequenceTagger
from flair.splitter import SegtokSentenceSplitter


def dictionary(items, add_unk=True):
    result = Dictionary(add_unk=add_unk)
    for item in items:
        result.add_item(item)
    return result


def build(words, with_language_models):
    characters = dictionary(string.printable)
    parts = [
        OneHotEmbeddings(dictionary(words), embedding_length=100),
        CharacterEmbeddings(characters, char_embedding_dim=25, hidden_size_char=50),
    ]
    if with_language_models:
        parts += [FlairEmbeddings(LanguageModel(characters, forward, 2048, 1).eval()) for forward in (True, False)]
    tags = dictionary(["O", *(f"{role}-CHEMICAL" for role in "BIES")], add_unk=False)
    return SequenceTagger(StackedEmbeddings(parts), tags, "ner", hidden_size=200, reproject_embeddings=False)


rows = [json.loads(line) for line in Path(sys.argv[2]).read_bytes().splitlines()]
if sys.argv[1] == "tag":
    tagger = build({word for row in rows for word in row["text"].split()}, with_language_models=True).eval()
    start = time.perf_counter()
    splitter = SegtokSentenceSplitter()
    tagger.predict([sentence for row in rows for sentence in splitter.split(row["text"])], mini_batch_size=32)
else:
    tagger = build({word for row in rows for word in row["words"]}, with_language_models=False).train()
    optimiser = torch.optim.AdamW(tagger.parameters(), fused=True)
    sentences = [Sentence(row["words"]) for row in rows]
    start = time.perf_counter()
    for first in range(0, len(sentences), 32):
        loss, count = tagger.forward_loss(sentences[first : first + 32])
        (loss / count).backward()
        optimiser.step()
        optimiser.zero_grad()
print(time.perf_counter() - start)
