"""Learning which words are ordinary, and training on text without the stretches that tagging will pass over."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, count
from random import Random
from typing import NamedTuple

import numpy as np

from hanpane.documents import Document
from hanpane.models.lexicon import Lexicon
from hanpane.models.words import JOINED, digits_as_zero
from hanpane.runtimes.skimming import Skimmer, within_reach
from hanpane.training.collator import covered_words
from hanpane.training.recipe import Skim

_FEWEST_USES = 8
# Where more mentions than both of these are passed over, others like them would be too.
_FEW_MENTIONS, _SMALL_SHARE = 10, 0.05


class _Text(NamedTuple):
    keys: np.ndarray
    starts: np.ndarray
    spaced: np.ndarray
    mentions: list[tuple[int, int]]


def skim(
    sources: Sequence[Sequence[Document]], lexicon: Lexicon, settings: Skim, seed: int
) -> tuple[Skimmer, list[list[Document]]]:
    """Give the skimmer that these sources teach, and the sources as it would cut them."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    texts = [_read(document, lexicon, numbers) for source in sources for document in source]
    is_ordinary = _ordinary(texts, len(numbers), settings.telling_share)
    ordinary = frozenset(key for key, number in numbers.items() if is_ordinary[number])
    random, remaining = Random(seed), iter(texts)

    def cut(document: Document, text: _Text) -> Document:
        if random.random() < settings.whole_share:
            return document
        # Varying the reach lets it be chosen after training.
        reach = random.randint(settings.reach // 2 + 1, settings.reach + 2)
        marked = ~is_ordinary[text.keys]
        for first, stop in text.mentions:
            marked[first:stop] = True
        read = within_reach(marked, text.spaced, np.array([0, len(marked)]), reach)
        edges = np.diff(read, prepend=False, append=False)
        return _only(document, np.r_[text.starts, len(document.text)][edges].tolist())

    return Skimmer(ordinary, settings.reach), [list(map(cut, source, remaining)) for source in sources]


def widened(skimmer: Skimmer, documents: Sequence[Document], lexicon: Lexicon) -> Skimmer | None:
    """The skimmer that also reads all of these mentions wherever they stand, or None if it does not suit them."""
    names = Counter(mention.text for document in documents for mention in document.mentions)
    passed_over, telling = 0, set[str]()
    for name, uses in names.items():
        forms, _, _, gaps = lexicon.split(name)
        unread = ~skimmer(forms, np.arange(len(forms)), gaps, np.array([0, len(forms)]))
        telling.update(map(digits_as_zero, compress(forms, unread)))
        passed_over += uses * bool(unread.any())
    if passed_over > max(_FEW_MENTIONS, _SMALL_SHARE * names.total()):
        return None
    return replace(skimmer, ordinary=skimmer.ordinary - telling)


def _read(document: Document, lexicon: Lexicon, numbers: dict[str, int]) -> _Text:
    words = lexicon.split(document.text)
    keys = digits_as_zero("\n".join(words.forms)).split("\n")
    spans = (covered_words(words, mention) for mention in document.mentions)
    return _Text(
        np.fromiter(map(numbers.__getitem__, keys), np.int32, len(words.forms)),
        words.starts.astype(np.int32),
        words.gaps != JOINED,
        [(first, stop) for first, stop in spans if first < stop],
    )


def _ordinary(texts: Sequence[_Text], size: int, telling_share: float) -> np.ndarray:
    """A mention's telling word is the one that is most often inside a mention: "MK" in "MK-801"."""
    uses = np.bincount(np.concatenate([text.keys for text in texts]), minlength=size)
    mentions = [text.keys[first:stop] for text in texts for first, stop in text.mentions]
    inside = np.bincount(np.concatenate(mentions), minlength=size) / uses.clip(min=1)
    telling = np.bincount([keys[inside[keys].argmax()] for keys in mentions], minlength=size)
    return (uses >= _FEWEST_USES) & (telling <= telling_share * uses)


def _only(document: Document, edges: list[int]) -> Document:
    """Keep the text from each even edge to the next."""
    text, mentions = "", []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        shift = len(text) - start
        text += document.text[start:end]
        inside = (mention for mention in document.mentions if start <= mention.start and mention.end <= end)
        mentions += [replace(mention, start=mention.start + shift, end=mention.end + shift) for mention in inside]
    return Document(document.id, text, mentions)
