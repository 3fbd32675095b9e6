"""Mention2Vec's way to train the unknown word and the unknown character: hide the rare ones now and then."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from hanpane.documents import Document
from hanpane.models.lexicon import PADDING, UNKNOWN, Lexicon


class RareHider:
    """A word or character seen `n` times in the documents becomes unknown with probability `a / (n + a)`."""

    def __init__(self, documents: Iterable[Document], lexicon: Lexicon, a: float) -> None:
        forms: Counter[str] = Counter()
        for document in documents:
            forms.update(lexicon.split(document.text, document.words).forms)
        word_ids, char_ids = lexicon.look_up(list(forms))
        counts = np.array(list(forms.values()))
        seen = {
            "input_ids": np.bincount(word_ids, counts, lexicon.sizes["vocab_size"]),
            "char_ids": np.bincount(
                char_ids.ravel(), counts.repeat(char_ids.shape[1]), lexicon.sizes["char_vocab_size"]
            ),
        }
        self.chances = {name: a / (times + a) for name, times in seen.items()}
        for chances in self.chances.values():
            chances[PADDING] = 0

    def __call__(self, inputs: dict[str, np.ndarray], random: np.random.Generator) -> dict[str, np.ndarray]:
        hidden = {
            name: np.where(random.random(inputs[name].shape) < chances[inputs[name]], UNKNOWN, inputs[name])
            for name, chances in self.chances.items()
        }
        return inputs | hidden
