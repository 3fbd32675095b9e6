"""What readers share: joining parts into a document, and checking annotations against its text."""

import re
from collections.abc import Iterable

from hanpane.documents import Document, Mention, Section
from hanpane.formats.context import UNTYPED
from hanpane.formats.sources.source import Malformed, check_size

_ID_SEPARATOR = re.compile(r"[|;]|[,+](?=\s*(?:MESH:|OMIM:|[CD][0-9]{6}))")
_BARE_MESH_ID = re.compile(r"[CD](?:[0-9]{6}|[0-9]{9})")
_MAX_MENTION = 10_000
_NO_ID = "-1"
NOT_LINKED = "-"


def join_parts(document_id: str, parts: Iterable[tuple[str | None, str]]) -> Document:
    """Join (section name, text) pairs with newlines. Empty parts are left out, and neighbours of one name merge."""
    texts: list[str] = []
    sections: list[Section] = []
    start = 0
    for name, text in parts:
        if not text:
            continue
        end = start + len(text)
        check_size(end)
        if sections and sections[-1].name == name and sections[-1].end == start - 1:
            sections[-1].end = end
        elif name:
            sections.append(Section(start, end, name))
        texts.append(text)
        start = end + 1
    return Document(document_id, "\n".join(texts), sections=sections)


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
    return text.replace('"', " ").split()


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
