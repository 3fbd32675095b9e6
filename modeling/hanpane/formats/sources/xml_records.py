"""Streaming the records of an XML file, with nothing fetched and no declared entity expanded."""

import codecs
import re
from collections.abc import Collection, Iterator
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from hanpane.formats.building import shown
from hanpane.formats.sources.source import HEAD_BYTES, Malformed, Source, check_size, is_utf8, not_in_encoding

Element: TypeAlias = Any

_NOT_EXPANDED = "which is not expanded, for safety; put its text in its place"


class _NothingExternal(etree.Resolver):
    """A second guard, since libxml2 loads a DTD as the side effect of several parser options."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def read_elements(source: Source, tags: Collection[str], roots: Collection[str]) -> Iterator[Element]:
    """Yield each complete element named in `tags`, in any namespace. It is freed when the next is asked for."""
    transcoded = not is_utf8(source.encoding)
    parser = etree.XMLPullParser(
        events=("start", "end"),
        tag=[f"{{*}}{tag}" for tag in (*tags, *roots)],
        encoding="utf-8" if transcoded else None,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    parser.resolvers.add(_NothingExternal())
    root = None
    held = 0
    for chunk in _chunks(source, transcoded):
        held += len(chunk)
        check_size(held)
        _feed(parser, chunk, source)
        for event, element in parser.read_events():
            if root is None:
                root = element.getroottree().getroot()
                _refuse_declared_entities(root)
            if event == "end" and local_name(element) in tags:
                source.number = element.sourceline
                yield element
                _free(element)
                held = 0
    _feed(parser, None, source)
    if root is None:
        raise Malformed(f"expected the root element <{next(iter(roots))}>, but this is another kind of XML")


def local_name(element: Element) -> str:
    """Return the tag without its namespace, or "" for an entity reference."""
    tag = element.tag
    return (tag.rpartition("}")[2].rpartition(":")[2] or tag) if isinstance(tag, str) else ""


def entity_text(entity: Element) -> str:
    """Give the standard named characters, such as &alpha;, which publishers' DTDs define, without reading a DTD."""
    if f"{entity.name};" not in html5:
        raise Malformed(f"the text uses the entity {shown(entity.text)}, {_NOT_EXPANDED}")
    return html5[f"{entity.name};"]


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
    message = " ".join(re.sub(r", line \d+, column \d+.*", "", message).split())[:200]
    if code == etree.ErrorTypes.ERR_INVALID_ENCODING or "UTF-8" in message:
        raise Malformed(not_in_encoding(source.encoding))
    if re.search("XML_PARSE_HUGE|amplification|Buffer size|[Hh]uge", message):
        raise Malformed("the XML is over a limit: 256 levels of nesting, 10 MB of unbroken text, no nested entities")
    raise Malformed(f"the XML is {'cut off' if chunk is None else 'malformed'}: {message}")


def _refuse_declared_entities(root: Element) -> None:
    # The parser would expand these in attributes. A name for one standard character does no harm.
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        is_standard = f"{entity.name};" in html5
        if entity.content != html5[f"{entity.name};"] if is_standard else entity.system_url is None:
            raise Malformed(f"the file declares the entity {shown(entity.name)}, {_NOT_EXPANDED}")


def _free(element: Element) -> None:
    element.clear()
    for node in (element, *element.iterancestors()):
        while (parent := node.getparent()) is not None and node.getprevious() is not None:
            del parent[0]
