"""What readers share: joining parts into a document, and checking annotations against its text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from hanpane.documents import Block, Document, Mention, Section
from hanpane.formats.context import UNTYPED
from hanpane.formats.sources.source import Malformed, check_size

_ID_SEPARATOR = re.compile(r"[|;]|[,+](?=\s*(?:MESH:|OMIM:|[CD][0-9]{6}))")
_BARE_MESH_ID = re.compile(r"[CD](?:[0-9]{6}|[0-9]{9})")
REFERENCES_HEADING = re.compile(
    r"(?i)[\d. ]*(?:(?:notes and )?references(?: and notes| cited)?|bibliography|literature cited):?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = re.compile(rf"\b(?:{'|'.join(_MONTHS)})", re.IGNORECASE | re.ASCII)
_YEAR_FIRST = re.compile(r"\s*([12]\d{3})(?:(\d\d)(\d\d)|[-/. ](\d\d?)(?!\d)(?:[-/. ](\d\d?))?)", re.ASCII)
_YEAR, _DAY = re.compile(r"\b[12]\d{3}\b", re.ASCII), re.compile(r"\b\d\d?\b", re.ASCII)
_DOI = re.compile(r"\b10\.\d{4,9}/\S+")
_MAX_MENTION = 10_000
_NO_ID = "-1"
NOT_LINKED = "-"


class Part(NamedTuple):
    """Whole lines of a document, with the name of their section and, unless they are paragraphs, their `Block` kind."""

    name: str | None
    text: str
    kind: str | None = None

    def is_under(self, heading: re.Pattern[str]) -> bool:
        return any(map(heading.fullmatch, (self.name or "").split(" / ")))


def join_parts(document_id: str, parts: Iterable[Part | tuple[str | None, str]], **metadata: str | None) -> Document:
    """Join the texts with newlines. Empty parts and metadata are left out, and neighbours of one name merge."""
    texts: list[str] = []
    sections: list[Section] = []
    blocks: list[Block] = []
    start = 0
    for name, text, *kind in parts:
        if not text:
            continue
        end = start + len(text)
        check_size(end)
        if sections and sections[-1].name == name and sections[-1].end == start - 1:
            sections[-1].end = end
        elif name:
            sections.append(Section(start, end, name))
        if kind and kind[0]:
            blocks.append(Block(start, end, kind[0]))
        texts.append(text)
        start = end + 1
    stated = {key: value for key, value in metadata.items() if value}
    return Document(document_id, "\n".join(texts), sections=sections, metadata=stated, blocks=blocks)


def without_references(parts: list[Part]) -> list[Part]:
    return [part for part in parts if not part.is_under(REFERENCES_HEADING)]


def iso_date(text: str) -> str:
    """Give "2016-09-26", or as much of it as is sure: of 01/02/2016, only the year."""
    if match := _YEAR_FIRST.match(text):
        year, month, day = match[1], match[2] or match[4], match[3] or match[5]
    elif match := _YEAR.search(text):
        named, number = _MONTH_NAME.search(text), _DAY.search(text)
        year, month, day = match[0], named and str(_MONTHS.index(named[0].lower()) + 1), number and number[0]
    else:
        return ""
    if not month or not 1 <= int(month) <= 12:
        return year
    return f"{year}-{month:0>2}-{day:0>2}" if day and 1 <= int(day) <= 31 else f"{year}-{month:0>2}"


def find_doi(text: str) -> str:
    match = _DOI.search(text)
    return match[0].rstrip(".,;") if match else ""


def title_and_abstract(document_id: str, title: str, abstract: str) -> Document:
    """Join the two so that the abstract starts at `len(title) + 1`, even after an empty title."""
    if title or not abstract:
        return join_parts(document_id, [("title", title), ("abstract", abstract)])
    return Document(document_id, "\n" + abstract, sections=[Section(1, len(abstract) + 1, "abstract")])


def parse_offset(value: object) -> int:
    if type(value) is int:
        return value
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 20:
        return int(value.strip())
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    raise Malformed(f"the offset {shown(value)} is not a whole number")


def checked_mention(text: str, start: int, end: int, stated: object, type: str) -> Mention:
    """Make the mention at `text[start:end]`, which must agree with the `stated` text unless that is None."""
    # CHEMDNER's test set has four empty mentions, which its published count includes.
    if not 0 <= start <= end <= len(text) or (start == end and stated != ""):
        raise Malformed(f"the offsets {start} to {end} are no span of the text, which has {len(text)} characters")
    if end - start > _MAX_MENTION:
        raise Malformed(f"the mention at {start} to {end} is over the limit of {_MAX_MENTION:,} characters")
    found = text[start:end]
    if stated is not None and stated != found and _comparable(str(stated)) != _comparable(found):
        raise Malformed(f"the mention at {start} to {end} is given as {shown(stated)}, but the text has {shown(found)}")
    return Mention(start, end, found, "" if type == UNTYPED else type)


def _comparable(text: str) -> list[str]:
    # Line formats write a space for a tab or line break, and PubTator corpora one for a double quote.
    # Annotators' tools also change the letter case.
    return text.replace('"', " ").casefold().split()


def sort_mentions(document: Document) -> Document:
    document.mentions.sort(key=lambda mention: (mention.start, mention.end))
    return document


def parse_ids(field: str | None) -> list[str] | None:
    """Read identifiers: None for "" or "-", [] for "-1", and one entry for each part of "D014786|D006311"."""
    if not field or field.strip() in ("", NOT_LINKED):
        return None
    parts = (part.strip() for part in _ID_SEPARATOR.split(field))
    return [
        f"MESH:{part}" if _BARE_MESH_ID.fullmatch(part) else part
        for part in parts
        if part not in ("", NOT_LINKED, _NO_ID)
    ]


def format_ids(ids: list[str] | None) -> str:
    """The inverse of `parse_ids`."""
    return "" if ids is None else "|".join(ids) or _NO_ID


def shown(value: object) -> str:
    """Quote a piece of the input for an error message: short, on one line, and without control characters."""
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return repr(value[:60] + "…" if isinstance(value, str) and len(value) > 60 else value)
