"""Annotated windows to the arguments of a model's `forward`."""

import zlib
from collections.abc import Sequence

import numpy as np
import torch

from hanpane.documents import Document, Mention
from hanpane.models.lexicon import Lexicon, padded_positions
from hanpane.models.tags import UNLABELLED
from hanpane.models.words import Words
from hanpane.training.rare import RareHider

# The type of a span whose words may or may not be in a mention. The loss sums over all that they could be.
DOUBTFUL = "?"


def covered_words(words: Words, mention: Mention) -> tuple[int, int]:
    """The (first, stop) of the words that a mention touches."""
    return int(words.ends.searchsorted(mention.start, "right")), int(words.starts.searchsorted(mention.end))


class TaggingCollator:
    """Labels each word. A mention that ends inside a word takes all of it; of two that overlap, the longer stays."""

    def __init__(
        self, lexicon: Lexicon, mention_types: Sequence[str], max_words: int, hide_rare: RareHider | None = None
    ) -> None:
        self.hide_rare = hide_rare
        self.lexicon = lexicon
        self.type_ids = {name: number for number, name in enumerate(mention_types)}
        self.max_words = max_words

    def __call__(self, windows: Sequence[Document]) -> dict[str, torch.Tensor]:
        split = [self.lexicon.split(window.text, window.words) for window in windows]
        encoded = self.lexicon.encode(split)
        positions, mask = padded_positions(encoded.bounds[:-1], np.diff(encoded.bounds).clip(max=self.max_words))
        labels = np.where(mask, 0, UNLABELLED)
        untyped = np.zeros_like(mask)
        for row, (window, words) in enumerate(zip(windows, split, strict=True)):
            for mention in sorted(window.mentions, key=lambda mention: mention.start - mention.end):
                first, stop = covered_words(words, mention)
                if first >= min(stop, self.max_words) or labels[row, first:stop].any():
                    continue
                if stop > self.max_words or mention.type == DOUBTFUL:
                    labels[row, first:stop] = UNLABELLED
                    continue
                labels[row, first:stop] = 2 * (self.type_ids[mention.type] if mention.type else 0) + 2
                labels[row, first] -= 1
                untyped[row, first:stop] = not mention.type
        inputs = {**self.lexicon.model_inputs(encoded, positions, mask), "labels": labels, "untyped": untyped}
        if self.hide_rare:
            # The windows follow from the step and the seed, so a resumed run hides the same words.
            inputs = self.hide_rare(inputs, np.random.default_rng(zlib.crc32(inputs["input_ids"].tobytes())))
        return {name: torch.from_numpy(array) for name, array in inputs.items()}
