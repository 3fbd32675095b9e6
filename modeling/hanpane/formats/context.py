"""What writers share: where in its document a mention stands, and how it is shown."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from hanpane.documents import Document, Mention, Section

# Stands for the empty type, in formats that demand one.
UNTYPED = "Untyped"

_CHEMDNER_CLASSES = ("TRIVIAL", "SYSTEMATIC", "ABBREVIATION", "FORMULA", "FAMILY", "IDENTIFIER", "MULTIPLE", "NO CLASS")
_LINE_BREAK_OR_TAB = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def mentions_in_sections(document: Document) -> Iterator[tuple[Mention, Section | None]]:
    """Pair each mention with the section in which it starts."""
    sections = document.sections
    starts = [section.start for section in sections]
    for mention in document.mentions:
        index = bisect_right(starts, mention.start) - 1
        yield mention, sections[index] if index >= 0 and mention.start < sections[index].end else None


def on_one_line(text: str) -> str:
    """Put a space for each tab and line break, which keeps every offset."""
    return _LINE_BREAK_OR_TAB.sub(" ", text)


def marked_pieces(document: Document) -> Iterator[tuple[str, Mention | None]]:
    """Cut the whole text into mentions and what lies between. Where mentions overlap, the earlier keeps the text."""
    position = 0
    for mention in document.mentions:
        if mention.end > max(position, mention.start):
            yield document.text[position : mention.start], None
            yield document.text[max(position, mention.start) : mention.end], mention
            position = mention.end
    yield document.text[position:], None


class Palette(dict[str, int]):
    """Gives each class one of eight colours: CHEMDNER's always the same, and others in order of appearance."""

    def __missing__(self, type: str) -> int:
        self[type] = _CHEMDNER_CLASSES.index(type) if type in _CHEMDNER_CLASSES else len(self) % 8
        return self[type]
