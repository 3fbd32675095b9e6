"""The stage that gives a user's dictionary the last word."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence

from hanpane.documents import Document, Identity, Mention
from hanpane.linking.dictionary import EVIDENCE, Action, Dictionary
from hanpane.linking.variants import salt_parents

_Span = tuple[int, int]

_CODE = re.compile(r"[A-Za-z]{1,6}\W?\d[\d,-]*[A-Za-z]?")
# LAB-17 is not the start of LAB-17-2, nor CP-47 that of CP-47,497.
_NUMBER_GOES_ON = re.compile(r"(?<=\d)[-‐‑.,]\d")
# "Compound 2" may be corrected where it is a mention, but most uses of a 2 are not one.
_LABEL = re.compile(r"\d{1,3}")
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(?<![^\s/,;])[^\s/,;]*$"), re.compile(r"[^\s/,;]*")
_LOCANT_OR_BRACKET = re.compile(r"[\d(\[{]")


class DictionaryStage:
    """Runs other stages between two applications of a dictionary.

    The first lets them build on its names, as in "foo glycol (FG)". The second overrules what they add or widen.
    """

    def __init__(
        self, dictionary: Dictionary, stages: Sequence[Callable[[Document], Document]], types: Sequence[str]
    ) -> None:
        self._dictionary, self._stages = dictionary, stages
        chemical = next((type for type in types if "chem" in type.lower()), types[0] if types else "")
        self._name_type = "TRIVIAL" if "TRIVIAL" in types else chemical
        self._code_type = "IDENTIFIER" if "IDENTIFIER" in types else self._name_type

    def prepare(self, names: Sequence[str]) -> None:
        for stage in self._stages:
            if prepare := getattr(stage, "prepare", None):
                prepare(names)

    def __call__(self, document: Document) -> Document:
        text = document.text
        found = {
            (start, end)
            for start, end in self._dictionary.names.find(text)
            if not (_NUMBER_GOES_ON.match(text, end) or _LABEL.fullmatch(text, start, end))
        }
        self._apply(document, found)
        applied = _outline(document)
        for stage in self._stages:
            document = stage(document)
        if _outline(document) != applied:
            self._apply(document, found)
        return document

    def _apply(self, document: Document, found: set[_Span]) -> None:
        meaning_of = self._dictionary.meaning_of
        others = [mention for mention in document.mentions if meaning_of(mention.text) is not Action.IGNORE]
        spans = found | {(mention.start, mention.end) for mention in others if meaning_of(mention.text)}
        if own := self._mentions_at(document.text, spans, others):
            ends = [mention.end for mention in own]
            others = [mention for mention in others if not _overlapping(mention.start, mention.end, own, ends)]
        document.mentions = sorted(own + others, key=lambda mention: mention.start)

    def _mentions_at(self, text: str, spans: Iterable[_Span], others: list[Mention]) -> list[Mention]:
        """Of names that overlap, the first is taken, and the longest of those that start together."""
        own: list[Mention] = []
        ends = [mention.end for mention in others]
        for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
            name = text[start:end]
            meaning = self._dictionary.meaning_of(name)
            if meaning in (None, Action.IGNORE) or (own and start < own[-1].end):
                continue
            other = _overlapping(start, end, others, ends)
            if other and (other.start, other.end) == (start, end):
                mention = other
            elif other and self._is_part_of(other, start, end, meaning is Action.LINK):
                continue
            else:
                type = self._code_type if _CODE.fullmatch(name) else self._name_type
                mention = Mention(start, end, name, type, ids=[])
            mention.score = 1.0
            if isinstance(meaning, Identity):
                mention.identify(meaning)
            own.append(mention)
        return own

    def _is_part_of(self, whole: Mention, start: int, end: int, has_no_identity: bool) -> bool:
        """Whether a name is only a piece of another compound's, as in "4-(aminomethyl)phenol" or "zinc oxide"."""
        if not (whole.start <= start and end <= whole.end):
            return False
        before = _JOINED_BEFORE.search(whole.text[: start - whole.start])
        after = _JOINED_AFTER.match(whole.text, end - whole.start)
        joined = (before[0] if before else "") + (after[0] if after else "")
        if joined.strip("()[]{}") and _LOCANT_OR_BRACKET.search(joined):
            return True
        name, lookup = whole.text[start - whole.start : end - whole.start], self._dictionary.linker.lookup
        if not ((known := lookup(whole.text)) and known.is_specific):
            return False
        return bool(joined.strip("®™") or has_no_identity or (name not in salt_parents(whole.text) and lookup(name)))


def _outline(document: Document) -> list[tuple[int, int, bool]]:
    return [(mention.start, mention.end, mention.evidence == EVIDENCE) for mention in document.mentions]


def _overlapping(start: int, end: int, mentions: list[Mention], ends: list[int]) -> Mention | None:
    position = bisect_right(ends, start)
    return mentions[position] if position < len(mentions) and mentions[position].start < end else None
