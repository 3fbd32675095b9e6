"""Pretrained word vectors, from word2vec's or GloVe's text format."""

import gzip
from pathlib import Path

import numpy as np

from hanpane.errors import InputError
from hanpane.models.plain_text import plain_string
from hanpane.models.words import word_key


def read_word_vectors(path: str, max_words: int) -> dict[str, np.ndarray]:
    """Give the first `max_words` distinct keys. Of two words with one key, the first (the commoner) stays."""
    vectors: dict[str, np.ndarray] = {}
    size = number = 0
    try:
        with (gzip.open if Path(path).suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, 1):
                if not line.strip() or (number == 1 and len(line.split()) == 2):  # word2vec's header
                    continue
                size = size or len(line.split()) - 1
                word, *values = line.rstrip().rsplit(" ", size)
                if len(values) != size:
                    raise ValueError(f"expected {size} numbers, found {len(values)}")
                if (key := word_key(plain_string(word))) and key not in vectors:
                    vectors[key] = np.array(values, np.float32)
                if len(vectors) == max_words:
                    break
    except (OSError, EOFError, ValueError) as error:
        raise InputError(
            path, getattr(error, "strerror", None) or str(error), f"line {number}" * bool(number)
        ) from error
    if not vectors:
        raise InputError(path, "holds no word vectors")
    return vectors
