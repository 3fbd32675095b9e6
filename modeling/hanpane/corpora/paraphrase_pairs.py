"""Sentences with their compounds' names swapped, for HanPaNE's paraphrase task."""

import heapq
from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from hanpane.corpora.replacement import RANDOM_COMPOUND, SAME_COMPOUND, Phrases, Synonyms, sentences_of, swapped
from hanpane.documents import Document, Mention
from hanpane.errors import HanpaneError
from hanpane.indexing.sources import Compound

# For each form, the column of the new names and that of the whole paraphrase.
COLUMNS = {SAME_COMPOUND: ("synonyms", "same_compound"), RANDOM_COMPOUND: ("random_names", "random_compound")}
_SENTENCE_CHARACTERS = range(20, 400)


def paraphrase_pairs(
    documents: Iterable[Document], compounds: Iterable[Compound], *, count: int, seed: int, held_out: float = 0.0
) -> Iterator[dict[str, Any]]:
    """Give up to `count` distinct sentences in a random order, each in both forms, with the same names swapped.

    They come from a sample of `count` documents, which bounds the memory used.
    """
    random = Random(seed)
    sample = heapq.nsmallest(count, documents, key=lambda _: random.random())
    ids = {
        sentence.text: sentence.id
        for document in sample
        for sentence in sentences_of(document)
        if len(sentence.text) in _SENTENCE_CHARACTERS
    }
    del sample
    synonyms = Synonyms(compounds, Phrases(ids).may_hold, seed=seed, held_out=held_out)
    texts = list(ids)
    random.shuffle(texts)
    given = 0
    for text in texts:
        mentions: list[Mention] = []
        same: list[str | None] = []
        for start, end in synonyms.find(text):
            if name := synonyms.other_name(text[start:end], SAME_COMPOUND, random):
                mentions.append(Mention(start, end, text[start:end], ""))
                same.append(name)
        if not mentions:
            continue
        row: dict[str, Any] = {"id": ids[text], "text": text, "spans": [[found.start, found.end] for found in mentions]}
        others = [synonyms.other_name(found.text, RANDOM_COMPOUND, random) for found in mentions]
        for (names_column, text_column), names in zip(COLUMNS.values(), (same, others), strict=True):
            paraphrase = swapped(Document("", text, mentions), names)
            row |= {names_column: [found.text for found in paraphrase.mentions], text_column: paraphrase.text}
        yield row
        if (given := given + 1) == count:
            return
    if not given:
        raise HanpaneError("no sentence names a compound that has another name in the synonym source")
