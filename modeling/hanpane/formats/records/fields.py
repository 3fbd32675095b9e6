"""Documents as plain dictionaries: the rows of JSON Lines, and of Parquet files that are laid out alike."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from hanpane.documents import IDENTITY_DETAILS, Block, Document, Mention, Section
from hanpane.formats.building import checked_mention, parse_offset, shown, sort_mentions
from hanpane.formats.context import mentions_in_sections
from hanpane.formats.records.columns import ROWS_AHEAD, as_text, find_layout, no_text
from hanpane.formats.records.tokens import TOKENS_FIELD, from_tokens
from hanpane.formats.sources.source import Malformed, Source, UnknownKind

ANNOTATION_FIELDS = ("mentions", "spans", "sections")
WORDS_FIELD = "words"


def read_records(
    source: Source, records: Iterable[Any], *, is_table: bool = False, tag_names: dict[str, list[str]] | None = None
) -> Iterator[Document]:
    """`tag_names` says, for each field of numbered tags, what the numbers stand for."""
    options = source.options
    layout_of = lru_cache(maxsize=64)(lambda names: find_layout(names, options, needs_text=False))
    if is_table and (first := list(islice(records := iter(records), ROWS_AHEAD))):
        layout_of(tuple(first[0])).look_for_prose(list(row.values()) for row in first)
        records = chain(first, records)
    for count, record in enumerate(records, 1):
        if is_table:
            source.unit, source.number = "row", count
        if not isinstance(record, dict):
            raise UnknownKind(f'expected an object such as {{"id": "1", "text": "…"}}, but found {shown(record)}')
        names, values = tuple(record), list(record.values())
        layout = layout_of(names)
        has_offsets = any(name in record for name in ANNOTATION_FIELDS)
        has_words = isinstance(record.get(TOKENS_FIELD), list) and not has_offsets and not options.columns
        if has_words and (options.annotated or not layout.parts):
            document = from_tokens(record, layout.id_of(values, str(count)), tag_names or {}, options.annotated)
            layout.describe(document, values)
            yield document
            continue
        layout.look_for_prose([values])
        if not layout.parts:
            raise no_text(names)
        if "text" not in record or options.columns or (is_table and not has_offsets):
            document = layout.document(values, str(count))
        elif has_offsets and (record["text"] or options.annotated):
            document = Document(layout.id_of(values, str(count)), as_text(record["text"]))
            layout.describe(document, values)
        else:
            document = layout.document(values, str(count), as_given=names.index("text"))
        if "mentions" in record and not options.columns:
            _restore(document, record)
        if options.annotated:
            document.mentions = _mentions(record, document.text)
            sort_mentions(document)
        if not options.columns:
            document.words = _words(record.get(WORDS_FIELD), document.text)
        yield document


def _restore(document: Document, record: dict[str, Any]) -> None:
    """Take back what `to_record` wrote beside the mentions."""
    if record.get("sections"):
        spans = _stretches(record, "sections", len(document.text))
        document.sections = [Section(*span, field(row, "name", str), field(row, "page", int)) for span, row in spans]
    if record.get("blocks"):
        spans = _stretches(record, "blocks", len(document.text))
        document.blocks = [Block(*span, field(row, "kind", str) or "") for span, row in spans]
    if isinstance(metadata := record.get("metadata"), dict):
        document.metadata |= {key: value for key, value in metadata.items() if isinstance(value, str)}


def to_record(document: Document) -> dict[str, Any]:
    mentions = []
    for mention, section in mentions_in_sections(document):
        row: dict[str, Any] = {"start": mention.start, "end": mention.end, "text": mention.text, "type": mention.type}
        if mention.score is not None:
            row["score"] = mention.score
        if mention.ids is not None:
            row["ids"] = mention.ids
        for key in IDENTITY_DETAILS:
            if (value := getattr(mention, key)) is not None:
                row[key] = value
        if section:
            _add_place(row, "section", section)
        mentions.append(row)
    record: dict[str, Any] = {"id": document.id, "text": document.text, "mentions": mentions}
    if document.sections:
        record["sections"] = [_add_place({"start": s.start, "end": s.end}, "name", s) for s in document.sections]
    if document.blocks:
        record["blocks"] = [{"start": b.start, "end": b.end, "kind": b.kind} for b in document.blocks]
    if document.metadata:
        record["metadata"] = document.metadata
    return record


def _add_place(row: dict[str, Any], name_key: str, section: Section) -> dict[str, Any]:
    if section.name is not None:
        row[name_key] = section.name
    if section.page is not None:
        row["page"] = section.page
    return row


def field(record: Any, key: str, kind: Any) -> Any:
    """Return an optional field of a JSON object, having checked its type."""
    if not isinstance(record, dict):
        raise Malformed(f'expected an object with "{key}", but found {shown(record)}')
    value = record.get(key)
    if value is not None and not isinstance(value, kind):
        raise Malformed(f'"{key}" cannot be {shown(value)}')
    return value


def _mentions(record: dict[str, Any], text: str) -> list[Mention]:
    if (mentions := field(record, "mentions", list)) is not None:
        return [_mention(row, text) for row in mentions]
    if (spans := field(record, "spans", list)) is not None:
        return [_span(row, text) for row in spans]
    raise Malformed('this record has no "mentions" or "spans"; a text without any names needs "mentions": []')


def _mention(row: Any, text: str) -> Mention:
    kind = field(row, "type", str) or field(row, "label", str) or ""
    mention = checked_mention(text, parse_offset(row.get("start")), parse_offset(row.get("end")), row.get("text"), kind)
    mention.score, mention.ids = field(row, "score", int | float), field(row, "ids", list)
    if not all(isinstance(identifier, str) for identifier in mention.ids or ()):
        raise Malformed('"ids" must be a list of strings')
    for key in IDENTITY_DETAILS:
        setattr(mention, key, field(row, key, str))
    return mention


def _span(row: Any, text: str) -> Mention:
    match row:
        case [start, end]:
            return checked_mention(text, parse_offset(start), parse_offset(end), None, "")
        case [start, end, str(kind)]:
            return checked_mention(text, parse_offset(start), parse_offset(end), None, kind)
        case dict():
            return _mention(row, text)
    raise Malformed('each of "spans" must be [start, end] or [start, end, type]')


def _words(rows: Any, text: str) -> list[tuple[int, int]] | None:
    """The [start, end] pairs of a pre-split corpus. A field of that name in any other shape is somebody else's."""
    if not (isinstance(rows, list) and rows and all(isinstance(row, list) and len(row) == 2 for row in rows)):
        return None
    edges = [edge for row in rows for edge in row]
    if not all(isinstance(edge, int) for edge in edges):
        return None
    if any(start >= end for start, end in rows) or any(a > b for a, b in pairwise([0, *edges, len(text)])):
        raise Malformed('"words" must be [start, end] pairs that are in order and inside the text')
    return [(start, end) for start, end in rows]


def _stretches(record: dict[str, Any], key: str, length: int) -> Iterator[tuple[tuple[int, int], dict[str, Any]]]:
    position = 0
    for row in field(record, key, list):
        start, end = (parse_offset(field(row, edge, object)) for edge in ("start", "end"))
        if not position <= start <= end <= length:
            raise Malformed(f"the {key[:-1]} from {start} to {end} is out of order or outside the text")
        yield (start, end), row
        position = end
