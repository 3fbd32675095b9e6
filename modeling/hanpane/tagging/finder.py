"""One batch of documents through a network: words, emissions, spans, types."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self, TypeVar

import numpy as np

from hanpane.documents import Document, Mention
from hanpane.models.lexicon import Lexicon
from hanpane.tagging.consistency import consistent_types
from hanpane.tagging.decoding import decode
from hanpane.tagging.runtime import Runtime
from hanpane.tagging.settings import Settings
from hanpane.tagging.windows import passages

if TYPE_CHECKING:
    from hanpane.models.word_tagger import WordTaggerForTokenClassification

# So that a stream of empty texts fills a batch too.
_CHARACTERS_A_TEXT = 32


class Passage(NamedTuple):
    """A document, or a part of a very long one that starts at `offset`."""

    text: str
    offset: int = 0
    words: list[tuple[int, int]] | None = None


Sized = TypeVar("Sized", Document, Passage)


def passages_of(document: Document) -> Iterator[Passage]:
    for start, end in passages(document.text):
        words = document.words and [(a - start, min(b, end) - start) for a, b in document.words if start <= a < end]
        yield Passage(document.text[start:end], start, words)


def batches(items: Iterable[Sized], characters: int) -> Iterator[list[Sized]]:
    batch: list[Sized] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text) + _CHARACTERS_A_TEXT
        if size >= characters:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class Finder:
    """A model, ready to find mentions. It is safe to share between threads."""

    def __init__(self, settings: Settings, lexicon: Lexicon, runtime: Runtime) -> None:
        self.settings = settings
        self.lexicon = lexicon
        self.runtime = runtime

    @classmethod
    def from_torch(cls, model: "WordTaggerForTokenClassification", lexicon: Lexicon) -> Self:
        from hanpane.tagging.torch_runtime import TorchRuntime

        return cls(Settings.from_config(model.config.to_dict()), lexicon, TorchRuntime(model, lexicon))

    def find(self, batch: Sequence[Passage]) -> list[list[Mention]]:
        """Give each passage's mentions, with offsets that count in its document."""
        encoded = self.lexicon.encode([self.lexicon.split(passage.text, passage.words) for passage in batch])
        found: list[list[Mention]] = [[] for _ in batch]
        if not encoded.forms:
            return found
        emissions, states = self.runtime.read(encoded)
        firsts, lasts, types, probabilities = decode(emissions, encoded, self.settings, self.runtime)
        owners = (np.searchsorted(encoded.bounds, firsts, side="right") - 1).tolist()
        starts, ends = encoded.starts[firsts].tolist(), encoded.ends[lasts].tolist()
        texts = [batch[owner].text[start:end] for owner, start, end in zip(owners, starts, ends, strict=True)]
        names = self.settings.mention_types
        if self.settings.mention_hidden_size and texts and len(names) > 1:
            type_scores = self.runtime.type_spans(states, firsts, lasts)[0]
            types = consistent_types(type_scores, owners, texts, self.settings.type_consistency)

        columns = owners, starts, ends, texts, types.tolist(), probabilities.round(4).tolist()
        for owner, start, end, text, type_id, score in zip(*columns, strict=True):
            offset = batch[owner].offset
            found[owner].append(Mention(offset + start, offset + end, text, names[type_id], score))
        return found
