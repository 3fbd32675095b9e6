"""HTML as a tree, and the bits of it that exports leave in titles and abstracts."""

import html
import re

from lxml import etree

from hanpane.formats.articles.markup import plain_text
from hanpane.formats.sources.source import Malformed
from hanpane.formats.sources.xml_records import Element

_NOT_TEXT = re.compile("[\x00-\x08\x0b\x0e-\x1f\ufffe\uffff\ud800-\udfff]|&#(?:0*[0-8]|[xX]0*[0-8])(?![0-9A-Fa-f]);?")
_KNOWN = (
    r"(?:su[bp]|inf|[abipu]|em|strong|italic|bold|underline|scp?|small|span|div|br|break|h[1-6]|[ou]l|li|font|title"
    r"|sec|xref|t[rdh]|table|tbody|thead|math|m(?:[ino]|row|su[bp]|subsup|text|frac|fenced)|(?:inline|disp)-formula"
    r"|tex-math|alternatives|(?:jats|mml|ce|ns\d):[\w-]+)"
)
_TAG = rf"""/?{_KNOWN}(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
_HAS_TAG = re.compile(rf"<{_TAG}>", re.IGNORECASE)
_ESCAPED_TAG = re.compile(rf"&lt;(/?{_KNOWN} ?/?)&gt;", re.IGNORECASE)
_LESS_THAN = re.compile(rf"<(?!{_TAG}>)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")


def parse_html(text: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(_NOT_TEXT.sub(" ", text).encode(), parser) if text.strip() else None
    # The parser mends everything else, but at a limit it stops and gives what it has.
    if parser.error_log.filter_from_fatals():
        raise Malformed("the HTML is over a limit: 256 levels of nesting, or 10 MB of unbroken text")
    return root


def without_markup(text: str) -> str:
    """Flatten NO<sub>2</sub> and its like. Text that has no such tags, as "p<0.05", stays as it is."""
    if "&lt;" in text:
        text = _ESCAPED_TAG.sub(r"<\1>", text)
    if "<" in text and _HAS_TAG.search(text):
        marked = _LESS_THAN.sub("&lt;", text)
        marked = re.sub(r"(?i)<(/?)title\b", r"<\1h4", re.sub(r"(?<!>)\n(?![^<>]*>)", "<br/>", marked))
        return plain_text(parse_html(f"<div>{_entities_ended(marked)}</div>"))
    return _ENTITY.sub(lambda entity: _character(entity[0]), text) if "&" in text else text


def _entities_ended(text: str) -> str:
    """A browser would read the "&para" of "ortho&para" as a pilcrow."""
    return re.sub(r"&(?!#?\w{1,32};)", "&amp;", text)


def _character(entity: str) -> str:
    character = html.unescape(entity)
    return character if len(character) <= 2 else entity
