"""One batch of documents through a network: words, emissions, spans, types."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from hanpane.documents import Document, Mention
from hanpane.models.lexicon import Lexicon
from hanpane.runtimes.loading import load_runtime
from hanpane.runtimes.model_folder import ModelFolder
from hanpane.runtimes.runtime import Runtime
from hanpane.runtimes.settings import Settings
from hanpane.runtimes.skimming import Skimmer
from hanpane.runtimes.windows import passages
from hanpane.tagging.breaks import with_breaks
from hanpane.tagging.decoding import decode

if TYPE_CHECKING:
    from hanpane.models.word_tagger import WordTaggerForTokenClassification

# So that a stream of empty texts fills a batch too.
_CHARACTERS_A_TEXT = 32


class Passage(NamedTuple):
    """A document, or a part of a very long one that starts at `offset`."""

    text: str
    offset: int = 0
    words: list[tuple[int, int]] | None = None


def passages_of(document: Document) -> Iterator[Passage]:
    text = with_breaks(document)
    for start, end in passages(text):
        words = document.words and [(a - start, min(b, end) - start) for a, b in document.words if start <= a < end]
        yield Passage(text[start:end], start, words)


def batches[Sized: (Document, Passage)](items: Iterable[Sized], characters: int) -> Iterator[list[Sized]]:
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

    def __init__(self, settings: Settings, lexicon: Lexicon, runtime: Runtime, skimmer: Skimmer | None = None) -> None:
        self.settings = settings
        self.lexicon = lexicon
        self.runtime = runtime
        self.skimmer = skimmer

    @classmethod
    def load(cls, folder: ModelFolder, runtime: str, device: str) -> Self:
        lexicon = folder.lexicon()
        return cls(folder.settings, lexicon, load_runtime(folder, lexicon, runtime, device), folder.skimmer())

    @classmethod
    def from_torch(cls, model: "WordTaggerForTokenClassification", lexicon: Lexicon) -> Self:
        from hanpane.runtimes.torch_runtime import TorchRuntime

        return cls(Settings.from_config(model.config.to_dict()), lexicon, TorchRuntime(model, lexicon))

    def find(self, batch: Sequence[Passage]) -> list[list[Mention]]:
        """Give each passage's mentions, with offsets that count in its document."""
        lexicon = self.lexicon
        if lexicon.keeps_given_words:
            encoded = lexicon.encode([lexicon.split(passage.text, passage.words) for passage in batch], self.skimmer)
        else:
            encoded = lexicon.split_and_encode([passage.text for passage in batch], self.skimmer)
        found: list[list[Mention]] = [[] for _ in batch]
        if not encoded.forms:
            return found
        emissions, states = self.runtime.read(encoded)
        firsts, lasts, types, probabilities = decode(emissions, encoded, self.settings, self.runtime.transitions)
        names = self.settings.mention_types
        if self.settings.mention_hidden_size and len(firsts) and len(names) > 1:
            types = self.runtime.type_spans(states, firsts, lasts)[0].argmax(-1)

        owners = np.searchsorted(encoded.bounds, firsts, side="right") - 1
        columns = owners, encoded.starts[firsts], encoded.ends[lasts], types, probabilities.round(4)
        for owner, start, end, type_id, score in zip(*(column.tolist() for column in columns), strict=True):
            text, offset, _ = batch[owner]
            found[owner].append(Mention(offset + start, offset + end, text[start:end], names[type_id], score))
        return found
