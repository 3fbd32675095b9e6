"""The stream of training windows. Window `i` depends on `i` and the seed alone, so a run resumes exactly."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from hanpane.documents import Document
from hanpane.models.lexicon import Lexicon

# An empty line, which no mention crosses.
_BETWEEN_DOCUMENTS = "\n\n"
_SPACE = re.compile(r"\s")
# Windows are cut by characters, with this much to spare, and the collator trims them to their number of words.
_SPARE = 1.3
_MIXING_PERIOD = 960


def excerpt(document: Document, start: int, end: int, offset: int = 0) -> Document:
    """`document.text[start:end]` with the mentions and words that lie inside it, as if it began at `offset`."""
    shift = offset - start
    mentions = [
        replace(mention, start=mention.start + shift, end=mention.end + shift)
        for mention in document.mentions
        if start <= mention.start and mention.end <= end
    ]
    words = document.words and [(a + shift, b + shift) for a, b in document.words if start <= a and b <= end]
    return Document(document.id, document.text[start:end], mentions, words=words)


def _clean_cut(document: Document, position: int) -> int:
    """The first place from `position` on that is in neither a word nor a mention."""
    if position <= 0:
        return 0
    while space := _SPACE.search(document.text, position):
        inside = [mention.end for mention in document.mentions if mention.start < space.start() < mention.end]
        if not inside:
            return space.start()
        position = max(inside)
    return len(document.text)


class SourceWindows:
    """One source's documents, laid end to end in a new order each epoch and cut into windows that need no padding.

    With `same_cuts` each epoch and seed has the same windows, in its own order, so that what is cached is used.
    """

    def __init__(
        self, documents: Sequence[Document], lexicon: Lexicon, window_words: int, seed: int, *, same_cuts: bool = False
    ) -> None:
        self.same_cuts = same_cuts
        self.documents = [document for document in documents if document.text.strip()]
        self.sizes = np.array([len(document.text) for document in self.documents])
        sample = self.documents[:: len(self.documents) // 200 + 1]
        words = sum(len(lexicon.split(document.text, document.words).forms) for document in sample)
        self.stride = max(round(window_words * sum(len(document.text) for document in sample) / max(words, 1)), 1)
        self.windows_an_epoch = -(-int(self.sizes.sum()) // self.stride)
        self.seed = seed
        self._epoch = -1

    def __getitem__(self, index: int) -> Document:
        epoch, number = divmod(index, self.windows_an_epoch)
        if epoch != self._epoch:
            random = np.random.default_rng([self.seed, epoch])
            self._epoch, self._order = epoch, random.permutation(len(self.documents))
            if self.same_cuts:
                self._order = np.random.default_rng(0).permutation(len(self.documents))
            self._ends = self.sizes[self._order].cumsum()
            self._starts = random.permutation(self.windows_an_epoch) * self.stride
        position = int(self._starts[number])
        place = int(np.searchsorted(self._ends, position, side="right"))
        start = position - int(self._ends[place] - self.sizes[self._order[place]])

        parts: list[Document] = []
        size, wanted = 0, round(self.stride * _SPARE)
        while size < wanted and len(parts) <= len(self.documents):
            document = self.documents[self._order[(place + len(parts)) % len(self._order)]]
            start = _clean_cut(document, start)
            parts.append(excerpt(document, start, _clean_cut(document, start + wanted - size), size))
            size += len(parts[-1].text) + len(_BETWEEN_DOCUMENTS)
            start = 0
        is_split = all(part.words is not None for part in parts)
        return Document(
            parts[0].id,
            _BETWEEN_DOCUMENTS.join(part.text for part in parts),
            [mention for part in parts for mention in part.mentions],
            words=[word for part in parts for word in part.words or ()] if is_split else None,
        )


class WholeWindows:
    """Each document is one window. Each epoch has a new order."""

    def __init__(self, documents: Sequence[Document], seed: int) -> None:
        self.documents, self.windows_an_epoch, self.seed = documents, len(documents), seed
        self._epoch = -1

    def __getitem__(self, index: int) -> Document:
        epoch, number = divmod(index, self.windows_an_epoch)
        if epoch != self._epoch:
            self._epoch, self._order = epoch, np.random.default_rng([self.seed, epoch]).permutation(len(self.documents))
        return self.documents[int(self._order[number])]


class TrainingWindows:
    """Draws from several sources in fixed shares, evenly interleaved."""

    def __init__(
        self,
        sources: Sequence[SourceWindows | WholeWindows],
        shares: Sequence[float],
        length: int,
        augment: Callable[[Document, Random], Document],
        seed: int,
    ) -> None:
        self.sources, self.length, self.augment, self.seed = sources, length, augment, seed
        self.counts = [max(round(_MIXING_PERIOD * share / sum(shares)), 1) if share else 0 for share in shares]
        turns = (((turn + 0.5) / n, source, turn) for source, n in enumerate(self.counts) for turn in range(n))
        self.pattern = [(source, turn) for _, source, turn in sorted(turns)]

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Document:
        period, place = divmod(index, len(self.pattern))
        source, turn = self.pattern[place]
        return self.augment(self.sources[source][period * self.counts[source] + turn], Random(f"{self.seed} {index}"))
