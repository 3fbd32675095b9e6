"""What writers share: where in its document a mention stands, and text made fit for one line."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from hanpane.documents import Document, Mention, Section

# Stands for the empty type, in formats that demand one.
UNTYPED = "Untyped"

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
