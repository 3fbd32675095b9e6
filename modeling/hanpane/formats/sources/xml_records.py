"""Streaming the records of an XML file, with nothing fetched and no declared entity expanded."""

import codecs
import re
from collections.abc import Collection, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from hanpane.formats.building import shown
from hanpane.formats.sources.source import (
    HEAD_BYTES,
    MAX_IN_MEMORY,
    Malformed,
    Source,
    check_size,
    is_utf8,
    not_in_encoding,
)

type Element = Any

_NOT_EXPANDED = "which is not expanded, for safety; put its text in its place"
_SAFE = {"resolve_entities": False, "load_dtd": False, "no_network": True, "remove_comments": True, "remove_pis": True}
# ISO 8879's older names for Greek letters, in the alphabet's order from α; "sf" is the final sigma.
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()  # noqa: SIM905
_CHARACTERS = {
    **{f"{name}gr;": chr(ord("α") + place) for place, name in enumerate(_GREEK)},
    **{f"{name.upper()}gr;": chr(ord("α") + place).upper() for place, name in enumerate(_GREEK)},
    **{f"b.{name}": letter for name, letter in html5.items() if "Α" <= letter <= "ϵ"},
    **html5,
}
_NEXT_FILE = re.compile(rb"<\?xml\s+version")


class _NothingExternal(etree.Resolver):
    """A second guard, since libxml2 loads a DTD as the side effect of several parser options."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def read_elements(
    source: Source, tags: Collection[str], roots: Collection[str], *, outermost: bool = False
) -> Iterator[Element]:
    """Yield each complete element named in `tags`, in any namespace. It is freed when the next is asked for."""
    transcoded = not is_utf8(source.encoding)
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=[f"{{*}}{tag}" for tag in (*tags, *roots)],
        encoding="utf-8" if transcoded else None,
        **_SAFE,
    )
    parser.resolvers.add(_NothingExternal())
    root = None
    held = depth = 0
    for chunk in _chunks(source, transcoded):
        held += len(chunk)
        check_size(held)
        _feed(parser, chunk, source)
        for event, element in parser.read_events():
            if root is None:
                root = element.getroottree().getroot()
                _refuse_declared_entities(root)
            if local_name(element) not in tags:
                continue
            depth += 1 if event == "start" else -1
            if event == "end" and not (outermost and depth):
                source.number = element.sourceline
                yield element
                _free(element)
                held = 0
    _feed(parser, None, source)
    if root is None:
        raise Malformed(f"expected the root element <{next(iter(roots))}>, but this is another kind of XML")


def concatenated_roots(source: Source, skipped: str | None = None) -> Iterator[Element]:
    """Yield the root of each XML file in a stream of one or more, but for those whose document type is `skipped`."""
    transcoded = not is_utf8(source.encoding)
    pieces: list[bytes] = []
    line, size, is_skipped = 1, 0, False
    start = line
    for piece, is_last in _pieces_of_files(_chunks(source, transcoded)):
        line += piece.count(b"\n")
        if skipped and size < HEAD_BYTES:
            is_skipped = is_skipped or f"<!DOCTYPE {skipped} ".encode() in b"".join([*pieces, piece[:500]])[:500]
        size += len(piece)
        if not is_skipped:
            pieces.append(piece)
            source.number = start
            check_size(size, MAX_IN_MEMORY)
        if is_last:
            if not is_skipped:
                data, pieces = b"".join(pieces).removesuffix(codecs.BOM_UTF8), []
                yield parse_xml(data, source, "utf-8" if transcoded else None, start)
            pieces, start, size, is_skipped = [], line, 0, False


def _pieces_of_files(chunks: Iterator[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Cut before each XML declaration but the first, and say which pieces end a file."""
    rest = b""
    for chunk in chunks:
        data, position = rest + chunk, 0
        for declaration in _NEXT_FILE.finditer(data, 1):
            yield data[position : declaration.start()], True
            position = declaration.start()
        # A declaration may lie across two chunks.
        kept = max(position, len(data) - 32)
        yield data[position:kept], False
        rest = data[kept:]
    yield rest, True


def parse_xml(data: bytes, source: Source, encoding: str | None = None, first_line: int = 1) -> Element:
    parser = etree.XMLParser(encoding=encoding, collect_ids=False, **_SAFE)
    parser.resolvers.add(_NothingExternal())
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        source.number = first_line + (error.lineno or 1) - 1
        is_cut_off = (error.lineno or 1) > data.rstrip().count(b"\n") and not re.search(rb"</[\w:-]+>\s*\Z", data[-99:])
        raise _fault(error.code, error.msg, source, is_cut_off or "Premature end" in error.msg) from None
    _refuse_declared_entities(root)
    return root


def local_name(element: Element) -> str:
    """Return the tag without its namespace, or "" for an entity reference."""
    tag = element.tag
    return (tag.rpartition("}")[2].rpartition(":")[2] or tag) if isinstance(tag, str) else ""


def entity_text(entity: Element) -> str:
    """Give the standard named characters, such as &alpha;, which publishers' DTDs define, without reading a DTD."""
    if f"{entity.name};" not in _CHARACTERS:
        raise Malformed(f"the text uses the entity {shown(entity.text)}, {_NOT_EXPANDED}")
    return _CHARACTERS[f"{entity.name};"]


def exact_text(element: Element | None) -> str:
    """Return all the text under an element, with its white space as it stands."""
    if element is None:
        return ""
    if not isinstance(element.tag, str):
        return entity_text(element)
    return (element.text or "") + "".join(exact_text(child) + (child.tail or "") for child in element)


def _chunks(source: Source, transcoded: bool) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(source.encoding)()
    first = True
    while chunk := source.stream.read(HEAD_BYTES):
        try:
            chunk = decoder.decode(chunk).encode() if transcoded else chunk
        except UnicodeError:
            raise Malformed(not_in_encoding(source.encoding)) from None
        # XML allows nothing before its declaration, yet pasted files often begin with a blank line.
        yield re.sub(rb"\A(?:\xef\xbb\xbf)?\s*(?=<\?xml)", b"", chunk) if first else chunk
        first = False


def _feed(parser: Any, chunk: bytes | None, source: Source) -> None:
    """Parse a chunk or, for None, the end of the file."""
    try:
        if chunk is None:
            parser.close()
        else:
            parser.feed(chunk)
    except etree.XMLSyntaxError as error:
        source.number, code, message = error.lineno or None, error.code, error.msg
    else:
        # With entities left unresolved, lxml stops at an undefined one without raising.
        if not (fatal := parser.feed_error_log.filter_from_fatals()):
            return
        source.number, code, message = fatal[0].line, fatal[0].type, fatal[0].message
    raise _fault(code, message, source, is_cut_off=chunk is None)


def _fault(code: int, message: str, source: Source, is_cut_off: bool) -> Malformed:
    message = " ".join(re.sub(r", line \d+, column \d+.*", "", message).split())[:200]
    if code == etree.ErrorTypes.ERR_INVALID_ENCODING or "UTF-8" in message:
        return Malformed(not_in_encoding(source.encoding))
    if re.search("XML_PARSE_HUGE|amplification|Buffer size|[Hh]uge", message):
        return Malformed("the XML is over a limit: 256 levels of nesting, 10 MB of unbroken text, no nested entities")
    return Malformed(f"the XML is {'cut off' if is_cut_off else 'malformed'}: {message}")


def _refuse_declared_entities(root: Element) -> None:
    # The parser would expand these in attributes. A name for one standard character does no harm.
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        is_standard = f"{entity.name};" in _CHARACTERS
        if entity.content != _CHARACTERS[f"{entity.name};"] if is_standard else entity.system_url is None:
            raise Malformed(f"the file declares the entity {shown(entity.name)}, {_NOT_EXPANDED}")


def _free(element: Element) -> None:
    element.clear()
    for node in (element, *element.iterancestors()):
        while (parent := node.getparent()) is not None and node.getprevious() is not None:
            del parent[0]
