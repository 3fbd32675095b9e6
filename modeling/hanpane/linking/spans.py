"""Mending the tagger's spans, where a longer or shorter one is a name that resolves."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from hanpane.documents import Document, Identity, Mention
from hanpane.linking import fragments
from hanpane.linking.keys import LONGEST_NAME
from hanpane.linking.linker import Linker

_Span = tuple[int, int]

_BREAK = re.compile(r"\s*[\n\t]\s*")
_OPENING, _CLOSING = "([{", ")]}"
_BRACKET = re.compile(r"[()\[\]{}]")
_REST_OF_WORD = re.compile(rf"(?:[^\s/;]|(?<={fragments.DASH})\s(?!and |or |to ))*")
_START_OF_WORD = re.compile(rf"(?<![^\s/;])(?:[^\s/;]|(?<={fragments.DASH})\s)*\Z")
_MOST_WORDS = 4
# What a tagger takes in with a name: a label, a section's number, an amount, an adjective.
_STUCK_BEFORE = re.compile(
    r"\(\d+[a-z]?\)\s+|\d+[a-z]?(?:[.-]\d+)*[.:,]?\s+|(?:[a-z]*anolic|ethereal|aqueous|anhydrous|crude|[Dd]ry)\s+"
    r"|CAS\D{1,20}(?=\d)"
)
_STUCK_AFTER = re.compile(
    rf"(?<=[a-z]{{2}})(?:[\s,]*\(?\d{{1,3}}[a-z]{{0,2}}\)?|\s+\([IVX]*[a-z]?\)"
    rf"|{fragments.DASH}\s?[a-z]+(?:ed|ing|free))\Z"
)
_SYSTEMATIC = re.compile(rf"\d{fragments.DASH}|yl |[)\]]{fragments.DASH}?[a-z]")
_LOCANTS_BEFORE = re.compile(r"(?<![\w.])(?:\d\d?['′]?, ?)+\Z")


def mend_spans(linker: Linker, document: Document) -> Document:
    text, mentions = document.text, document.mentions
    if any("\n" in mention.text or "\t" in mention.text for mention in mentions):
        mentions = [piece for mention in mentions for piece in _lines(mention, text, linker)]
    found = linker.lookup_all(mention.text for mention in mentions)
    options = [
        [] if mention.evidence == "dictionary" else list(_options(text, mention, found[mention.text]))
        for mention in mentions
    ]
    found |= linker.lookup_all(text[start:end] for spans in options for start, end in spans)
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
    document.mentions = mended
    return document


def _lines(mention: Mention, text: str, linker: Linker) -> list[Mention]:
    """Part the names of a list or a table's row. A name that is only wrapped stays whole."""
    breaks = [gap.span() for gap in _BREAK.finditer(text, mention.start, mention.end)]
    if not breaks or mention.evidence == "dictionary":
        return [mention]
    starts, ends = [mention.start, *(end for _, end in breaks)], [*(start for start, _ in breaks), mention.end]
    lines = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    whole = linker.lookup(mention.text)
    # Two lines of a list can spell one name, "sodium" and "chloride", but a wrapped name does not fill its lines.
    is_list = text[mention.start - 1 : mention.start] in "\n" and (
        text[mention.end : mention.end + 1] in "\r\n" or not whole or whole.evidence == "parent"
    )
    cuts = [0]
    for number, (line, following) in enumerate(pairwise(lines), 1):
        gap = text[slice(*breaks[number - 1])]
        is_name = not line.endswith((*"-‐‑–,", "yl")) and linker.lookup(line)
        is_apart = is_name and (is_list or (not whole and linker.lookup(following)))
        is_apart = is_apart and not fragments.sure_continuation(f"{line} {following}", len(line), line[1:])
        if "\t" in gap or gap.count("\n") > 1 or is_apart:
            cuts.append(number)
    spans = [(starts[first], ends[last - 1]) for first, last in pairwise([*cuts, len(lines)])]
    return [replace(mention, start=start, end=end, text=text[start:end]) for start, end in spans if start < end]


def _options(text: str, mention: Mention, own: Identity | None) -> Iterator[_Span]:
    """Spans that the name may really have, the longest first."""
    starts, ends = _starts(text, mention, own), _ends(text, mention)
    if own and len(starts) == len(ends) == 1:
        return
    spans = sorted(((start, end) for start in starts for end in ends), key=lambda span: span[0] - span[1])
    for start, end in spans:
        for span in _trimmed(text, *_balanced(text, start, end)):
            is_shorter = span[0] >= mention.start and span[1] <= mention.end
            if span != (mention.start, mention.end) and span[1] - span[0] > 2 and not (own and is_shorter):
                yield span


def _starts(text: str, mention: Mention, own: Identity | None) -> list[int]:
    starts = [start := mention.start]
    for _ in range(_MOST_WORDS):
        earliest = max(0, start - LONGEST_NAME // 4)
        name = text[start : mention.end]
        if fragments.is_joined_before(text, start) or (
            not own and _unmatched(name)[1] and text[start - 1 : start].strip()
        ):
            word = _START_OF_WORD.search(text, earliest, start)
        elif fragments.has_word_before(text, start, name) or (not own and _unmatched(name)[1]):
            word = _START_OF_WORD.search(text, earliest, max(start - 1, 0))
        else:
            word = _LOCANTS_BEFORE.search(text, max(0, start - 12), start) if not own and name[0].isdigit() else None
        if not word or word.start() >= start:
            break
        # A bracket may close before the word starts, as in "mmol)(1-...".
        starts.append(start := word.start())
    return starts


def _ends(text: str, mention: Mention) -> list[int]:
    ends = [end := mention.end]
    for _ in range(_MOST_WORDS):
        name = text[mention.start : end]
        is_open = ("(" in name or "[" in name or "{" in name) and _unmatched(name)[0]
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


_AMIDE = re.compile(r" \S+(?:amide|ester)\b")


def _unmatched(name: str) -> tuple[list[int], list[int]]:
    """Where the brackets are that never close, and those that never opened."""
    opened: list[int] = []
    stray = []
    for bracket in _BRACKET.finditer(name):
        if bracket[0] in _OPENING:
            opened.append(bracket.start())
        elif opened:
            opened.pop()
        else:
            stray.append(bracket.start())
    return opened, stray


def _balanced(text: str, start: int, end: int) -> _Span:
    """Leave out the sentence's own punctuation and brackets at the two ends."""
    while start < end:
        opened, stray = _unmatched(text[start:end])
        if text[end - 1] in ' .,:;"”' or text.endswith(" +", start, end) or end - start - 1 in stray:
            end -= 1
        elif text[start] in '"“' or 0 in opened:
            start += 1
        elif (
            text[start] in _OPENING and text[end - 1] in _CLOSING and _unmatched(text[start + 1 : end - 1]) == ([], [])
        ):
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
    added = name.partition(mention.text)[2]
    return not added.endswith(("ate", "ide", "ite", "ium")) or bool(_SALT_SIGN.search(name))


_SALT_SIGN = re.compile(r"\d[-‐‑–]|yl |hydr(?:ate|o(?:chlor|brom|iod)ide)|ium |amide|oxide", re.IGNORECASE)


def _is_free(start: int, end: int, mentions: list[Mention], position: int) -> bool:
    """Whether a span would swallow no mention of the user's dictionary, and cut none in two."""
    for step in (-1, 1):
        other = position + step
        while 0 <= other < len(mentions) and mentions[other].start < end and start < mentions[other].end:
            if mentions[other].evidence == "dictionary" or mentions[other].start < start or mentions[other].end > end:
                return False
            other += step
    return True
