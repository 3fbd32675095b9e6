"""Which of a document's line ends no name crosses."""

import re
from itertools import pairwise

from hanpane.documents import Block, Document, Section

# Text that was wrapped to fit a page or a screen has no longer line. There a line end may lie inside a name.
_WIDEST_WRAPPED_LINE = 150
_LINE_END = re.compile(r"\n(?<![-‐]\n)")


def with_breaks(document: Document) -> str:
    """The text with a tab, which no mention crosses, for each newline that ends a paragraph, row, block or section."""
    text, sections, blocks = document.text, document.sections, document.blocks
    parts: list[Section | Block] = [*sections, *blocks]
    edges = {edge for part in parts for edge in (part.start - 1, part.end)}
    # A name can go on over the end of a page.
    edges -= {above.end for above, below in pairwise(sections) if above.name == below.name and above.page != below.page}
    unwrapped = (s for s in sections if max(map(len, text[s.start : s.end].split("\n"))) > _WIDEST_WRAPPED_LINE)
    parts = [*unwrapped, *(block for block in blocks if block.kind == "table")]
    for part in parts:
        edges.update(match.start() for match in _LINE_END.finditer(text, part.start, part.end))
    cuts = sorted(edge for edge in edges if text[edge : edge + 1] == "\n")
    return "\t".join(text[start + 1 : end] for start, end in pairwise([-1, *cuts, len(text)])) if cuts else text
