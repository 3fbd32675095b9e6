"""Labelling text by the vote of several taggers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from hanpane.documents import Document, Mention
from hanpane.tagging.tagger import Tagger


def label(taggers: Sequence[Tagger], documents: Iterable[Document]) -> Iterator[Document]:
    streams = map(Tagger.stream, taggers, tee(documents, len(taggers)))
    for versions in zip(*streams, strict=True):
        yield replace(versions[0], mentions=majority([version.mentions for version in versions]))


def majority(versions: Sequence[Sequence[Mention]]) -> list[Mention]:
    """The spans that over half of the taggers find. Any two of them share a tagger, so they cannot overlap."""
    votes: dict[tuple[int, int], list[Mention]] = defaultdict(list)
    for mentions in versions:
        for mention in mentions:
            votes[mention.start, mention.end].append(mention)
    return [
        replace(
            alike[0],
            type=Counter(mention.type for mention in alike).most_common(1)[0][0],
            score=round(sum(mention.score or 0 for mention in alike) / len(versions), 4),
        )
        for _, alike in sorted(votes.items())
        if 2 * len(alike) > len(versions)
    ]
