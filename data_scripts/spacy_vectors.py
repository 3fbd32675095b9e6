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
parser.add_argument(
    "--names",
    metavar="MODEL",
    help="put this model's vector of the capitalised word in front; each half has length 1, or is zeros if missing",
)
args = parser.parse_args()


def vectors_of(model: str, *, capitalised: bool = False) -> dict[str, np.ndarray]:
    """Lexicons are case-blind, so a word gets one spelling's vector. spaCy lists the commonest first."""
    vocabulary = spacy.load(model).vocab
    table = np.asarray(vocabulary.vectors.data)
    if args.names:
        table = table / np.linalg.norm(table, axis=1, keepdims=True).clip(min=1e-6)
    vectors: dict[str, np.ndarray] = {}
    for key, row in vocabulary.vectors.key2row.items():
        spelling = vocabulary.strings[key]
        parts = spelling.lower().split()
        if len(parts) == 1 and (parts[0] not in vectors or (capitalised and spelling == parts[0].capitalize())):
            vectors[parts[0]] = table[row]
    if not vectors:
        parser.error(f"{model} has no word vectors")
    return vectors


def rows_of(words: list[str], vectors: dict[str, np.ndarray]) -> np.ndarray:
    missing = np.zeros_like(next(iter(vectors.values())))
    return np.array([vectors.get(word, missing) for word in words])


halves = [vectors_of(args.names, capitalised=True)] if args.names else []
halves.append(vectors_of(args.model))
words = list(dict.fromkeys(word for vectors in halves for word in vectors))
table = np.hstack([rows_of(words, vectors) for vectors in halves])
if args.size:
    table = table - table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table).eigenvectors[:, ::-1][:, : args.size]

args.output.parent.mkdir(parents=True, exist_ok=True)
numbers = " ".join(["%.3f"] * table.shape[1])
with args.output.open("w", encoding="utf-8") as file:
    print(*table.shape, file=file)
    for word, vector in zip(words, table, strict=True):
        print(word, numbers % tuple(vector.tolist()), file=file)
