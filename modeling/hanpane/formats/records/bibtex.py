"""BibTeX and BibLaTeX: the title and abstract of each entry, without their TeX."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser.model import DuplicateBlockKeyBlock, DuplicateFieldKeyBlock, Entry, ParsingFailedBlock

from hanpane.documents import Document
from hanpane.formats.articles.markup import tidy
from hanpane.formats.articles.scripts import CONTROL
from hanpane.formats.articles.tex import from_tex
from hanpane.formats.building import find_doi, iso_date
from hanpane.formats.records.columns import kept_fields, reference
from hanpane.formats.records.json_values import MAX_JSON_SIZE
from hanpane.formats.sources.source import Malformed, Source

# It would log each fault that is raised below, and each repeated key, which is none here.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)
_TEX = re.compile(r"[\\{}$~]|--")


def read(source: Source) -> Iterator[Document]:
    library = bibtexparser.parse_string(source.text(MAX_JSON_SIZE))
    count = 0
    for block in library.blocks:
        source.number = (block.start_line or 0) + 1
        entry = (
            block.ignore_error_block if isinstance(block, DuplicateBlockKeyBlock | DuplicateFieldKeyBlock) else block
        )
        if isinstance(entry, ParsingFailedBlock):
            raise Malformed("this entry has a brace or quote that never closes, or lacks a comma; it may be cut off")
        if isinstance(entry, Entry):
            count += 1
            yield _document(entry, str(count), source, is_enclosed=entry is not block)
    if not count and library.blocks:
        raise Malformed("found no entry; one begins as '@article{key,' does")


def _document(entry: Entry, number: str, source: Source, is_enclosed: bool) -> Document:
    fields = {field.key.lower(): str(field.value) for field in entry.fields}

    def text(name: str) -> str:
        value = fields.get(name.lower(), "")
        value = CONTROL.sub(" ", value[1:-1] if is_enclosed and value[:1] == '"' else value)
        return tidy(from_tex(value) if _TEX.search(value) else value)

    doi, date = find_doi(re.sub(r"[\\{}]", "", fields.get("doi", ""))), iso_date(text("date") or text("year"))
    return kept_fields(
        reference(entry.key or number, text("title"), text("abstract"), doi=doi, date=date), source.options, text
    )
