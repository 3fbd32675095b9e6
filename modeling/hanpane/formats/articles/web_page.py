"""A saved web page: the article, without the site's menus and scripts, and without its references."""

import re
from collections.abc import Iterator
from functools import lru_cache

import webencodings
from lxml import etree

from hanpane.documents import Document
from hanpane.formats.articles.html_formulas import mark_formulas
from hanpane.formats.articles.html_tree import parse_html, without_markup
from hanpane.formats.articles.markup import flatten, plain_text
from hanpane.formats.building import Part, find_doi, iso_date, join_parts, without_references
from hanpane.formats.sources.source import Malformed, Source, UnknownKind, is_utf8
from hanpane.formats.sources.xml_records import Element

_CHARSET = re.compile(rb"""(?i)<meta[^<>]{0,200}charset\s*=\s*["']?([\w-]+)""")
_NEVER_TEXT = (
    "head",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "iframe",
    "nav",
    "select",
    "textarea",
    "dialog",
    "mjx-math",
)
_FURNITURE = re.compile(
    r"(?i)(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|toolbar|banner|cookies?|consent|share|sharing"
    r"|social|advert\w*|ads?|metrics|related|recommended|cited-?by|authors|affiliations?|contrib-group|articlemeta"
    r"|contentinfo|search|(?:site|page)-?(?:header|footer))(?:$|[\s_-])"
)
_REFERENCES = re.compile(r"(?i)(?:^|[\s_-])(?:references|ref-?list|bibliography|biblist)(?:$|[\s_-])")
_OTHER_WORKS = re.compile(
    r"(?i)(?:(?:this article is )?cited by|citing (?:literature|articles)|author information|rights and permissions"
    r"|(?:similar|related|recommended) (?:articles|documents|content.*)|people also read)(?: \(\d+\))?"
)
_PARAGRAPH = 400
_HIDDEN = re.compile(r"display: ?none")
_PATENT_PARTS = ("abstract", "description", "claims")
_REFERENCE_ID = re.compile(r"(?i)(?:cit|ref|bib|CR|[BR])[a-z_-]{0,8}\d")
_FOR_OTHER_EYES = re.compile(r"sr-only|visually-hidden|screen-reader|MathJax_Preview|katex-html|^MathJax(?: |$)")
_DATES = ("citation_publication_date", "citation_online_date", "citation_date", "dc.date", "prism.publicationdate")
_LENGTH = etree.XPath("string-length(normalize-space())")


def read(source: Source) -> Iterator[Document]:
    declared = _CHARSET.search(source.head)
    if declared and is_utf8(source.encoding) and not source.head.startswith(b"\xef\xbb\xbf"):
        encoding = webencodings.lookup(declared[1].decode())
        source.encoding = encoding.codec_info.name if encoding and "utf" not in encoding.name else source.encoding
    text = source.text()
    # A page may leave out its end tags, but then it hardly closes its head, or stops inside a tag or a paragraph.
    if re.search(r"(?i)</head>", text) and not re.search(r"(?i)</(?:body|html)\s*>", text):
        raise Malformed("the page has no </body> or </html>; the file is cut off")
    if (page := parse_html(text)) is None:
        raise Malformed("the page is empty")
    stated = {meta.get("name", meta.get("property", "")).lower(): meta.get("content", "") for meta in page.iter("meta")}
    title = without_markup(stated.get("citation_title") or stated.get("dc.title") or "").strip()
    fallback_title = plain_text(page.find("head/title"))
    mark_formulas(page)
    for button in page.iter("button"):
        # In a sentence, it is a link to a compound, figure or reference.
        button.tag = "a" if next(button.iterancestors("p"), None) is not None else "nav"
    etree.strip_elements(page, *_NEVER_TEXT, with_tail=False)
    number, patent = _patent(page)
    parts = [Part("title", title), *patent] if patent else _article(page, title)
    if not parts:
        raise UnknownKind("the page has no text; if scripts fill it, save it from a browser as a complete page")
    doi = find_doi(" ".join(stated.get(name, "") for name in ("citation_doi", "dc.identifier", "prism.doi")))
    date = max((iso_date(stated.get(name, "")) for name in _DATES), key=len)
    title = title or ("" if parts[0].name == "title" else fallback_title)
    yield join_parts(number or doi or source.name, parts, title=title, doi=doi, date=date)


def _patent(page: Element) -> tuple[str, list[Part]]:
    """Google Patents labels a patent's number and parts. The rest of its page is about other patents."""
    number = plain_text(page.find(".//dd[@itemprop='publicationNumber']"))
    sections = ((name, page.findall(f".//section[@itemprop='{name}']/div")) for name in _PATENT_PARTS if number)
    return number, [part for name, content in sections for part in flatten(content, name)]


def _article(page: Element, title: str) -> list[Part]:
    size = _LENGTH(page)
    holders = [holder for holder in page.iter("article", "main") if _LENGTH(holder) > size / 2]
    root = holders[-1] if holders else page
    headings = [heading for heading in page.iter("h1") if _LENGTH(heading)]
    named = [heading for heading in headings if title and plain_text(heading)[:20].lower() == title[:20].lower()]
    heading = next(iter(named or [h for h in headings if root in h.iterancestors()] or headings), None)
    title = title if heading is None else plain_text(heading).replace("\n", " ")
    if heading is not None and len(headings) > 1 and not named and not holders:
        title = ""  # These are chapters.
    elif heading is not None:
        _drop_what_precedes(heading, root)
        _empty(heading)
    _prune(root)
    parts = [part for part in without_references(flatten([root], untitled="body")) if not _lists_other_works(part)]
    return [Part("title", title), *parts] if title else parts


def _lists_other_works(part: Part) -> bool:
    """A box with such a heading may interrupt the article, whose paragraphs then seem to stand under it."""
    return part.is_under(_OTHER_WORKS) and max(map(len, part.text.split("\n"))) < _PARAGRAPH


def _drop_what_precedes(heading: Element, root: Element) -> None:
    """What stands before the title is the site's, unless it is much of the page."""
    path = [heading, *heading.iterancestors()]
    before = (
        [other for node in path[: path.index(root)] for other in node.itersiblings(preceding=True)]
        if root in path
        else []
    )
    if sum(map(_LENGTH, before)) < _LENGTH(root) / 4:
        for element in before:
            _empty(element)


def _prune(root: Element) -> None:
    size = _LENGTH(root)
    for element in list(root.iterdescendants("div", "section", "aside", "footer", "header", "form", "ul", "ol", "dl")):
        kind = _kind_of(f"{element.get('class', '')} {element.get('id', '')} {element.get('role', '')}")
        is_list = element.tag in ("ul", "ol")
        if kind or element.tag == "form" or (element.tag == "footer" and not _is_in_float(element)):
            # A wrapper of the whole article can have such a class too, as in "with-sidebar".
            if _LENGTH(element) < size * (0.9 if kind == "references" else 0.3):
                _empty(element)
        elif is_list and len(element) and (_is_menu(element) or _lists_references(element)):
            _empty(element)
    for element in [span for span in root.iter("span") if span.attrib and _is_unseen(span)]:
        _empty(element)
    for line_break in list(root.iterfind(".//span/br")):
        _unstack(line_break)
    for table in root.iter("table"):
        # Older pages lay out figures, and even the whole article, with tables.
        if next(table.iterdescendants("h1", "h2", "h3", "table"), None) is not None or _has_one_cell(table):
            table.tag = "div"


def _is_unseen(span: Element) -> bool:
    """Such as a tooltip. Hidden blocks stay, since sites fold whole sections and tables away."""
    is_hidden = ("hidden" in span.attrib or _HIDDEN.search(span.get("style", ""))) and _LENGTH(span) < _PARAGRAPH
    if not (is_hidden or _FOR_OTHER_EYES.search(span.get("class", ""))):
        return False
    return next(span.iter("math", "tex-math", "table"), None) is None


def _unstack(line_break: Element) -> None:
    """Wikis set a charge above a subscript with a line break."""
    above, below = line_break.getprevious(), line_break.getnext()
    if above is not None and below is not None and (above.tag, below.tag) == ("sup", "sub") and not line_break.tail:
        above.tail, below.tail = below.tail, above.tail
        line_break.getparent().replace(line_break, below)
        below.addnext(above)


@lru_cache(maxsize=1024)
def _kind_of(labels: str) -> str | None:
    return "references" if _REFERENCES.search(labels) else "furniture" if _FURNITURE.search(labels) else None


def _is_in_float(element: Element) -> bool:
    return any(
        holder.tag == "figure" or re.search("(?i)table|fig", holder.get("class", ""))
        for holder in element.iterancestors()
    )


def _is_menu(items: Element) -> bool:
    return sum(map(_LENGTH, items.iter("a"))) > 0.8 * _LENGTH(items)


def _lists_references(items: Element) -> bool:
    ids = (item.get("id") or (item[0].get("id", "") if len(item) else "") for item in items)
    return sum(bool(_REFERENCE_ID.match(id)) for id in ids) > len(items) / 2


def _has_one_cell(table: Element) -> bool:
    filled = (cell for cell in table.iter("td", "th") if "".join(cell.itertext()).strip())
    return next(filled, None) is None or next(filled, None) is None


def _empty(element: Element) -> None:
    element.clear(keep_tail=True)
