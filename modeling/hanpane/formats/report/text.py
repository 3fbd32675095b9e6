"""A document's text as headings, paragraphs and tables, with its mentions marked."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from html import escape
from itertools import groupby

from markupsafe import Markup

from hanpane.documents import Block, Document, Section
from hanpane.formats.context import Palette

_HEADINGS = {"title": "h3", "heading": "h4"}
_LINE = re.compile(r"[^\n]+")
_CELL = re.compile(r"(?:^|(?<=\t))[^\t]*")
# A line that stops in mid-sentence at about a page's width was only wrapped, and its paragraph goes on.
_PARAGRAPH = re.compile(r"(?:[^\n]{40,130}(?<![.!?:])(?<![.!?:]\r)\n(?![ \t\r]*\n))*+[^\n]*")
# The browser lays out only the parts near the screen, so a long document opens as fast as a short one.
_PART_LENGTH = 8000


class MarkedText:
    """One pass over a document. Its marks are numbered from `first_number`; one cut by a boundary repeats its own."""

    def __init__(self, document: Document, first_number: int, palette: Palette) -> None:
        self.document, self.first_number, self.palette = document, first_number, palette
        self.text = document.text
        self.next_mention = 0

    def html(self) -> Markup:
        parts = groupby(self._elements(), key=lambda element: element[0] // _PART_LENGTH)
        html = "".join(f'<div class="part">{"".join(html for _, html in part)}</div>' for _, part in parts)
        return Markup(html + self._marked(len(self.text), len(self.text) + 1))

    def _elements(self) -> Iterator[tuple[int, str]]:
        blocks = {block.start: block for block in self._blocks()}
        sections = {section.start: section for section in self.document.sections}
        cuts = sorted({*blocks, *sections, len(self.text)})
        start, previous = 0, None
        while start < len(self.text):
            block = blocks.get(start)
            if section := sections.get(start):
                if label := _label(section, previous, headed=bool(block and block.kind in _HEADINGS)):
                    # As an attribute, the label is no part of the text that the curator selects and searches.
                    yield start, f'<h4 class="section" data-label="{escape(label)}"></h4>'
                previous = section
            end = block.end if block else cuts[bisect_left(cuts, start + 1)]
            if block and block.kind == "table":
                yield start, self._table(start, end)
            elif block:
                yield start, self._element(_HEADINGS.get(block.kind, "p"), start, end)
            else:
                for paragraph in _PARAGRAPH.finditer(self.text, start, end):
                    if paragraph[0].strip():
                        yield paragraph.start(), self._element("p", *paragraph.span())
            start = end

    def _blocks(self) -> list[Block]:
        titles = [Block(part.start, part.end, "title") for part in self.document.sections if part.name == "title"]
        return [block for block in (*titles, *self.document.blocks) if block.start < block.end]

    def _table(self, start: int, end: int) -> str:
        rows = []
        for line in _LINE.finditer(self.text, start, end):
            spans = [(line.start() + cell.start(), line.start() + cell.end()) for cell in _CELL.finditer(line[0])]
            if line[0][:1] != "\t" and "\t" not in line[0].rstrip():  # A subheading or a footnote.
                rows.append(f'<tr><td colspan="{len(spans)}">{self._marked(*line.span())}</td>\n</tr>')
            else:
                rows.append(f"<tr>{''.join(self._element('td', *span) for span in spans)}</tr>")
        return f'<div class="grid"><table>{"".join(rows)}</table></div>'

    def _element(self, tag: str, start: int, end: int) -> str:
        return f"<{tag}>{self._marked(start, end)}</{tag}>\n"

    def _marked(self, start: int, end: int) -> str:
        """Where mentions overlap, the earlier keeps the text. Each gets a mark, if need be an empty one."""
        pieces, mentions = [], self.document.mentions
        while self.next_mention < len(mentions) and (mention := mentions[self.next_mention]).start < end:
            left = max(start, mention.start)
            right = max(left, min(end, mention.end))
            tag = f'<mark class="c{self.palette[mention.type]}" data-mention="{self.first_number + self.next_mention}">'
            pieces += [escape(self.text[start:left]), tag, escape(self.text[left:right]), "</mark>"]
            start = right
            if mention.end > end:
                break
            self.next_mention += 1
        return "".join(pieces) + escape(self.text[start:end])


def _label(section: Section, previous: Section | None, headed: bool) -> str:
    """What is new at this section, and not said already by a heading of the text's own."""
    name = section.name if not headed and not (previous and previous.name == section.name) else None
    page = f"page {section.page}" if section.page and not (previous and previous.page == section.page) else None
    return " · ".join(filter(None, (name, page)))
