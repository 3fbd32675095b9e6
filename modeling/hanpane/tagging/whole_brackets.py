"""Mending a mention that has half of a pair of brackets. The network cannot count them in a long name."""

import re

from hanpane.brackets import CLOSING, OPENING, unmatched
from hanpane.documents import Document

# A bracket that stands against the name, or that opens its stereo marks: "(6R, " before "7R)-...".
_OPENED_BEFORE = re.compile(r"[(\[{](?:\d*[a-z]?['′]?[RSEZ]\*?, ?)*\Z")
_REACH = 40


def close_brackets(document: Document) -> Document:
    text, mentions = document.text, document.mentions
    for number, mention in enumerate(mentions):
        if not mention.text.isalnum():
            floor = mentions[number - 1].end if number else 0
            ceiling = mentions[number + 1].start if number + 1 < len(mentions) else len(text)
            mention.start, mention.end = _whole(text, mention.start, mention.end, floor, ceiling)
            mention.text = text[mention.start : mention.end]
    return document


def _whole(text: str, start: int, end: int, floor: int, ceiling: int) -> tuple[int, int]:
    if end - start > 1 and text[start] == "“" and "”" not in text[start:end]:
        start += 1
    opened, stray = unmatched(text[start:end])
    # A bracket at the very edge of the mention is the sentence's own.
    if stray and 0 < stray[-1] == end - start - 1:
        end, stray = end - 1, stray[:-1]
    if opened and opened[0] == 0 and end - start > 1:
        return start + 1, end
    for place in [start + place for place in stray]:
        before = _OPENED_BEFORE.search(text, max(start - _REACH, floor), start)
        if not before or before[0][0] != OPENING[CLOSING.index(text[place])]:
            break
        start = before.start()
    while opened and end < ceiling and text[end] in CLOSING:
        end, opened = end + 1, opened[:-1]
    return start, end
