"""The paraphrase task's share of each training step."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch

from hanpane.corpora.paraphrase_pairs import COLUMNS
from hanpane.corpora.replacement import swapped
from hanpane.documents import Document, Mention
from hanpane.errors import InputError
from hanpane.models.decoder_words import DecoderWords, spaced_forms
from hanpane.models.lexicon import Lexicon, padded_positions
from hanpane.models.words import WORD
from hanpane.training.collator import TaggingCollator
from hanpane.training.recipe import Paraphrase
from hanpane.training.windows import TrainingWindows

Pair = tuple[str, str]
_PAIRS_COUNTED = 100_000


def load_pairs(settings: Paraphrase) -> list[Pair]:
    from datasets import load_dataset

    columns = ["text", "spans", COLUMNS[settings.form][0]]
    try:
        # datasets' own cache does not notice that a folder's files were written anew.
        with TemporaryDirectory() as cache:
            dataset = load_dataset(settings.pairs, split="train", cache_dir=cache, keep_in_memory=True)
        rows = dataset.select_columns(columns).to_dict()
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
        raise InputError(settings.pairs, f"expected what data_scripts/paraphrases.py writes ({cause})") from error
    random = Random(0)
    return [
        _pair(text, spans, names, settings.context_words, random)
        for text, spans, names in zip(*map(rows.get, columns), strict=True)
    ]


def _pair(text: str, spans: list[list[int]], names: list[str], context_words: int | None, random: Random) -> Pair:
    if context_words is not None:
        chosen = random.randrange(len(spans))
        start, end = spans[chosen]
        # The other names stay as they are, so that a target holds one long name at most.
        before = " ".join(text[:start].split(" ")[-context_words - 1 :])
        after = " ".join(text[end:].split(" ")[: context_words + 1])
        return before + text[start:end] + after, before + names[chosen] + after
    mentions = [Mention(start, end, text[start:end], "") for start, end in spans]
    return text, swapped(Document("", text, mentions), names).text


def commonest_target_words(pairs: Sequence[Pair], lexicon: Lexicon, count: int) -> list[str]:
    forms = Counter(form for _, target in pairs[:_PAIRS_COUNTED] for form in spaced_forms(lexicon.split(target)))
    return [form for form, _ in forms.most_common(count)]


class TwoTaskItems:
    """Item `i` is window `i` and the pairs that go with it. Those too depend on `i` and the seed alone."""

    def __init__(
        self, windows: TrainingWindows, pairs: Sequence[Pair], pairs_a_window: float, seed: int, batch_size: int = 1
    ) -> None:
        self.windows, self.pairs, self.pairs_a_window, self.seed = windows, pairs, pairs_a_window, seed
        self._pairs_a_batch = max(round(pairs_a_window * batch_size), 1)
        self._lengths = np.array([len(WORD.findall(target)) for _, target in pairs])
        self._epoch = -1

    def __len__(self) -> int:
        return len(self.windows)

    def __getitem__(self, index: int) -> tuple[Document, list[Pair]]:
        numbers = range(int(index * self.pairs_a_window), int((index + 1) * self.pairs_a_window))
        return self.windows[index], list(map(self._pair, numbers))

    def _pair(self, number: int) -> Pair:
        epoch, place = divmod(number, len(self.pairs))
        if epoch != self._epoch:
            self._epoch, self._order = epoch, self._shuffled(np.random.default_rng([self.seed, epoch]), epoch)
        return self.pairs[self._order[place]]

    def _shuffled(self, random: np.random.Generator, epoch: int) -> np.ndarray:
        """A batch's targets are of like length, since the decoder takes as many steps as the longest."""
        order, size = random.permutation(len(self.pairs)), self._pairs_a_batch
        first = min(-epoch * len(order) % size, len(order))
        whole = order[first : first + (len(order) - first) // size * size]
        whole[:] = random.permutation(whole[self._lengths[whole].argsort(kind="stable")].reshape(-1, size)).ravel()
        return order


class TwoTaskCollator:
    def __init__(self, tagging: TaggingCollator, decoder_words: Sequence[str]) -> None:
        self.tagging = tagging
        self.decoder_words = DecoderWords(decoder_words)

    def __call__(self, items: Sequence[tuple[Document, list[Pair]]]) -> dict[str, Any]:
        pairs = [pair for _, pairs in items for pair in pairs]
        return {**self.tagging([window for window, _ in items]), "paraphrases": self.encode(pairs)}

    def encode(self, pairs: Sequence[Pair]) -> dict[str, torch.Tensor]:
        """The arguments of the model's `paraphrase_loss`."""
        lexicon = self.tagging.lexicon
        encoded = lexicon.encode([lexicon.split(source) for source, _ in pairs])
        inputs = lexicon.model_inputs(encoded, *padded_positions(encoded.bounds[:-1], np.diff(encoded.bounds)))
        targets = [torch.tensor(self.decoder_words.encode(lexicon.split(target))) for _, target in pairs]
        return {
            **{name: torch.from_numpy(array) for name, array in inputs.items()},
            "targets": torch.nn.utils.rnn.pad_sequence(targets, batch_first=True),
        }
