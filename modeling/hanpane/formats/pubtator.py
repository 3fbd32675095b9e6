"""PubTator: `id|t|title`, `id|a|abstract`, then one tab-separated line for each mention."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from hanpane.documents import Document
from hanpane.formats.building import (
    checked_mention,
    format_ids,
    parse_ids,
    parse_offset,
    shown,
    sort_mentions,
    title_and_abstract,
)
from hanpane.formats.context import UNTYPED, on_one_line
from hanpane.formats.source import Malformed, Source

_PASSAGE = re.compile(r"([^|\t]*)\|([taTA])\|")


def read(source: Source) -> Iterator[Document]:
    document = None
    awaits_abstract = False
    for line in source.lines():
        line = line.rstrip("\r\n")
        if passage := _PASSAGE.match(line):
            document_id, text = passage[1].strip(), line[passage.end() :]
            if passage[2] in "tT":
                if document:
                    yield sort_mentions(document)
                document, awaits_abstract = title_and_abstract(document_id, text, ""), True
            elif document and awaits_abstract and document.id == document_id:
                document, awaits_abstract = title_and_abstract(document_id, document.text, text), False
            else:
                raise Malformed(f"the abstract of {shown(document_id)} does not follow its title")
        elif line.strip():
            if not document:
                raise Malformed(f"expected a title line such as 'id|t|title', but found {shown(line)}")
            _add_annotation(document, line)
            awaits_abstract = False
    if document:
        yield sort_mentions(document)


def _add_annotation(document: Document, line: str) -> None:
    fields = line.split("\t")
    if len(fields) >= 4 and fields[1][:1].isalpha() and not fields[2].isdecimal():
        return  # a relation
    if len(fields) >= 4 and fields[1][:1].isalpha() and len(fields) <= 5:
        return  # a relation between genes, whose ids are numbers
    if len(fields) < 5:
        raise Malformed(f"expected id, start, end, text and type between tabs, but found {shown(line)}")
    if fields[0].strip() != document.id:
        raise Malformed(f"a mention of document {shown(fields[0])} stands under document {shown(document.id)}")
    kind = fields[4].strip()
    start, end = parse_offset(fields[1]), parse_offset(fields[2])
    mention = checked_mention(document.text, start, end, fields[3], "" if kind == UNTYPED else kind)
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
            fields = (document_id, str(m.start), str(m.end), m.text, m.type or UNTYPED, format_ids(m.ids))
            lines.append("\t".join(map(on_one_line, fields)))
        out.write(("\n".join(lines) + "\n\n").encode())
