"""Sentence boundaries, for the sentence column of tables and the blank lines of CoNLL files."""

import re
from collections.abc import Iterator

from hanpane.documents import Document

_BOUNDARY = re.compile(r"""[.!?]["'’”)\]]?(\s+)|[。！？]()|(\n\s*)""")
_ABBREVIATION = re.compile(r"\b(?:al|approx|ca|cf|Drs?|e\.g|i\.e|Eqs?|Figs?|Nos?|Prof|[Rr]efs?|spp?|St|viz|vs)\Z")
_SENTENCE_START = re.compile(r"\S*[A-Z]|[0-9(\[]|[^\x00-\x7f]")


def sentence_spans(document: Document) -> list[tuple[int, int]]:
    """Split the whole text into (start, end) sentences, never inside a mention."""
    spans = []
    start = reach = 0
    mentions = iter(document.mentions)
    mention = next(mentions, None)
    for end, following in _boundaries(document):
        while mention and mention.start < following:
            reach, mention = max(reach, mention.end), next(mentions, None)
        if reach <= end:
            spans.append((start, end))
            start = following
    spans.append((start, len(document.text)))
    return [(start, end) for start, end in spans if start < end]


def _boundaries(document: Document) -> Iterator[tuple[int, int]]:
    text = document.text
    section_ends = {section.end for section in document.sections}
    for match in _BOUNDARY.finditer(text):
        end, following = match.span(match.lastindex or 0)
        gap = text[end:following]
        if document.words is not None:
            found = "\n" in gap
        elif end in section_ends or gap.count("\n") > 1 or match.lastindex == 2:
            found = True
        elif match.lastindex == 3:
            # Before a small letter, a line break only wraps the sentence.
            found = text[following : following + 1].isupper()
        else:
            abbreviated = _ABBREVIATION.search(text, max(0, match.start() - 8), match.start())
            found = not abbreviated and bool(_SENTENCE_START.match(text, following, following + 20))
        if found:
            yield end, following
