"""Write a spaCy model's word vectors as word2vec text: python data_scripts/spacy_vectors.py en_core_web_lg -o FILE

It needs spaCy and that model, and nothing of hanpane.
"""

import argparse
from pathlib import Path

import numpy as np
import spacy

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="a spaCy model with static vectors: its name or folder")
parser.add_argument("-o", "--output", type=Path, required=True)
parser.add_argument("--size", type=int, help="keep this many principal components (default: the vectors as they are)")
args = parser.parse_args()

vocabulary = spacy.load(args.model).vocab
# Lexicons are case-blind. spaCy lists its keys commonest first, so each word keeps its commonest spelling's vector.
rows: dict[str, int] = {}
for key, row in vocabulary.vectors.key2row.items():
    if len(parts := vocabulary.strings[key].lower().split()) == 1:
        rows.setdefault(parts[0], row)
if not rows:
    parser.error(f"{args.model} has no word vectors")

table = np.asarray(vocabulary.vectors.data)[list(rows.values())]
if args.size:
    table = table - table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, : args.size]

args.output.parent.mkdir(parents=True, exist_ok=True)
numbers = " ".join(["%.3f"] * table.shape[1])
with args.output.open("w", encoding="utf-8") as file:
    print(*table.shape, file=file)
    for word, vector in zip(rows, table, strict=True):
        print(word, numbers % tuple(vector.tolist()), file=file)
