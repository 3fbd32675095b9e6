"""BioC XML."""

import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from lxml import etree

from hanpane.documents import Document
from hanpane.formats.annotated.bioc_model import COLLECTION, from_bioc, to_bioc
from hanpane.formats.sources.source import Source
from hanpane.formats.sources.xml_records import Element, exact_text, local_name, read_elements

_NESTED = {"passage": "passages", "sentence": "sentences", "annotation": "annotations"}
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read(source: Source) -> Iterator[Document]:
    for element in read_elements(source, ("document",), ("collection",)):
        yield from_bioc(_as_record(element), source.options.annotated)


def _as_record(element: Element) -> dict[str, Any]:
    record: dict[str, Any] = {"infons": {}, "locations": []} | {key: [] for key in _NESTED.values()}
    for child in element:
        tag = local_name(child)
        if tag in _NESTED:
            record[_NESTED[tag]].append(_as_record(child))
        elif tag == "infon":
            record["infons"][child.get("key", "")] = exact_text(child).strip()
        elif tag == "location":
            record["locations"].append(dict(child.attrib))
        elif tag in ("id", "offset", "text"):
            record[tag] = exact_text(child) if tag == "text" else exact_text(child).strip()
    return record


def write(documents: Iterable[Document], out: IO[bytes]) -> None:
    header = "".join(f"<{key}>{value}</{key}>" for key, value in COLLECTION.items())
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE collection SYSTEM "BioC.dtd">\n')
    out.write(f"<collection>{header}\n".encode())
    for document in documents:
        record = to_bioc(document)
        element = etree.Element("document")
        _add(element, "id", record["id"])
        for passage in record["passages"]:
            holder = _add_with_infons(element, "passage", passage)
            _add(holder, "offset", str(passage["offset"]))
            _add(holder, "text", passage["text"])
            for annotation in passage["annotations"]:
                child = _add_with_infons(holder, "annotation", annotation)
                child.set("id", annotation["id"])
                etree.SubElement(child, "location", {k: str(v) for k, v in annotation["locations"][0].items()})
                _add(child, "text", annotation["text"])
        out.write(etree.tostring(element, encoding="utf-8", pretty_print=True))
    out.write(b"</collection>\n")


def _add(parent: Element, tag: str, text: str, **attributes: str) -> None:
    # A space for each character that XML forbids keeps every offset.
    etree.SubElement(parent, tag, attributes).text = _FORBIDDEN.sub(" ", text)


def _add_with_infons(parent: Element, tag: str, record: dict[str, Any]) -> Element:
    element = etree.SubElement(parent, tag)
    for key, value in record["infons"].items():
        _add(element, "infon", value, key=key)
    return element
