"""Word's .docx, turned into the HTML that the flattener reads. Tracked changes count as accepted."""

import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from hanpane.documents import Document
from hanpane.formats.articles.markup import flatten
from hanpane.formats.building import Part, join_parts, without_references
from hanpane.formats.sources.archives import zip_of
from hanpane.formats.sources.source import Malformed, Source
from hanpane.formats.sources.xml_records import Element, local_name, parse_xml

_TAGS = {"tbl": "table", "tr": "tr", "txbxContent": "fn", "footnote": "p", "endnote": "p", "sub": "sub", "sup": "sup"}
_PROPERTIES = ("pPr", "rPr", "tblPr", "tblPrEx", "tblGrid", "trPr", "tcPr", "sdtPr", "sectPr")
_SKIPPED = frozenset(("del", "moveFrom", "instrText", "Fallback", *_PROPERTIES))
# Each join copies the text so far.
_LONGEST_JOIN = 1000
# Older documents write α as an "a" in the Symbol font.
_SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ¢²°±´×·®£³ºÒâÔä",
    "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ′″°±×·•→≤≥≡®®™™",
)


class _Style(NamedTuple):
    name: str
    script: str | None


def read(source: Source) -> Iterator[Document]:
    with source.seekable() as file, zip_of(file, source, whole=True) as package:
        body, styles, *notes = (
            _part(package, name, source) for name in ("document", "styles", "footnotes", "endnotes")
        )
    if body is None:
        raise Malformed("this is no Word document: it has no word/document.xml")
    converter = _Converter(body, styles)
    parts = without_references(flatten([converter.html(body)], untitled="body"))
    if converter.title is not None:
        parts[:0] = [Part("title", part.text) for part in flatten([converter.title])]
    parts += flatten([converter.html(part) for part in notes if part is not None], "notes")
    yield join_parts(source.name, parts)


def _part(package: zipfile.ZipFile, name: str, source: Source) -> Element | None:
    found = [member for member in package.namelist() if re.fullmatch(rf"word/{name}\d?\.xml", member)]
    return parse_xml(package.read(found[0]), source) if found else None


class _Converter:
    def __init__(self, body: Element, styles: Element | None) -> None:
        self._w = body.tag.removesuffix(local_name(body))
        self.title: Element | None = None
        self._styles = {
            style.get(f"{self._w}styleId"): _Style(
                (self._value(style, "name") or "").lower(), self._value(style.find(f"{self._w}rPr"), "vertAlign")
            )
            for style in (() if styles is None else styles.iterfind(f"{self._w}style"))
        }

    def html(self, part: Element) -> Element:
        root = etree.Element("div")
        self._add_children(part, root)
        return root

    def _value(self, properties: Element | None, name: str, attribute: str = "val") -> str | None:
        found = None if properties is None else next(properties.iterchildren(self._w + name), None)
        return None if found is None else found.get(self._w + attribute, "true")

    def _add_children(self, element: Element, target: Element) -> None:
        for child in element:
            name = local_name(child)
            if name == "r":
                self._add_run(child, target)
            elif name == "p":
                self._add_paragraph(child, target)
            elif name == "tc":
                span = self._value(child.find(f"{self._w}tcPr"), "gridSpan")
                self._add_children(child, etree.SubElement(target, "td", {"colspan": span} if span else {}))
            elif name not in _SKIPPED and len(child):
                self._add_children(child, etree.SubElement(target, _TAGS[name]) if name in _TAGS else target)

    def _add_paragraph(self, paragraph: Element, target: Element) -> None:
        style = self._styles.get(self._value(paragraph.find(f"{self._w}pPr"), "pStyle"))
        name = style.name if style else ""
        if name == "title" and self.title is None:
            self.title = holder = etree.Element("p")
        elif re.fullmatch("heading [1-6]", name):
            holder = etree.SubElement(target, f"h{name[-1]}")
        elif "bibliography" in name or name.startswith("toc "):
            return
        else:
            holder = etree.SubElement(target, "p")
        self._add_children(paragraph, holder)

    def _add_run(self, run: Element, target: Element) -> None:
        script, is_symbol = None, False
        for child in run:
            name = local_name(child)
            if name == "rPr":
                style = self._styles.get(self._value(child, "rStyle"))
                script = self._value(child, "vertAlign") or (style.script if style else None)
                is_symbol = self._value(child, "rFonts", "ascii") == "Symbol"
            elif name == "t":
                _append(target, _from_symbol_font(child.text or "") if is_symbol else child.text or "", script)
            elif name == "sym":
                code = child.get(f"{self._w}char", "")
                known = child.get(f"{self._w}font") == "Symbol" and re.fullmatch(
                    "(?:[Ff]0|00)[2-9A-Fa-f][0-9A-Fa-f]", code
                )
                _append(target, _from_symbol_font(chr(int(code, 16))) if known else "\ufffd", script)
            elif name == "noBreakHyphen":
                _append(target, "-", script)
            elif name in ("br", "cr", "tab"):
                etree.SubElement(target, "tab" if name == "tab" else "br")
            elif name in ("footnoteReference", "endnoteReference"):
                etree.SubElement(target, "xref", {"ref-type": "fn"}).text = child.get(f"{self._w}id")
            elif name not in _SKIPPED:
                self._add_children(child, target)


def _from_symbol_font(text: str) -> str:
    return re.sub("[\uf020-\uf0ff]", lambda private: chr(ord(private[0]) - 0xF000), text).translate(_SYMBOL_FONT)


def _append(target: Element, text: str, script: str | None) -> None:
    """Word cuts text into runs anywhere, even inside a superscript."""
    tag = script[:3] if script in ("subscript", "superscript") else "t"
    last = next(target.iterchildren(reversed=True), None)
    if last is not None and last.tag == tag and len(last.text or "") < _LONGEST_JOIN:
        last.text = (last.text or "") + text
    elif text:
        etree.SubElement(target, tag).text = text
