"""Mending the tagger's spans, where a longer or shorter one is a name that resolves."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from hanpane.brackets import CLOSING, OPENING, unmatched
from hanpane.documents import Document, Identity, Mention
from hanpane.linking import fragments
from hanpane.linking.elements import ELEMENT_NAMES
from hanpane.linking.keys import LONGEST_NAME
from hanpane.linking.linker import Linker
from hanpane.linking.splitting import may_be_several, split_lines, split_names

_Span = tuple[int, int]

_REST_OF_WORD = re.compile(rf"(?:[^\s/;]|(?<={fragments.DASH})\s(?!and |or |to ))*")
_START_OF_WORD = re.compile(rf"(?<![^\s/;])(?:[^\s/;]|(?<={fragments.DASH})\s)*\Z")
_MOST_WORDS = 4
# What a tagger takes in with a name: a label, a section's number, an amount, an adjective.
_STUCK_BEFORE = re.compile(
    r"\(\d+[a-z]?\)\s+|\d+[a-z]?(?:[.-]\d+)*[.:,]?\s+|(?:[a-z]*anolic|ethereal|aqueous|anhydrous|crude|[Dd]ry)\s+"
    r"|CAS\D{1,20}(?=\d)|[\d.]+ ?(?:[mµμ]?M|N|%)\s+"
)
_STUCK_AFTER = re.compile(
    rf"(?<=[a-z]{{2}})(?:[\s,]*\(?\d{{1,3}}[a-z]{{0,2}}\)?|\s+\([IVX]*[a-z]?\)"
    rf"|{fragments.DASH}\s?[a-z]+(?:ed|ing|free))\Z"
)
_SYSTEMATIC = re.compile(rf"\d{fragments.DASH}|yl |[)\]]{fragments.DASH}?[a-z]")
_AMIDE = re.compile(r" \S+(?:amide|ester)\b")
_SALT_SIGN = re.compile(r"\d[-‐‑–]|yl |hydr(?:ate|o(?:chlor|brom|iod)ide)|ium |amide|oxide", re.IGNORECASE)
_LOCANTS_BEFORE = re.compile(r"(?<![\w.])(?:\d\d?['′]?, ?)+\Z")


class SpanMender:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker

    def prepare(self, names: Iterable[str]) -> None:
        """Resolve the names of many documents together, which is faster than each document's by themselves."""
        self._linker.lookup_all(names)

    def __call__(self, document: Document) -> Document:
        text, mentions = document.text, document.mentions
        if any("\n" in mention.text or "\t" in mention.text for mention in mentions):
            mentions = [piece for mention in mentions for piece in split_lines(mention, text, self._linker)]
        found = self._linker.lookup_all([mention.text for mention in mentions])
        if joined := {name for name, identity in found.items() if not identity and may_be_several(name)}:
            mentions = [
                piece
                for mention in mentions
                for piece in (split_names(mention, text, self._linker) if mention.text in joined else [mention])
            ]
            found = self._linker.lookup_all([mention.text for mention in mentions])
        options = [_options(text, mention, found[mention.text]) for mention in mentions]
        if any(options):
            found |= self._linker.lookup_all(text[start:end] for spans in options for start, end in spans)
            mentions = _mended(text, mentions, options, found)
        document.mentions = mentions
        return document


def _mended(
    text: str, mentions: list[Mention], options: list[list[_Span]], found: dict[str, Identity | None]
) -> list[Mention]:
    mended: list[Mention] = []
    for position, (mention, spans) in enumerate(zip(mentions, options, strict=True)):
        if mended and mention.start < mended[-1].end:
            continue
        for start, end in spans:
            if _is_better(text[start:end], mention, found) and _is_free(start, end, mentions, position):
                while mended and mended[-1].end > start:
                    mended.pop()
                mention = replace(mention, start=start, end=end, text=text[start:end])
                break
        mended.append(mention)
    return mended


def _options(text: str, mention: Mention, own: Identity | None) -> list[_Span]:
    """Spans that the name may really have, the longest first."""
    is_whole = own and not _has_loose_end(mention.text)
    is_clean = is_whole or mention.text.isalpha()
    if mention.evidence == "dictionary" or (is_clean and fragments.stands_alone(text, mention.start, mention.end)):
        return []
    wide = sorted(product(_starts(text, mention, own), _ends(text, mention)), key=lambda span: span[0] - span[1])
    return [
        (start, end)
        for span in (wide if len(wide) > 1 or not is_whole else ())
        for start, end in _trimmed(text, *_balanced(text, *span))
        if end - start > 2
        and (start < mention.start or end > mention.end or (not is_whole and text[start:end] != mention.text))
    ]


def _has_loose_end(name: str) -> bool:
    """The index overlooks a quotation mark or a stray bracket, but it is no part of the name."""
    return name[0] in '"“' or name[-1] in "”" or (name[-1] in CLOSING and len(name) - 1 in unmatched(name)[1])


def _starts(text: str, mention: Mention, own: Identity | None) -> list[int]:
    starts = [start := mention.start]
    for _ in range(_MOST_WORDS):
        earliest = max(0, start - LONGEST_NAME // 4)
        name = text[start : mention.end]
        if fragments.is_joined_before(text, start) or (
            not own and unmatched(name)[1] and text[start - 1 : start].strip()
        ):
            word = _START_OF_WORD.search(text, earliest, start)
        elif (
            fragments.has_word_before(text, start, name)
            or fragments.may_follow_base(text, start, name)
            or (not own and unmatched(name)[1])
        ):
            word = _START_OF_WORD.search(text, earliest, max(start - 1, 0))
        else:
            word = _LOCANTS_BEFORE.search(text, max(0, start - 12), start) if not own and name[0].isdigit() else None
        if not word or word.start() >= start:
            break
        starts.append(start := word.start())
    return starts


def _ends(text: str, mention: Mention) -> list[int]:
    ends = [end := mention.end]
    # In "2 N acid", a letter starts no name.
    for _ in range(0 if len(mention.text) == 1 and text.startswith(" acid", end) else _MOST_WORDS):
        name = text[mention.start : end]
        is_open = ("(" in name or "[" in name or "{" in name) and unmatched(name)[0]
        if (
            fragments.is_joined_after(text, end)
            or is_open
            or (name.endswith("acid") and text.startswith((" (", " ["), end) and _AMIDE.match(text, end))
        ):
            further = _REST_OF_WORD.match(text, end + text.startswith(" ", end), end + LONGEST_NAME // 4).end()  # type: ignore[union-attr]
        else:
            further = (
                fragments.sure_continuation(text, end, name) or fragments.possible_continuation(text, end, name) or end
            )
        if further <= end:
            break
        ends.append(end := further)
    return ends


def _balanced(text: str, start: int, end: int) -> _Span:
    """Leave out the sentence's own punctuation and brackets at the two ends."""
    while start < end:
        opened, stray = unmatched(text[start:end])
        if text[end - 1] in ' .,:;"”' or text.endswith(" +", start, end) or end - start - 1 in stray:
            end -= 1
        elif text[start] in '"“' or 0 in opened:
            start += 1
        elif text[start] in OPENING and text[end - 1] in CLOSING and unmatched(text[start + 1 : end - 1]) == ([], []):
            start, end = start + 1, end - 1
        else:
            break
    return start, end


def _trimmed(text: str, start: int, end: int) -> Iterator[_Span]:
    yield start, end
    before = _STUCK_BEFORE.match(text, start, end)
    after = _STUCK_AFTER.search(text, max(start, end - fragments.REACH), end)
    # A number is part of many trivial names: "polysorbate 80", "rhodamine 123".
    if (
        after
        and not (after[0][-1].isalpha() and len(after[0]) > 5)
        and not _SYSTEMATIC.search(text, start, after.start())
    ):
        after = None
    if after:
        yield start, after.start()
    if before:
        yield before.end(), end
    if before and after:
        yield before.end(), after.start()


def _is_better(name: str, mention: Mention, found: dict[str, Identity | None]) -> bool:
    if not (identity := found[name]):
        return False
    own = found[mention.text]
    if not own or not own.smiles or identity.evidence == "name":
        return True
    # OPSIN makes a salt of any two names, and "glucose lactate" is more likely a list.
    first, _, rest = name.lower().partition(" ")
    return not rest.endswith(("ate", "ide", "ite", "ium")) or first in ELEMENT_NAMES or bool(_SALT_SIGN.search(name))


def _is_free(start: int, end: int, mentions: list[Mention], position: int) -> bool:
    """Whether a span would swallow no mention of the user's dictionary, and cut none in two."""
    for step in (-1, 1):
        other = position + step
        while 0 <= other < len(mentions) and mentions[other].start < end and start < mentions[other].end:
            if mentions[other].evidence == "dictionary" or mentions[other].start < start or mentions[other].end > end:
                return False
            other += step
    return True
