"""Finding each use of a short form or label, and adding mentions beside those that a document has."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from hanpane.documents import Document, Mention

_FEW_SHORT_FORMS = 64
_WORD = re.compile(r"[^\W_]+|\S")


def add_uses(document: Document, long_forms: dict[str, Mention], type: str | None) -> None:
    """Tag each use of the short forms, with their long forms' scores, and with their types if none is given."""
    add_mentions(
        document,
        (
            Mention(start, start + len(short), short, type or long_forms[short].type, long_forms[short].score)
            for start, short in find_uses(document.text, long_forms)
        ),
    )


def add_mentions(document: Document, candidates: Iterable[Mention]) -> None:
    """Add those that overlap no other. Of two that start together, the longer is taken."""
    mentions = document.mentions
    ends = [mention.end for mention in mentions]
    added: list[Mention] = []
    for candidate in sorted(candidates, key=lambda mention: (mention.start, -mention.end)):
        following = bisect_left(ends, candidate.start + 1)
        if following < len(mentions) and mentions[following].start < candidate.end:
            continue
        if not added or added[-1].end <= candidate.start:
            added.append(candidate)
    if added:
        mentions += added
        mentions.sort(key=lambda mention: mention.start)


def find_uses(text: str, shorts: Collection[str]) -> Iterator[tuple[int, str]]:
    """Give each place where a short form stands as a word of its own."""
    for start, short in _searched(text, shorts) if len(shorts) <= _FEW_SHORT_FORMS else _scanned(text, shorts):
        end = start + len(short)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield start, short


def _searched(text: str, shorts: Collection[str]) -> Iterator[tuple[int, str]]:
    for short in shorts:
        start = -1
        while (start := text.find(short, start + 1)) >= 0:
            yield start, short


def _scanned(text: str, shorts: Collection[str]) -> Iterator[tuple[int, str]]:
    """As `_searched`, in one pass however many short forms there are."""
    lengths = defaultdict(set)
    for short in shorts:
        lengths[short[:2]].add(len(short))
    for word in _WORD.finditer(text):
        start = word.start()
        for length in lengths.get(text[start : start + 2], ()):
            if (short := text[start : start + length]) in shorts:
                yield start, short
