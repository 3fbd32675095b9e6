"""PubTator: `id|t|title`, `id|a|abstract`, then one tab-separated line for each mention."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from hanpane.documents import Document
from hanpane.formats.building import (
    NOT_LINKED,
    checked_mention,
    format_ids,
    parse_ids,
    parse_offset,
    shown,
    sort_mentions,
    title_and_abstract,
)
from hanpane.formats.context import UNTYPED, on_one_line
from hanpane.formats.sources.source import Malformed, Source

_PASSAGE = re.compile(r"([^|\t]*)\|([taTA])\|")


def read(source: Source) -> Iterator[Document]:
    document = None
    awaits_abstract = has_abstracts = False
    width = 0
    for raw in source.lines():
        line = raw.rstrip("\r\n")
        if passage := _PASSAGE.match(line):
            document_id, text = passage[1].strip(), line[passage.end() :]
            if passage[2] in "tT":
                if document:
                    yield sort_mentions(document)
                document, awaits_abstract = title_and_abstract(document_id, text, ""), True
            elif document and awaits_abstract and document.id == document_id:
                document, awaits_abstract = title_and_abstract(document_id, document.text, text), False
                has_abstracts = True
            else:
                raise Malformed(f"the abstract of {shown(document_id)} does not follow its title")
        elif line.strip():
            if not document:
                raise Malformed(f"expected a title line such as 'id|t|title', but found {shown(line)}")
            fields = line.split("\t")
            if raw == line and len(fields) == 5 < width and fields[1].isdecimal():
                raise Malformed("the last line has no identifier and no line end; the file is cut off")
            _add_annotation(document, fields, source.options.annotated)
            awaits_abstract, width = False, len(fields)
    if awaits_abstract and has_abstracts:
        raise Malformed("the last title has no abstract line; the file is cut off")
    if document:
        yield sort_mentions(document)


def _add_annotation(document: Document, fields: list[str], wanted: bool) -> None:
    if (
        len(fields) >= 3
        and not "".join(fields[5:]).strip()
        and fields[1][:1].isalpha()
        and fields[0].strip() == document.id
    ):
        return  # a relation, such as "227508 CID D008750 D007022"
    if len(fields) < 5:
        raise Malformed(f"expected id, start, end, text and type between tabs, but found {len(fields)} fields")
    if fields[0].strip() != document.id:
        raise Malformed(f"a mention of document {shown(fields[0])} stands under document {shown(document.id)}")
    if not wanted:
        return
    start, end = parse_offset(fields[1]), parse_offset(fields[2])
    mention = checked_mention(document.text, start, end, fields[3], fields[4].strip())
    mention.ids = parse_ids(fields[5]) if len(fields) > 5 else None
    document.mentions.append(mention)


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    for document in documents:
        document_id = on_one_line(document.id).replace("|", "_").strip() or "_"
        title, _, abstract = document.text.partition("\n")
        if not abstract or any(m.start <= len(title) < m.end for m in document.mentions):
            title, abstract = document.text, ""
        lines = [f"{document_id}|t|{on_one_line(title)}", f"{document_id}|a|{on_one_line(abstract)}"]
        for m in document.mentions:
            # Other readers skip a line whose last field is empty.
            ids = format_ids(m.ids) or NOT_LINKED
            fields = (document_id, str(m.start), str(m.end), m.text, m.type or UNTYPED, ids)
            lines.append("\t".join(map(on_one_line, fields)))
        out.write(("\n".join(lines) + "\n\n").encode())
